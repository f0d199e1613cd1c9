import { lstatSync } from "node:fs";
import type { LockedSkill } from "../../../schema/lock.ts";
import type { Skill, Unavailable } from "../../../schema/manifest.ts";
import { describeError, UserError } from "../../base/errors.ts";
import type { Catalog } from "../../model/catalog.ts";
import { pinOf } from "../../model/pins.ts";
import { explainUnavailable } from "../../model/resolve.ts";
import { contentsOf } from "../disk/installed-copy.ts";
import { checkRelease } from "../fetch/check-release.ts";
import { unpublishedWarnings } from "../fetch/missing-file-warnings.ts";
import type { SourceOpener } from "../fetch/source-opener.ts";
import { verifiedFiles } from "../fetch/verify.ts";
import { currentSkill, HAS_LEFT, hasLeft, isWithdrawal, noticesAbout, noticesToday } from "../fetch/withdrawals.ts";
import type { InstallState } from "../lock/install-state.ts";
import type { Lock } from "../lock/lock-file.ts";
import { provenanceOf } from "../lock/locked-source.ts";
import { requestIn } from "../lock/select.ts";
import { failure, type Success } from "../outcome.ts";
import { applyRequest, heldFolders, stillLocked } from "./apply.ts";
import { needsOf, RequiredRanges } from "./required-ranges.ts";
import { estimatedBytes } from "./restore.ts";
import type { Job } from "./run-jobs.ts";

type Finish = (state: InstallState) => Promise<Success>;

type RangesIn = (catalog: Catalog) => RequiredRanges;

/** For each catalog, the ranges that will be required of its skills once the chosen ones are updated. */
export function rangesAfterUpdate(locked: Lock["skills"], chosen: readonly [string, LockedSkill][]): RangesIn {
  const known = new WeakMap<Catalog, RequiredRanges>();
  return (catalog) => {
    const newest = ([id, entry]: [string, LockedSkill]) => {
      const current = currentSkill(catalog, id, entry);
      return (current && newestFor(catalog, current, id, entry).skill) ?? [];
    };
    const ranges = known.get(catalog) ?? new RequiredRanges(catalog, locked, chosen.flatMap(newest));
    known.set(catalog, ranges);
    return ranges;
  };
}

/** Moves a skill to the newest release within what was requested. A withdrawn release goes, whatever else happens. */
export function updateJob(
  opener: SourceOpener,
  id: string,
  entry: LockedSkill,
  ref: string | undefined,
  rangesIn: RangesIn,
): Job {
  async function afterFailure(error: unknown): Promise<Finish> {
    const withdrawal = (await noticesToday(opener, id, entry))?.find(isWithdrawal);
    if (!withdrawal) throw error;
    return (state) => recallForNow(state, id, entry, withdrawal, error);
  }
  async function fetch(): Promise<Finish> {
    try {
      const finish = await opener.retrying(() => fetchUpdate(opener, id, entry, ref, rangesIn));
      return (state) => finish(state).catch(async (error: unknown) => (await afterFailure(error))(state));
    } catch (error) {
      return afterFailure(error);
    }
  }
  return { id, bytes: estimatedBytes(entry), fetch };
}

async function fetchUpdate(
  opener: SourceOpener,
  id: string,
  entry: LockedSkill,
  ref: string | undefined,
  rangesIn: RangesIn,
): Promise<Finish> {
  const catalog = await opener.openLocked({ ...entry, ref });
  // A cached copy may be older than the lock.
  const stale = catalog.whyStale(id);
  if (stale) {
    const why = catalog.get(id) ? "only a cached copy of its source is at hand." : `its source failed. ${stale}`;
    throw new UserError(`${id} is not updated, since ${why}`);
  }
  const notices = noticesAbout(catalog, id, entry);
  const withdrawal = notices.find(isWithdrawal);
  const current = currentSkill(catalog, id, entry);
  const newest = current ? newestFor(catalog, current, id, entry) : { skill: undefined, warnings: [] };
  const held = newest.skill && rangesIn(catalog).hold(newest.skill, entry.requested);
  // A withdrawn release does not stay, whoever requires it.
  const skill = held?.skill ?? (withdrawal && newest.skill);
  const warnings = [...newest.warnings, ...(held && skill === held.skill ? held.warnings : [])];
  if (!skill && withdrawal) {
    const other = current && `skillquay install ${current.id}@latest takes ${current.version ?? "the newest release"}.`;
    return (state) =>
      recall(state, id, entry, withdrawal, other ? [`${id} was held at ${entry.requested}; ${other}`] : []);
  }
  if (!current && !hasLeft(notices)) throw new UserError(notices.map(explainUnavailable).join(" "));
  warnings.unshift(...notices.map(explainUnavailable));
  if (!skill) {
    const reason = current ? undefined : HAS_LEFT;
    return async () => ({ id, status: "kept", reason, before: entry, after: entry, folders: [], warnings });
  }

  const files = await verifiedFiles(catalog, skill);
  warnings.push(...checkRelease(skill, files));
  if (skill.digest !== entry.digest) warnings.push(...unpublishedWarnings(catalog, skill, files));
  // The same release keeps its commit, or every commit to the source would rewrite every entry.
  const isSame = pinOf(skill) === pinOf(entry) && entry.commit && ref === entry.ref;
  const pin = {
    version: skill.version,
    ref,
    ...(isSame ? {} : provenanceOf(catalog, skill)),
    ...contentsOf(files),
    ...needsOf(catalog, skill),
  };
  const formerId = skill.id === id ? undefined : id;
  return async (state) => {
    const locked = stillLocked(state, id, entry.digest, skill.digest);
    if (formerId && state.skills.has(skill.id)) {
      throw new UserError(`${id} was renamed to ${skill.id}, which is installed too.`, `Run skillquay remove ${id}.`);
    }
    const isWithdrawn = withdrawal !== undefined;
    return applyRequest(state, { id: skill.id, formerId, entry: { ...locked, ...pin }, files, isWithdrawn, warnings });
  };
}

/** No skill means that the catalog has no release within what was requested. */
function newestFor(
  catalog: Catalog,
  current: Skill,
  id: string,
  entry: LockedSkill,
): { skill?: Skill; warnings: string[] } {
  const { requested } = entry;
  if (requested === undefined) return { skill: current, warnings: [] };
  const heldBack = `${id} is held at ${requested}; skillquay install ${current.id}@latest takes ${current.version ?? "the newest"}.`;
  try {
    const skill = catalog.resolve(`${current.id}@${requestIn(entry)}`);
    return { skill, warnings: skill.digest === current.digest ? [] : [heldBack] };
  } catch (error) {
    return { warnings: [describeError(error), heldBack] };
  }
}

async function recall(
  state: InstallState,
  id: string,
  { digest }: LockedSkill,
  withdrawal: Unavailable,
  warnings: string[],
): Promise<Success> {
  stillLocked(state, id, digest);
  const outcome = await applyRequest(state, { id, entry: undefined, isWithdrawn: true, warnings });
  return { ...outcome, reason: explainUnavailable(withdrawal) };
}

/** Its replacement could not be installed. The copies go and the entry stays, so that the next update tries again. */
async function recallForNow(
  state: InstallState,
  id: string,
  entry: LockedSkill,
  withdrawal: Unavailable,
  error: unknown,
): Promise<Success> {
  const locked = stillLocked(state, id, entry.digest);
  const isOnDisk = heldFolders(state, id, locked, true).some((folder) => lstatSync(folder, { throwIfNoEntry: false }));
  if (!isOnDisk) throw error;
  const outcome = await recall(state, id, entry, withdrawal, [
    `${id} stays in the lock, so the next update tries again.`,
  ]);
  state.skills.set(id, locked);
  return { ...outcome, unfinished: failure(id, error) };
}
