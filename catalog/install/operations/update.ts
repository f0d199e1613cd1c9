import { existsSync, lstatSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import type { FollowedCatalog, LockedSkill } from "../../../schema/lock.ts";
import type { Skill, Unavailable } from "../../../schema/manifest.ts";
import { splitReference } from "../../../schema/names.ts";
import { groupBy } from "../../base/collections.ts";
import { describeError, UsageError, UserError } from "../../base/errors.ts";
import type { Catalog } from "../../model/catalog.ts";
import { explainUnavailable } from "../../model/resolve.ts";
import { suitedEntry } from "../connected/suited.ts";
import { settledPlacesOf } from "../disk/in-place.ts";
import { inFreeFolder } from "../disk/layout.ts";
import { currentPlacesOf, type Places } from "../disk/places.ts";
import { Receipts } from "../disk/receipts.ts";
import { fetchRelease, needsOf } from "../fetch/fetch-release.ts";
import type { SourceOpener } from "../fetch/source-opener.ts";
import { warningsAbout } from "../fetch/warnings.ts";
import { currentSkill, HAS_LEFT, hasLeft, isWithdrawal, noticesAbout, withdrawalToday } from "../fetch/withdrawals.ts";
import { type ChangeOptions, type InstallState, withInstallState } from "../lock/install-state.ts";
import { catalogKey, type Lock, readLock } from "../lock/lock-file.ts";
import { provenanceOf } from "../lock/locked-source.ts";
import { requestIn, selectLocked } from "../lock/select.ts";
import { failure, type Outcome, type Success } from "../outcome.ts";
import { shownPath, stateFolderOf, withoutAgents } from "../target.ts";
import { applyRequest, stillLocked } from "./apply.ts";
import { estimatedBytes, type Finish, type Job, runJobs } from "./jobs.ts";
import { installNewSkills } from "./new-skills.ts";
import { pruneDropped } from "./prune.ts";
import { installRequirements, type Resolved, withinRanges } from "./requirements.ts";

export interface UpdateOptions extends ChangeOptions {
  /** Follow this branch, tag or commit from now on. */
  ref?: string;
  /** Only the skills of the source that the operator named. */
  namedOnly?: boolean;
}

/** Updates the named skills and packs. With none named, it updates all, and installs what followed catalogs have gained. */
export async function updateSkills(opener: SourceOpener, references: readonly string[], options: UpdateOptions) {
  const { lockFile } = options.target;
  const versioned = references.find((reference) => splitReference(reference).version);
  if (versioned) throw new UsageError("update takes no version.", `To change it, run skillquay install ${versioned}.`);
  if (!existsSync(lockFile)) throw new UserError(`There is no ${lockFile}, so there is nothing to update.`);

  const { skills, catalogs } = readLock(lockFile);
  const isWhole = references.length === 0;
  const isChosen = ({ source }: Pick<LockedSkill, "source">) => !options.namedOnly || opener.isNamed(source);
  const withRef = <Entry extends FollowedCatalog>(entry: Entry) => ({ ...entry, ref: options.ref ?? entry.ref });
  const { selected, failures } = selectLocked(skills, isWhole ? [...skills.keys()] : references);
  const chosen = [...selected].filter(([, entry]) => isChosen(entry));
  const followed = isWhole ? [...catalogs.values()].filter(isChosen).map(withRef) : [];
  if (chosen.length < selected.size && (chosen.length + followed.length === 0 || !isWhole)) {
    const sources = [...new Set([...selected.values()].map(({ source }) => source))].join(", ");
    throw new UserError(
      `The lock has these skills from another source than --from names: ${sources}.`,
      "To change a skill's source, run skillquay install ID --from SOURCE.",
    );
  }

  const outcomes: Outcome[] = await withInstallState(options, async (state) => {
    for (const catalog of followed) state.catalogs.set(catalogKey(catalog), catalog);
    return isWhole ? pruneDropped(state, opener) : [];
  });
  outcomes.push(...(await runJobs(updateJobs(opener, skills, chosen, options), options)));
  for (const group of [...oneMemberOfEachPack(skills, chosen, references).map(withRef), ...followed]) {
    outcomes.push(...(await installNewSkills(opener, group, outcomes, options)));
  }
  const failed = outcomes.filter(({ status }) => status === "failed");
  const installed = outcomes.filter(
    (each): each is Success & { after: LockedSkill } => "after" in each && !!each.after,
  );
  for (const group of groupBy(installed, ({ after }) => catalogKey(after)).values()) {
    // A source that fails is reported by the skills' own updates.
    const catalog = await opener.openLocked(group[0].after).catch(() => undefined);
    if (catalog) outcomes.push(...(await installRequirements(catalog, [...group, ...failed], options)));
  }
  return [...outcomes, ...failures];
}

function oneMemberOfEachPack(skills: Lock["skills"], chosen: [string, LockedSkill][], references: readonly string[]) {
  // To name one member is not to ask for the pack.
  const packNames = references.filter((reference) => !skills.has(reference.toLowerCase()));
  const inPacks = references.length > 0 ? selectLocked(skills, packNames).selected : skills;
  const members = chosen.flatMap(([id, entry]) => (entry.pack && inPacks.has(id) ? entry : []));
  return [...groupBy(members, ({ pack }) => pack).values()].map(([member]) => member);
}

/** A dry run of an update. `due` holds what it would change, and what someone has to look at. */
export async function checkForUpdates(opener: SourceOpener, references: readonly string[], options: UpdateOptions) {
  // Nothing was ever installed in a fresh clone, so there only the lock can be behind.
  const isFreshClone = !existsSync(stateFolderOf(options.target));
  const outcomes = (await updateSkills(opener, references, { ...options, dryRun: true })).map((outcome): Outcome => {
    const isOnlyMissing = isFreshClone && outcome.status === "installed" && outcome.before;
    return isOnlyMissing ? { ...outcome, status: "unchanged", folders: ["the lock"] } : outcome;
  });
  const isDue = (outcome: Outcome) =>
    outcome.status === "kept" ? outcome.reason === HAS_LEFT : !["unchanged", "skipped"].includes(outcome.status);
  return { outcomes, due: outcomes.filter(isDue) };
}

/** Each moves its skill to the newest release within what was requested. A withdrawn release goes, whatever else happens. */
function updateJobs(
  opener: SourceOpener,
  locked: Lock["skills"],
  chosen: [string, LockedSkill][],
  { target, ref }: UpdateOptions,
) {
  const places = { target, receipts: new Receipts(target) };
  const plans = new WeakMap<Catalog, Map<string, Resolved>>();
  /** The releases that the chosen skills can move to, within the ranges that will then be required of them. */
  function planFor(catalog: Catalog): Map<string, Resolved> {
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
        if (
          !currentPlacesOf(state, id, before, true).some(({ folder }) => lstatSync(folder, { throwIfNoEntry: false }))
        )
          throw error;
        const outcome = await recall(state, id, withdrawal, [
          `${id} stays in the lock, so the next update tries again.`,
        ]);
        state.skills.set(id, before);
        return [outcome, failure(id, error)];
      };
    }
    async function fetch(): Promise<Finish | Outcome> {
      const catalog = await opener.openLocked({ ...entry, ref: ref ?? entry.ref });
      const finish = await fetchUpdate(catalog, id, entry, ref ?? entry.ref, planFor(catalog), places);
      if (typeof finish !== "function") return finish;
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
  plan: Map<string, Resolved>,
  places: Places,
): Promise<Finish | Outcome> {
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
  const resolved = newest.skill && plan.get(newest.skill.id);
  // A withdrawn release does not stay, whoever requires it.
  const skill = resolved?.skill ?? (withdrawal && newest.skill);
  const warnings = [...newest.warnings, ...(resolved && skill === resolved.skill ? resolved.warnings : [])];
  if (!skill && withdrawal) {
    const other = current && `skillquay install ${current.id}@latest takes ${current.version ?? "the newest release"}.`;
    return (state) => {
      stillLocked(state, id, entry.digest);
      return recall(state, id, withdrawal, other ? [`${id} was held at ${entry.requested}; ${other}`] : []);
    };
  }
  if (!current && !hasLeft(notices)) throw new UserError(notices.map(explainUnavailable).join(" "));
  warnings.unshift(...notices.map(explainUnavailable));
  // Nobody asked for a connected copy by name, so it leaves with its skill.
  if (!current && entry.connected && !withoutAgents(entry, entry.connected)) {
    return async (state) => {
      stillLocked(state, id, entry.digest);
      return { ...(await applyRequest(state, { id, entry: undefined })), reason: HAS_LEFT };
    };
  }
  if (!skill) {
    const reason = current ? undefined : HAS_LEFT;
    return { id, status: "kept", reason, before: entry, after: entry, folders: [], warnings };
  }

  const needs = needsOf(catalog, skill, entry.requested, entry);
  const isSamePin = skill.digest === entry.digest && needs.shared === entry.shared;
  // The same release keeps its commit, or every commit to the source would rewrite every entry.
  const keepsCommit = isSamePin && !needs.installPath === !entry.installPath && entry.commit && ref === entry.ref;
  const described = { ref, ...(keepsCommit ? {} : provenanceOf(catalog, skill)), ...needs };
  const isSameEntry = isSamePin && skill.id === id && isDeepStrictEqual({ ...entry, ...described }, entry);
  const settled = isSameEntry && !withdrawal && settledPlacesOf(places, id, entry);
  if (settled) {
    const folders = settled.map(({ folder }) => shownPath(places.target, folder));
    warnings.push(...warningsAbout(skill));
    return { id, status: "unchanged", before: entry, after: entry, folders, warnings };
  }

  const { files, fields, mentions, ...fetched } = await fetchRelease(
    catalog,
    skill,
    entry.requested,
    skill.digest === entry.digest,
  );
  warnings.push(...fetched.warnings);
  const fresh = { ...described, ...fields };
  const formerId = skill.id === id ? undefined : id;
  return async (state) => {
    const locked = stillLocked(state, id, entry.digest, skill.digest);
    if (formerId && state.skills.has(skill.id)) {
      throw new UserError(`${id} was renamed to ${skill.id}, which is installed too.`, `Run skillquay remove ${id}.`);
    }
    const isWithdrawn = withdrawal !== undefined;
    const wanted = inFreeFolder(state.skills, id, { ...locked, ...fresh });
    const { entry: suited, reason } = await suitedEntry(state, { catalog, skill }, wanted, locked);
    const request = suited ? { id: skill.id, formerId, entry: suited, files } : { id, entry: undefined };
    return {
      ...(await applyRequest(state, { ...request, mentions, warnings, isWithdrawn })),
      reason,
      isRecall: isWithdrawn,
    };
  };
}

/** No skill means that the catalog has no release within what was requested. */
function newestFor(catalog: Catalog, current: Skill | undefined, id: string, entry: LockedSkill): Resolved {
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
