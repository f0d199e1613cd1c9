import { quote } from "../../quote.ts";
import { defineRule } from "../../rule.ts";

export const brokenRequirement = defineRule("change", {
  id: "release/broken-requirement",
  severity: "error",
  summary: "A change removes, withdraws or outgrows a skill that another requires.",
  explanation:
    "Every `metadata.requires` that the present releases met before the change must be met by them after it. " +
    "Renaming a required skill is fine if the config lists it under `renames`.",
  *check({ brokenRequirements }) {
    for (const { at, by, written, problem } of brokenRequirements) {
      yield {
        ...at,
        message: `${by} requires ${quote(written)}, which this change takes away. ${problem}`,
        hint: `Keep that release, or change what ${by} requires in the same change.`,
      };
    }
  },
});
