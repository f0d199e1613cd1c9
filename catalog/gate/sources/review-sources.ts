import type { Finding } from "../../../schema/finding.ts";
import { describeError } from "../../base/errors.ts";
import { joinPath } from "../../base/paths.ts";
import { isUrl } from "../../base/repository-url.ts";
import type { SourceEdit } from "../../lint/change.ts";
import type { LintResult } from "../../lint/lint-source.ts";
import { findingOf } from "../../model/finding.ts";
import { RulePolicy } from "../../model/rule-policy.ts";
import { withoutSecrets } from "../../model/secret-patterns.ts";
import type { ScopedSpec } from "../../sources/additional.ts";
import { openAdditional } from "../../sources/open-additional.ts";
import { withoutRestricted } from "../../sources/restricted/overlap.ts";
import type { OpenSource } from "../../sources/source.ts";
import { openTree } from "../../sources/tree/open-tree.ts";
import type { Base } from "../change/base.ts";
import type { ChangeSummary } from "../change/summary.ts";
import type { Target } from "../report.ts";
import { compareSource } from "./compare-source.ts";
import { whatItFollows } from "./follows.ts";
import { pairSources, type SourcePair } from "./pair-sources.ts";

interface SourceReview extends Pick<ChangeSummary, "sources" | "skills" | "plugins" | "newlyShared"> {
  edits: SourceEdit[];
  findings: Finding[];
}

/** Fetches both sides of each additional source that a change adds or moves, and compares them. */
export async function reviewSources(target: Target, base: Base, past: LintResult, present: LintResult) {
  const review: SourceReview = { sources: [], skills: [], plugins: [], newlyShared: [], edits: [], findings: [] };
  const pairs = await pairSources(target, base, past, present);
  const restricted = pairs.flatMap(({ after }) => (after?.groups ? after : []));
  for (const [index, pair] of pairs.entries()) {
    const { before, after, isChanged, isInRepository } = pair;
    if (!after) {
      review.sources.push({ scope: (before as ScopedSpec).scope, status: "removed" });
      continue;
    }
    const { scope } = after;
    const opened = isChanged || isInRepository ? await openBoth(pair, after, past, present, restricted) : {};
    const compared = opened.present && (await compareSource(scope, opened.past, opened.present));
    const follows = isInRepository ? undefined : await whatItFollows(after, { ask: compared !== undefined });
    const unreviewed = opened.failure ?? (follows && `it follows ${follows}, so it can change without a pull request`);
    const hasNews = isChanged || Boolean(compared?.skills.length || compared?.plugins.length);
    if (!hasNews && !unreviewed) continue;

    const [from, to] = [opened.past, opened.present].map((source) => source?.manifest.sources[0]?.commit);
    const status = !before ? "added" : hasNews ? "changed" : "unchanged";
    review.sources.push({ scope, status, before: from, after: to, unreviewed });
    const at = present.inConfig(["sources", index]);
    if (hasNews) review.edits.push({ scope, at, unreviewed, commit: to, withheld: compared?.withheld ?? [] });
    review.skills.push(...(compared?.skills ?? []));
    review.plugins.push(...(compared?.plugins ?? []));
    review.newlyShared.push(...(compared?.newlyShared ?? []));
    // A waiver names the path after the scope. The finding is then shown where the change is: in the config.
    const scoped = (compared?.findings ?? []).map((finding) => ({ ...finding, file: joinPath(scope, finding.file) }));
    for (const { rule, severity, file, line, message, hint } of new RulePolicy(present.config).apply(scoped)) {
      review.findings.push(findingOf({ id: rule, severity }, { ...at, message: `${file}:${line}: ${message}`, hint }));
    }
  }
  return review;
}

async function openBoth(
  { before, unsentToken }: SourcePair,
  after: ScopedSpec,
  past: LintResult,
  present: LintResult,
  restricted: readonly ScopedSpec[],
): Promise<{ past?: OpenSource; present?: OpenSource; failure?: string }> {
  if (after.groups && isUrl(after.location))
    return { failure: 'it has "groups", and this report is not limited to them' };
  const fresh = await open(after, present, restricted);
  if (typeof fresh === "string") {
    const token = unsentToken ? ` The gate does not send ${unsentToken}, which this change names.` : "";
    return { failure: withoutSecrets(`it could not be fetched (${fresh}${token})`) };
  }
  // If the old side is gone, all of the new one is reviewed.
  const old = before && !(before.groups && isUrl(before.location)) ? await open(before, past, restricted) : undefined;
  return { past: typeof old === "string" ? undefined : old, present: fresh };
}

/** The source as `build` would take it, or the reason why that failed. */
async function open(spec: ScopedSpec, { tree }: LintResult, restricted: readonly ScopedSpec[]) {
  const { snapshot, failure } = await openAdditional(spec, await openTree(tree, {}, { location: "." }, {}), {});
  if (failure || snapshot.stale) return failure ? describeError(failure) : (snapshot.stale as string);
  let source = snapshot;
  for (const each of restricted) source = (await withoutRestricted(source, spec, { spec: each })).source;
  return source;
}
