import { withKeys } from "../../../read/lint-rules/examples.ts";
import { defineRule } from "../../rule.ts";

const hookAt = (event: string, more = "") => withKeys(`hooks: { ${event}: [{ hooks: [{ command: ./a${more} }] }] }`);

export const needsInstall = defineRule("skill", {
  id: "portability/needs-install",
  severity: "warning",
  summary: "A skill has guards, so it works only when it is installed.",
  explanation:
    "A guard is `disallowed-tools`, or a hook that can block. Only an agent's own loader enforces one, so the server " +
    "[does not hand the skill over](tools.md#skills-that-restrict-the-agent), and gives the command that installs it.",
  examples: () => ({
    fires: [hookAt("PreToolUse"), hookAt("Stop"), withKeys("disallowed-tools: Write")],
    passes: [hookAt("PostToolUse"), hookAt("PreToolUse", ", async: true"), withKeys("disallowed-tools: []")],
  }),
  *check({ entry, document, fields: { guards } }) {
    if (!guards) return;
    const key = guards[0]?.endsWith("hook") ? "hooks" : "disallowed-tools";
    yield {
      file: entry.sourcePath,
      ...document.frontmatter?.positionOf([key], "key"),
      message: `This skill needs installing: the server will not load it, since it would lose its ${guards.join(" and ")}.`,
      hint: "If the guard is meant, waive this rule. If a hook only observes, give it async: true or a later event.",
    };
  },
});
