import { SKILL_FILE } from "../../../../schema/names.ts";
import { isSkillFile } from "../../../model/markers.ts";
import { skillText, withFiles } from "../../../read/lint-rules/examples.ts";
import { defineRule } from "../../rule.ts";

export const NEED_SKILL_FILE = "The Skills extension, the skills installer and the Claude marketplace";

export const skillFileCase = defineRule("skill", {
  id: "portability/skill-file-case",
  severity: "warning",
  summary: "`SKILL.md` is spelled in another letter case.",
  explanation: "Skillquay's tools and site serve it, but everything else looks for exactly `SKILL.md`.",
  examples: () => ({
    fires: [{ "tides/skill.md": skillText() }, { "tides/SKILL.MD": skillText() }],
    passes: [withFiles({ "references/my-skill.md": "Notes.\n" })],
  }),
  *check({ entry }) {
    if (!isSkillFile(entry.path) || entry.path === SKILL_FILE) return;
    yield {
      file: entry.sourcePath,
      message: `${NEED_SKILL_FILE} drop this skill: its file is ${entry.path}, not ${SKILL_FILE}.`,
      hint: `Rename it with git mv ${entry.path} ${SKILL_FILE}.`,
    };
  },
});
