import type { Config } from "../../../schema/config.ts";
import { nameOf } from "../../../schema/names.ts";
import type { Change, Edit, Removal } from "../../lint/change.ts";
import { covers, skillRefOf } from "../../model/publishing/withdrawals.ts";
import { formerIdsOf, latestId } from "../../model/renames.ts";
import { isSameLabel } from "../../model/versions.ts";
import type { Base } from "./base.ts";
import { checkDependents } from "./dependents.ts";
import { changedFiles, editedAmong, type Pair, type Present, statusOf } from "./pairs.ts";
import { runEvals } from "./run-evals.ts";
import { entryPathOf, locateField, type Side } from "./side.ts";
import { isHigher, pastReleases } from "./versions.ts";

export async function describeChange(
  base: Base,
  pairs: Pair[],
  before: Side,
  after: Side,
): Promise<Omit<Change, "sources">> {
  return {
    config: after.config,
    edits: await editsIn(pairs, base, before, after),
    removals: await removalsIn(pairs, after),
    ...(await checkDependents(before, after)),
    ...(await runEvals(pairs, before, after)),
  };
}

async function editsIn(pairs: Pair[], base: Base, past: Side, present: Side): Promise<Edit[]> {
  const edited = editedAmong(pairs).map((pair) => (keepsItsPast(pair, present.config) ? pair : { after: pair.after }));
  const releases = await pastReleases(edited, base.tip, present);
  // Lifting a withdrawal in the same change does not free its version.
  const withdrawals = [past, present]
    .flatMap(({ rules }) => rules.settings.withdrawals)
    .filter(({ selector }) => selector);
  const edits: Edit[] = [];
  for (const { before, after } of edited) {
    const { id, version, digest } = after;
    const sameVersion = releases.get(id)?.find((release) => isSameLabel(release.version, version));
    const formerIds = formerIdsOf(present.config).get(id);
    edits.push({
      before,
      after,
      changedFiles: changedFiles(before?.files, after.files),
      versionAt: await locateField(present, after, "version"),
      isBumped: version !== undefined && (before?.version === undefined || isHigher(version, before.version)),
      isUpstreamCopy: present.vendored.get(after.path)?.digest === digest,
      sameVersion: sameVersion?.digest === digest ? undefined : sameVersion,
      isWithdrawn: withdrawals.some((withdrawal) =>
        covers(withdrawal, { ...skillRefOf({ ...after, formerIds }), version, digest }),
      ),
    });
  }
  return edits;
}

function keepsItsPast({ before, after }: Present, config: Config): boolean {
  return !before || statusOf({ before, after }) !== "renamed" || latestId(before.id, config) === after.id;
}

async function removalsIn(pairs: Pair[], side: Side): Promise<Removal[]> {
  const present = new Set(pairs.flatMap(({ after }) => after?.id ?? []));
  // A skill that cannot be read already has a finding from the reader.
  const unreadable = new Set(side.reading.unreadable.map(({ id }) => id));
  const removals: Removal[] = [];
  for (const pair of pairs) {
    const { before, after } = pair;
    if (!before || !["removed", "renamed"].includes(statusOf(pair))) continue;
    if (present.has(before.id) || unreadable.has(nameOf(before.id))) continue;
    removals.push({
      id: before.id,
      at: after ? await locateField(side, after, "name") : { file: entryPathOf(before) },
      successor: after?.id,
      isRedirected: present.has(latestId(before.id, side.config)),
    });
  }
  return removals;
}
