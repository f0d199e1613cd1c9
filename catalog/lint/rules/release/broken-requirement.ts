import { quote } from "../../quote.ts";
import type { Rule } from "../../rule.ts";

export const brokenRequirement: Rule = {
  id: "release/broken-requirement",
  severity: "error",
  summary: "A change removes, withdraws or outgrows a skill that another requires.",
  explanation:
    "Every `metadata.requires` that the present releases met before the change must be met by them after it. " +
    "Renaming a required skill is fine if the config lists it under `renames`.",
  *checkChange({ brokenRequirements }) {
    for (const { at, by, written, problem } of brokenRequirements) {
      yield {
        ...at,
        message: `${by} requires ${quote(written)}, which this change takes away. ${problem}`,
        hint: `Keep that release, or change what ${by} requires in the same change.`,
      };
    }
  },
};
