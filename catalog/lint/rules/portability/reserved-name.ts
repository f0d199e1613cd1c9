import { DESCRIPTION_LINE, skillText } from "../../../read/lint-rules/examples.ts";
import { defineRule } from "../../rule.ts";

const RESERVED = ["synced", "anthropic-skills"];

const named = (name: string) => ({ [`${name}/SKILL.md`]: skillText(`name: ${name}\n${DESCRIPTION_LINE}`) });

export const reservedName = defineRule("skill", {
  id: "portability/reserved-name",
  severity: "warning",
  summary: "A skill has a name that Claude Code keeps for itself.",
  explanation: "Claude Code loads no skill from a folder named `synced` or `anthropic-skills`.",
  examples: () => ({ fires: RESERVED.map(named), passes: [named("synced-notes")] }),
  *check({ name, entry, document }) {
    if (!RESERVED.includes(name)) return;
    yield {
      file: entry.sourcePath,
      ...document.frontmatter?.positionOf(["name"]),
      message: `Claude Code does not load this skill: it reserves the name "${name}".`,
      hint: "Rename the skill and its folder.",
    };
  },
});
