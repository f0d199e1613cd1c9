import { defineRule } from "../../rule.ts";

export const versionReused = defineRule("change", {
  id: "release/version-reused",
  severity: "error",
  summary: "A skill takes a version that once meant other content, or that was withdrawn.",
  explanation:
    "A label must mean one thing for good. Every label on the base branch's first-parent history counts, " +
    "published or not, and through moves, listed renames and a deletion. Restoring a release byte for byte is no reuse.",
  *check({ edits }) {
    for (const { after, versionAt, isBumped, sameVersion, isWithdrawn } of edits) {
      // A version that did not rise is release/version-bump's to report.
      if (!isBumped || !(isWithdrawn || sameVersion)) continue;
      const past = isWithdrawn ? "was withdrawn" : `had other content at commit ${sameVersion?.commit?.slice(0, 7)}`;
      yield {
        ...versionAt,
        message: `${after.id}@${after.version} ${past}.`,
        hint: "Choose a higher version that this skill has never had.",
      };
    }
  },
});
