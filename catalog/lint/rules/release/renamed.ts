import { nameOf } from "../../../../schema/names.ts";
import { defineRule } from "../../rule.ts";

export const renamed = defineRule("change", {
  id: "release/renamed",
  severity: "warning",
  summary: "A skill changes its id with no entry in the config.",
  explanation:
    "With an entry in `renames`, the old id keeps working and the skill keeps its past versions. A rename is " +
    "recognised by an unchanged folder or description, or by a SKILL.md that is more than half the same. An id also " +
    "changes when another skill of the same name comes or goes.",
  *check({ removals, config }) {
    for (const { id, at, successor, isRedirected } of removals) {
      if (!successor || isRedirected || Object.hasOwn(config.removed, id)) continue;
      const why = nameOf(id) === nameOf(successor) ? ", since folders tell skills of one name apart" : "";
      yield {
        ...at,
        message: `${id} is now called ${successor}${why}, so its old id stops working.`,
        hint: `In skillquay.yaml, add "${id}: ${successor}" under "renames".`,
      };
    }
  },
});
