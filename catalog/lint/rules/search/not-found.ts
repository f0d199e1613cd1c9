import { defineRule } from "../../rule.ts";
import { behind, ordinal } from "./wording.ts";

export const notFound = defineRule("change", {
  id: "search/not-found",
  severity: "warning",
  summary: "A new example does not find its skill, or does not bring up a new skill.",
  explanation:
    "Each example is tested against an index that lacks that one example, so it stands for a request that nobody " +
    "foresaw. An example that the change adds must have its skill among the hits that an agent sees. For a new " +
    "skill, it must also make an agent's prompt hook suggest the skill.",
  *check({ evalResults, pageSize }) {
    const hint =
      "Use its main words in the description, or in a second example. `skillquay search --explain` shows which are missing.";
    for (const { id, quoted, shouldFind, isNew, rankBefore, rankAfter, ahead, promptAt, suggestion } of evalResults) {
      if (!shouldFind || !isNew) continue;
      // A skill that was on the first page before the change is search/rank-drop's to report.
      const isOnFirstPage = [rankBefore, rankAfter].some((rank) => rank && rank <= pageSize);
      if (!isOnFirstPage) {
        const outcome = rankAfter
          ? `is ${ordinal(rankAfter)} for ${quoted}${behind(ahead)}`
          : `is no hit for ${quoted}`;
        yield { ...promptAt, message: `${id} ${outcome}. Agents see the first ${pageSize}.`, hint };
      } else if (suggestion?.change === "never") {
        const message = `The example ${quoted} does not bring up ${id}, judged by the description and the other examples.`;
        yield { ...promptAt, message, hint };
      }
    }
  },
});
