import { defineRule } from "../../rule.ts";
import { behind, ordinal } from "./wording.ts";

export const notFound = defineRule("change", {
  id: "search/not-found",
  severity: "warning",
  summary: "A new eval prompt does not find its skill among the hits that an agent sees.",
  explanation:
    "An agent that searches with these words will never load the skill. Only prompts that the change adds are held " +
    "to this.",
  *check({ evalResults, pageSize }) {
    for (const { id, quoted, shouldFind, isNew, rankBefore, rankAfter, ahead, promptAt } of evalResults) {
      // A skill that was on the first page before the change is search/rank-drop's to report.
      const isOnFirstPage = [rankBefore, rankAfter].some((rank) => rank && rank <= pageSize);
      if (!shouldFind || !isNew || isOnFirstPage) continue;
      const outcome = rankAfter ? `is ${ordinal(rankAfter)} for ${quoted}${behind(ahead)}` : `is no hit for ${quoted}`;
      yield {
        ...promptAt,
        message: `${id} ${outcome}. Agents see the first ${pageSize}.`,
        hint: "Put the words that people would use for this task in the skill's description.",
      };
    }
  },
});
