import { NAME_LINE, withFrontmatter } from "../../../read/lint-rules/examples.ts";
import { frontmatterErrors } from "../../frontmatter/schema-errors.ts";
import { defineRule } from "../../rule.ts";

export const description = defineRule("skill", {
  id: "spec/description",
  severity: "error",
  summary: "`description` is missing, empty, not a string, or over 1,024 characters.",
  explanation:
    "It is all that an agent knows of a skill until it loads it. Length counts characters, not bytes. Without a " +
    "description, Skillquay uses the first paragraph.",
  examples: () => ({
    fires: [
      withFrontmatter(NAME_LINE, "description: [tides, ports]"),
      withFrontmatter(NAME_LINE),
      withFrontmatter(NAME_LINE, 'description: " "'),
      withFrontmatter(NAME_LINE, `description: ${"a".repeat(1025)}`),
    ],
    passes: ["潮", "🌊"].map((letter) => withFrontmatter(NAME_LINE, `description: ${letter.repeat(1024)}`)),
  }),
  *check(skill) {
    for (const { keyword, position, problem } of frontmatterErrors(skill, "description")) {
      yield {
        ...position,
        message: `${problem}, so the Skills extension and the skills installer drop this skill.`,
        hint:
          keyword === "maxLength"
            ? "Keep what the skill does and when to use it, and move the rest into the body."
            : "Say what the skill does and when to use it, in quotes if that starts with punctuation.",
      };
    }
  },
});
