import { defineRule } from "../../rule.ts";

export const unreviewedSource = defineRule("change", {
  id: "release/unreviewed-source",
  severity: "warning",
  summary: "A change adds or alters an additional source whose skills pass no review.",
  explanation:
    "Either the gate could not fetch the source, or it follows a branch, so that its owner can change what this " +
    "catalog publishes at any time. Raise this rule to `error` to allow only sources that are pinned and reviewed.",
  *check({ sources }) {
    for (const { scope, at, unreviewed, commit } of sources) {
      if (!unreviewed) continue;
      const hint = commit
        ? `Pin it with "ref: ${commit}", or vendor its skills.`
        : "Read it yourself before you merge, or vendor its skills.";
      yield { ...at, message: `The source ${scope} is unreviewed: ${unreviewed}.`, hint };
    }
  },
});
