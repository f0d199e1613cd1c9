import { didYouMean } from "../../../base/did-you-mean.ts";
import { withConfig } from "../../../read/lint-rules/examples.ts";
import { quote } from "../../quote.ts";
import { defineRule } from "../../rule.ts";

export const unknownWithdrawal = defineRule("source", {
  id: "release/unknown-withdrawal",
  severity: "error",
  summary: "A key of `withdrawn` names no skill.",
  explanation:
    "A mistyped key withdraws nothing, so the release that it meant is still published. To recall a skill that you " +
    "have deleted, list it under `removed` too. Lint reads no additional source, so an id with its scope is taken on trust.",
  examples: () => ({
    fires: ["withdrawn:\n  tide@1.0: Wrong", "withdrawn:\n  knots: Wrong"].map(withConfig),
    passes: [
      "withdrawn: { tides: Wrong }",
      "withdrawn: { tables: Wrong }\nrenames: { tables: tides }",
      "withdrawn: { knots@1.0: Wrong }\nremoved: { knots: Unused }",
      "withdrawn: { vendor/knots: Wrong }\nsources: [{ source: ../other, scope: vendor }]",
    ].map(withConfig),
  }),
  *check({ withdrawals, inConfig, reading }) {
    const ids = reading.skills.map(({ id }) => id);
    for (const { withdrawal, namesSkill } of withdrawals) {
      if (namesSkill) continue;
      const near = didYouMean(withdrawal.ids[0] ?? "", ids);
      yield {
        ...inConfig(["withdrawn", withdrawal.key], "key", withdrawal.file),
        message: `${quote(withdrawal.key)} withdraws nothing: no skill has that id.`,
        hint: near ?? 'Use an id that skillquay list prints. If the skill was deleted, list it under "removed" too.',
      };
    }
  },
});
