import { isCollection, isMap } from "yaml";
import { withKeys } from "../../../read/lint-rules/examples.ts";
import { frontmatterErrors } from "../../frontmatter/schema-errors.ts";
import { defineRule } from "../../rule.ts";

/** Skillquay reads these, so it knows how they should be written. */
const OWN_KEY = /^(version|tags|author|category|license|repository|requires|internal)$/;

export const metadata = defineRule("skill", {
  id: "spec/metadata",
  severity: "error",
  summary: "`metadata` holds something other than strings.",
  explanation:
    "The standard allows only strings there. This is the commonest reason why the MCP SDK drops a public skill. " +
    "Quote numbers and booleans, and write a list as one comma-separated string. A mapping, or a list that " +
    "Skillquay does not read, is taken for another program's settings, and is only a warning.",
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
    const valueAt = (path: string[]) => skill.document.frontmatter?.document.getIn(path);
    // In quotes, `internal` would no longer hide the skill from the `skills` installer.
    const errors = frontmatterErrors(skill, "metadata").filter(
      ({ path }) => path[1] !== "internal" || valueAt(path) !== true,
    );
    const isOwn = ({ path: [, key] }: { path: string[] }) => key === undefined || OWN_KEY.test(key);
    const nested = errors.find((error) => (isOwn(error) ? isMap : isCollection)(valueAt(error.path)));
    if (nested) {
      yield {
        ...nested.position,
        isLesser: true,
        cause: "nested settings",
        message: `${nested.problem}, so the Skills extension drops this skill.`,
        hint: "If another program reads it there, keep it and waive this rule: every other channel carries the skill.",
      };
    }
    // That program may need its numbers unquoted too.
    for (const { path, position, problem } of errors.filter((error) => !nested || (error !== nested && isOwn(error)))) {
      yield {
        ...position,
        cause: path.join("."),
        message: `${problem}, so the Skills extension drops this skill.`,
        hint:
          path.length === 1
            ? 'Follow it with indented lines of key: "value", or remove it.'
            : 'Quote a number or boolean, write a list as "a, b", and move anything nested out of metadata.',
      };
    }
  },
});
