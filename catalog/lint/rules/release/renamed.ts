import { defineRule } from "../../rule.ts";

export const renamed = defineRule("change", {
  id: "release/renamed",
  severity: "warning",
  summary: "A skill changes its name with no entry in the config.",
  explanation:
    "With an entry in `renames`, the old id keeps working and the skill keeps its past versions. A rename is " +
    "recognised by an unchanged folder or description, or by a SKILL.md that is more than half the same.",
  *check({ removals, config }) {
    for (const { id, at, successor, isRedirected } of removals) {
      if (!successor || isRedirected || Object.hasOwn(config.removed, id)) continue;
      yield {
        ...at,
        message: `${id} is now called ${successor}, so its old id stops working.`,
        hint: `In skillquay.yaml, add "${id}: ${successor}" under "renames".`,
      };
    }
  },
});
