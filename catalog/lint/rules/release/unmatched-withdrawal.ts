import { someOf } from "../../../base/text.ts";
import { withRangeSpelledOut } from "../../../model/publishing/withdrawals.ts";
import { selects } from "../../../model/versions.ts";
import { withConfig, withKeys } from "../../../read/lint-rules/examples.ts";
import { quote } from "../../quote.ts";
import { defineRule } from "../../rule.ts";

const versioned = (config: string) => ({ ...withConfig(config), ...withKeys('metadata: { version: "1.5.0" }') });

export const unmatchedWithdrawal = defineRule("source", {
  id: "release/unmatched-withdrawal",
  severity: "warning",
  summary: "A key of `withdrawn` matches no release of its skill.",
  explanation:
    "The version, range or digest is compared with the present release, and with every one in git's history whether " +
    "or not `history` publishes it. A shallow clone is not checked.",
  examples: () => ({
    fires: ["tides@1.4.0", "tides@>=2", "tides@sha256:000000"].map((key) =>
      versioned(`withdrawn: { "${key}": Wrong }`),
    ),
    passes: ["tides", "tides@1.5", "tides@<2"].map((key) => versioned(`withdrawn: { "${key}": Wrong }`)),
  }),
  *check({ withdrawals, inConfig }) {
    for (const { withdrawal, releases = [] } of withdrawals) {
      const versions = [...new Set(releases.flatMap(({ version }) => version || []))];
      const { selector } = withRangeSpelledOut(withdrawal, versions);
      const isMatched = withdrawal.presentDigests || releases.some((release) => selects(selector, release));
      if (releases.length === 0 || isMatched) continue;
      yield {
        ...inConfig(["withdrawn", withdrawal.key], "key", withdrawal.file),
        message: `${quote(withdrawal.key)} matches no known release of that skill.`,
        hint:
          versions.length > 0
            ? `Its versions: ${someOf(versions, 8)}.`
            : "It has no version. Withdraw the whole skill, or give a digest from skillquay list --format json.",
      };
    }
  },
});
