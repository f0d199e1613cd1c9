import { nearest } from "../../../base/did-you-mean.ts";
import { withConfig } from "../../../read/lint-rules/examples.ts";
import { quote } from "../../quote.ts";
import { defineRule } from "../../rule.ts";

export const unknownRule = defineRule("source", {
  id: "quality/unknown-rule",
  severity: "warning",
  summary: "The config sets or waives a rule that does not exist.",
  explanation: "Such a line does nothing. A rule is named in full, with its group.",
  examples: () => ({
    fires: [
      withConfig("rules:\n  quality/broken-links: error"),
      withConfig("waivers:\n  - { rule: secret, path: tides, reason: A test key }"),
    ],
    passes: [withConfig("rules:\n  quality/broken-link: error")],
  }),
  *check({ config, inConfig, ruleIds: known }) {
    const named = [
      ...Object.keys(config.rules).map((id) => ({ id, position: inConfig(["rules", id], "key") })),
      ...config.waivers.map(({ rule }, index) => ({ id: rule, position: inConfig(["waivers", index, "rule"]) })),
    ];
    for (const { id, position } of named.filter(({ id }) => !known.includes(id))) {
      const [near] = nearest(id, known);
      const hint = near ? `Did you mean ${near}?` : "Look its name up in the rule reference.";
      yield { ...position, message: `There is no rule ${quote(id)}.`, hint };
    }
  },
});
