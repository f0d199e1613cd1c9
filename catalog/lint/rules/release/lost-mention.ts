import { defineRule } from "../../rule.ts";

export const lostMention = defineRule("change", {
  id: "release/lost-mention",
  severity: "warning",
  summary: "A change takes away a skill that another mentions.",
  explanation:
    "A mention is `/name`, `plugin:name` or a path into the skill's folder. An agent that follows it will find " +
    "nothing. `skillquay lint --suggest-requires` prints the `requires` lines that would turn this into an error.",
  *check({ lostMentions }) {
    for (const { at, by, id } of lostMentions) {
      yield {
        ...at,
        message: `${by} mentions ${id}, which this change takes away.`,
        hint: `Reword ${by}, or list the skill that replaces ${id} under "renames" in skillquay.yaml.`,
      };
    }
  },
});
