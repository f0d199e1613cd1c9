import { withKeys } from "../../../read/lint-rules/examples.ts";
import { frontmatterErrors } from "../../frontmatter/schema-errors.ts";
import { defineRule } from "../../rule.ts";

export const metadata = defineRule("skill", {
  id: "spec/metadata",
  severity: "error",
  summary: "`metadata` holds something other than strings.",
  explanation:
    "The standard allows only strings there. This is the commonest reason why the MCP SDK drops a public skill. " +
    "Quote numbers and booleans, and write a list as one comma-separated string.",
  examples: () => ({
    fires: [
      withKeys("metadata:", "  version: 1.10"),
      withKeys("metadata:", "  tags: [sea, boats]"),
      withKeys("metadata:", "  owner:", "    team: harbour"),
      withKeys("metadata: none"),
    ],
    passes: [
      withKeys("metadata:", '  version: "1.10"', "  tags: sea, boats", "  since: 2026-01-31", "tier: 2"),
      withKeys("metadata:", "  internal: true"),
    ],
  }),
  *check(skill) {
    for (const { path, position, problem } of frontmatterErrors(skill, "metadata")) {
      // In quotes, it would no longer hide the skill.
      if (path[1] === "internal" && skill.document.frontmatter?.document.getIn(path) === true) continue;
      yield {
        ...position,
        message: `${problem}, so the Skills extension drops this skill.`,
        hint:
          path.length === 1
            ? 'Follow it with indented lines of key: "value", or remove it.'
            : 'Quote a number or boolean, write a list as "a, b", and move anything nested out of metadata.',
      };
    }
  },
});
