import { withKeys } from "../../../read/lint-rules/examples.ts";
import { frontmatterErrors } from "../../frontmatter/schema-errors.ts";
import { defineRule } from "../../rule.ts";

const HINTS: Record<string, string> = {
  license: "Give a licence's name or file, such as MIT, or remove the key.",
  compatibility: "Say in a sentence what the skill needs, or remove the key: the Skills extension drops the skill.",
  "allowed-tools": "List tools with spaces between them, such as Read Bash(git:*), or remove the key.",
};

export const optionalField = defineRule("skill", {
  id: "spec/optional-field",
  severity: "error",
  summary: "`license`, `compatibility` or `allowed-tools` has the wrong type or length.",
  explanation:
    "`license` is a string, and `compatibility` is one of 1 to 500 characters. `allowed-tools` may be separated " +
    "by spaces or commas, or be a list, since hosts read all three.",
  examples: () => ({
    fires: [
      withKeys("compatibility: [node, git]"),
      withKeys(`compatibility: ${"a".repeat(501)}`),
      withKeys("license: { name: MIT }"),
      withKeys("allowed-tools: true"),
    ],
    passes: [withKeys("allowed-tools: [Read, Grep]", "license: MIT"), withKeys("allowed-tools: Read, Grep")],
  }),
  *check(skill) {
    for (const { path, position, problem } of frontmatterErrors(skill, ...Object.keys(HINTS))) {
      yield { ...position, message: `${problem}.`, hint: HINTS[path[0] as string] as string };
    }
  },
});
