import { lstatSync } from "node:fs";
import type { LockedSkill } from "../../../schema/lock.ts";
import type { Skill, Unavailable } from "../../../schema/manifest.ts";
import { describeError, UserError } from "../../base/errors.ts";
import type { Catalog } from "../../model/catalog.ts";
import { pinOf } from "../../model/pins.ts";
import { explainUnavailable } from "../../model/resolve.ts";
import { fetchRelease } from "../fetch/fetch-release.ts";
import type { SourceOpener } from "../fetch/source-opener.ts";
import { currentSkill, HAS_LEFT, hasLeft, isWithdrawal, noticesAbout, withdrawalToday } from "../fetch/withdrawals.ts";
import type { InstallState } from "../lock/install-state.ts";
import type { Lock } from "../lock/lock-file.ts";
import { provenanceOf } from "../lock/locked-source.ts";
import { requestIn } from "../lock/select.ts";
import { failure, type Success } from "../outcome.ts";
import { applyRequest, heldFolders, stillLocked } from "./apply.ts";
import { estimatedBytes, type Finish, type Job } from "./jobs.ts";
import { type Held, withinRanges } from "./requirements.ts";

/** Each moves its skill to the newest release within what was requested. A withdrawn release goes, whatever else happens. */
export function updateJobs(
  opener: SourceOpener,
  locked: Lock["skills"],
  chosen: [string, LockedSkill][],
  ref?: string,
) {
  const plans = new WeakMap<Catalog, Map<string, Held>>();
  /** The releases that the chosen skills can move to, within the ranges that will then be required of them. */
  function planFor(catalog: Catalog): Map<string, Held> {
    const newest = ([id, entry]: [string, LockedSkill]) => {
      const { skill } = newestFor(catalog, currentSkill(catalog, id, entry), id, entry);
      return skill ? { skill, requested: entry.requested } : [];
    };
    const plan = plans.get(catalog) ?? withinRanges(catalog, locked, chosen.flatMap(newest));
    plans.set(catalog, plan);
    return plan;
  }

  return chosen.map(([id, entry]): Job => {
    /** The copies of a withdrawn release go and its entry stays, so that the next update tries again. */
    async function afterFailure(error: unknown): Promise<Finish> {
      const withdrawal = await withdrawalToday(opener, id, entry);
      if (!withdrawal) throw error;
      return async (state) => {
        const before = stillLocked(state, id, entry.digest);
        if (!heldFolders(state, id, before, true).some((at) => lstatSync(at, { throwIfNoEntry: false }))) throw error;
        const outcome = await recall(state, id, withdrawal, [
          `${id} stays in the lock, so the next update tries again.`,
        ]);
        state.skills.set(id, before);
        return [outcome, failure(id, error)];
      };
    }
    async function fetch(): Promise<Finish> {
      const catalog = await opener.openLocked({ ...entry, ref: ref ?? entry.ref });
      const finish = await fetchUpdate(catalog, id, entry, ref ?? entry.ref, planFor(catalog));
      return (state) => finish(state).catch(async (error: unknown) => (await afterFailure(error))(state));
    }
    return { id, bytes: estimatedBytes(entry), fetch: () => opener.retrying(fetch).catch(afterFailure) };
  });
}

async function fetchUpdate(
  catalog: Catalog,
  id: string,
  entry: LockedSkill,
  ref: string | undefined,
  plan: Map<string, Held>,
): Promise<Finish> {
  // A cached copy may be older than the lock.
  const stale = catalog.whyStale(id);
  if (stale) {
    const why = catalog.get(id) ? "only a cached copy of its source is at hand." : `its source failed. ${stale}`;
    throw new UserError(`${id} is not updated, since ${why}`);
  }
  const notices = noticesAbout(catalog, id, entry);
  const withdrawal = notices.find(isWithdrawal);
  const current = currentSkill(catalog, id, entry);
  const newest = newestFor(catalog, current, id, entry);
  const held = newest.skill && plan.get(newest.skill.id);
  // A withdrawn release does not stay, whoever requires it.
  const skill = held?.skill ?? (withdrawal && newest.skill);
  const warnings = [...newest.warnings, ...(held && skill === held.skill ? held.warnings : [])];
  if (!skill && withdrawal) {
    const other = current && `skillquay install ${current.id}@latest takes ${current.version ?? "the newest release"}.`;
    return (state) => {
      stillLocked(state, id, entry.digest);
      return recall(state, id, withdrawal, other ? [`${id} was held at ${entry.requested}; ${other}`] : []);
    };
  }
  if (!current && !hasLeft(notices)) throw new UserError(notices.map(explainUnavailable).join(" "));
  warnings.unshift(...notices.map(explainUnavailable));
  if (!skill) {
    const reason = current ? undefined : HAS_LEFT;
    return async () => ({ id, status: "kept", reason, before: entry, after: entry, folders: [], warnings });
  }

  const { files, fields, ...fetched } = await fetchRelease(catalog, skill, skill.digest === entry.digest);
  warnings.push(...fetched.warnings);
  // The same release keeps its commit, or every commit to the source would rewrite every entry.
  const isSame = pinOf(skill) === pinOf(entry) && entry.commit && ref === entry.ref;
  const fresh = { ref, ...(isSame ? {} : provenanceOf(catalog, skill)), ...fields };
  const formerId = skill.id === id ? undefined : id;
  return async (state) => {
    const locked = stillLocked(state, id, entry.digest, skill.digest);
    if (formerId && state.skills.has(skill.id)) {
      throw new UserError(`${id} was renamed to ${skill.id}, which is installed too.`, `Run skillquay remove ${id}.`);
    }
    const request = { id: skill.id, formerId, entry: { ...locked, ...fresh }, files, warnings };
    return applyRequest(state, { ...request, isWithdrawn: withdrawal !== undefined });
  };
}

/** No skill means that the catalog has no release within what was requested. */
function newestFor(catalog: Catalog, current: Skill | undefined, id: string, entry: LockedSkill): Held {
  const { requested } = entry;
  if (!current || requested === undefined) return { skill: current, warnings: [] };
  const heldBack = `${id} is held at ${requested}; skillquay install ${current.id}@latest takes ${current.version ?? "the newest"}.`;
  try {
    const skill = catalog.resolve(`${current.id}@${requestIn(entry)}`);
    return { skill, warnings: skill.digest === current.digest ? [] : [heldBack] };
  } catch (error) {
    return { warnings: [describeError(error), heldBack] };
  }
}

async function recall(state: InstallState, id: string, withdrawal: Unavailable, warnings: string[]): Promise<Success> {
  const outcome = await applyRequest(state, { id, entry: undefined, isWithdrawn: true, warnings });
  return { ...outcome, reason: explainUnavailable(withdrawal) };
}
