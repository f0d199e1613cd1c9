import { quote } from "../../quote.ts";
import { defineRule } from "../../rule.ts";

export const lapsedWithdrawal = defineRule("change", {
  id: "release/lapsed-withdrawal",
  severity: "error",
  summary: "A change to a shared file brings back a skill that was withdrawn by its digest.",
  explanation: "The digest covers shared files too, so an edit that was meant for another skill makes a new release.",
  *check({ lapsedWithdrawals }) {
    for (const { at, key, id, digest } of lapsedWithdrawals) {
      yield {
        ...at,
        message: `${id} is served again with none of its own files changed, since ${quote(key)} no longer matches it.`,
        hint: `To keep it out, also withdraw ${id}@${digest}. If this change mends it, edit the skill too.`,
      };
    }
  },
});
