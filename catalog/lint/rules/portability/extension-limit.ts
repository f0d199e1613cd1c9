import { withEmptyFiles } from "../../../read/lint-rules/examples.ts";
import { extensionObstacle } from "../../compatibility/hosts.ts";
import { defineRule } from "../../rule.ts";

export const extensionLimit = defineRule("skill", {
  id: "portability/extension-limit",
  severity: "warning",
  summary: "A skill is too large for the Skills extension.",
  explanation: "The extension carries at most 512 files and 16 MiB for a skill. Skillquay's tools still serve it.",
  examples: () => ({ fires: [withEmptyFiles(512)], passes: [withEmptyFiles(511)] }),
  *check({ entry, files }) {
    const obstacle = extensionObstacle(files.map(({ record }) => record));
    if (!obstacle) return;
    yield {
      file: entry.sourcePath,
      message: `The Skills extension drops this skill: ${obstacle}.`,
      hint: 'Split the skill, or add what agents do not need to "exclude" in skillquay.yaml.',
    };
  },
});
