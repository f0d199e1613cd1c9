import { defineRule } from "../../rule.ts";

export const falseMatch = defineRule("change", {
  id: "search/false-match",
  severity: "warning",
  summary: "A change makes a skill come up for a prompt that its evals say is not for it.",
  explanation:
    'Such a prompt has `"should_trigger": false`, or an expected output that says it should defer to another skill. ' +
    "The rule fires when the skill becomes the first search hit for it, unless that is a weak match, and when an agent's prompt hook starts to " +
    "suggest the skill for it.",
  *check({ evalResults }) {
    for (const { id, quoted, shouldFind, takesOver, causeAt, suggestion } of evalResults) {
      if (shouldFind) continue;
      const hint = "Narrow the description, or strengthen that of the skill that should answer.";
      if (suggestion?.change === "gained") {
        const message = `This change makes the unrelated prompt ${quoted} bring up ${id}. Its evals say that it should not.`;
        yield { ...suggestion.at, message, hint };
      } else if (causeAt && takesOver) {
        const message = `This change makes ${id} the first hit for ${quoted}, which its evals say is not for it.`;
        yield { ...causeAt, message, hint };
      }
    }
  },
});
