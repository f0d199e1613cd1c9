import { defineRule } from "../../rule.ts";

export const removed = defineRule("change", {
  id: "release/removed",
  severity: "warning",
  summary: "A skill leaves the catalog with no entry in the config.",
  explanation:
    "Prompts and lock files still name it. With an entry in `removed` they are told why it went, and with one in " +
    "`renames` they get the skill that replaces it. Excluding a skill removes it too; moving its folder does not.",
  *check({ removals, config }) {
    for (const { id, at, successor, isRedirected } of removals) {
      if (successor || isRedirected || Object.hasOwn(config.removed, id)) continue;
      yield {
        ...at,
        message: `${id} leaves the catalog, and those who ask for it will not be told why.`,
        hint: `In skillquay.yaml, add "${id}: <the reason>" under "removed", or its successor under "renames".`,
      };
    }
  },
});
