import type { Config } from "../../../schema/config.ts";
import { nameOf } from "../../../schema/names.ts";
import type { Change, Edit, Removal } from "../../lint/change.ts";
import { latestId } from "../../model/apply-config.ts";
import { isSameLabel } from "../../model/versions.ts";
import type { Base } from "./base.ts";
import { changedFiles, editedAmong, type Pair, type Present, statusOf } from "./pairs.ts";
import { runEvals } from "./run-evals.ts";
import { entryPathOf, locateField, type Side } from "./side.ts";
import { isHigher, pastReleases, withdrawnLabels } from "./versions.ts";

export async function describeChange(base: Base, pairs: Pair[], before: Side, after: Side): Promise<Change> {
  return {
    config: after.config,
    edits: await editsIn(pairs, base, before, after),
    removals: await removalsIn(pairs, after),
    ...(await runEvals(pairs, before, after)),
  };
}

async function editsIn(pairs: Pair[], base: Base, past: Side, present: Side): Promise<Edit[]> {
  const edited = editedAmong(pairs).map((pair) => (keepsItsPast(pair, present.config) ? pair : { after: pair.after }));
  const releases = await pastReleases(edited, base.tip, present.config);
  const withdrawn = withdrawnLabels(past.config, present.config);
  const edits: Edit[] = [];
  for (const { before, after } of edited) {
    const { id, version, digest } = after;
    const namesake = releases.get(id)?.find((release) => isSameLabel(release.version, version));
    edits.push({
      before,
      after,
      changedFiles: changedFiles({ before, after }),
      versionAt: await locateField(present, after, "version"),
      isBumped: version !== undefined && (before?.version === undefined || isHigher(version, before.version)),
      namesake: namesake?.digest === digest ? undefined : namesake,
      isWithdrawn: withdrawn.some((label) => label.id === id && isSameLabel(label.version, version)),
    });
  }
  return edits;
}

function keepsItsPast({ before, after }: Present, config: Config): boolean {
  return !before || statusOf({ before, after }) !== "renamed" || latestId(before.id, config) === after.id;
}

async function removalsIn(pairs: Pair[], side: Side): Promise<Removal[]> {
  const present = new Set(pairs.flatMap(({ after }) => after?.id ?? []));
  // The reader has its own word to say on a skill that it cannot read.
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
