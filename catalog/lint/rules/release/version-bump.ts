import { someOf } from "../../../base/text.ts";
import { defineRule } from "../../rule.ts";

export const versionBump = defineRule("change", {
  id: "release/version-bump",
  severity: "error",
  summary: "A versioned skill changed without a higher version.",
  explanation:
    "Whoever pinned `id@version` would get other content under the same label. A change to any of the skill's files " +
    "counts; moving its folder does not. Labels that are not numbers need only differ, and a skill that has no " +
    "version needs none. Nor does a vendored copy that is just as its upstream has it.",
  *check({ edits }) {
    for (const { before, after, changedFiles, versionAt, isBumped, isUpstreamCopy } of edits) {
      if (before?.version === undefined || isBumped || isUpstreamCopy) continue;
      yield {
        ...versionAt,
        message: `${after.id} has changed, but ${complaintOf(before.version, after.version)}.`,
        hint: `Set a version higher than ${before.version}. What changed: ${someOf(changedFiles)}.`,
      };
    }
  },
});

function complaintOf(previous: string, version: string | undefined): string {
  if (version === undefined) return `its version, ${previous}, is gone`;
  return version === previous ? `its version is still ${version}` : `${version} is not higher than ${previous}`;
}
