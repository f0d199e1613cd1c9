import { SKILL_FILE } from "../../../../schema/names.ts";
import { isSkillFile } from "../../../model/markers.ts";
import { DESCRIPTION_LINE, withFiles } from "../../../read/lint-rules/examples.ts";
import { defineRule } from "../../rule.ts";
import { NEED_SKILL_FILE } from "./skill-file-case.ts";

export const sidecarOnly = defineRule("skill", {
  id: "portability/sidecar-only",
  severity: "warning",
  summary: "A skill has a side-car and no `SKILL.md`.",
  explanation: "Skillquay's tools and site serve it, but no agent finds it once it is installed.",
  examples: () => ({
    fires: [{ "tides/skill.yaml": DESCRIPTION_LINE, "tides/README.md": "Find the port.\n" }],
    passes: [withFiles({ "skill.yaml": "tags: [sea]\n" })],
  }),
  *check({ entry, sidecar }) {
    if (isSkillFile(entry.path)) return;
    yield {
      file: (sidecar?.file ?? entry).sourcePath,
      message: `${NEED_SKILL_FILE} drop this skill: it has no ${SKILL_FILE}.`,
      hint: `Add a ${SKILL_FILE}. With a description in the side-car, lint --fix writes one.`,
    };
  },
});
