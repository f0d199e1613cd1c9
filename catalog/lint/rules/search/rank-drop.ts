import { defineRule } from "../../rule.ts";
import { behind, ordinal } from "./wording.ts";

export const rankDrop = defineRule("change", {
  id: "search/rank-drop",
  severity: "warning",
  summary: "A change lowers a skill in the search results for one of its own eval prompts.",
  explanation:
    "The prompts in every skill's `evals/evals.json` go through the real search before and after the change. A " +
    "skill that loses first place, or leaves the five hits that agents see, is reported at the description that " +
    "caused it: that of an edited skill that moved ahead, else its own. A reworded description is named first. " +
    "The rule also fires when an edited skill keeps its rank, but an agent's prompt hook no longer suggests it.",
  *check({ evalResults, pageSize }) {
    for (const { id, quoted, shouldFind, rankBefore, rankAfter, overtakers, causeAt, suggestion } of evalResults) {
      if (!shouldFind || !rankBefore) continue;
      const leavesTop = (count: number) => rankBefore <= count && (!rankAfter || rankAfter > count);
      if (causeAt && (leavesTop(1) || leavesTop(pageSize))) {
        const now = rankAfter ? `to ${ordinal(rankAfter)}` : "out of the results";
        yield {
          ...causeAt,
          message: `This change drops ${id} from ${ordinal(rankBefore)} ${now} for ${quoted}${behind(overtakers)}.`,
          hint: "Make each description say what sets its skill apart, or move the prompt to the skill that should win.",
        };
      } else if (suggestion?.change === "lost") {
        yield {
          ...suggestion.at,
          message: `After this change, ${quoted} no longer brings up ${id} unless the agent searches.`,
          hint: "Keep the words that people use for this task in the description.",
        };
      }
    }
  },
});
