// `connect --install` has a lock follow a catalog, and marks the agents that it does so for. The rest is `update`.
import { existsSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { FollowedCatalog } from "../../../schema/lock.ts";
import { STATE_FOLDER } from "../../../schema/names.ts";
import { groupBy } from "../../base/collections.ts";
import { attempt } from "../../base/errors.ts";
import { defaultScope } from "../../model/scope.ts";
import type { SourceSpec } from "../../sources/source.ts";
import { namesIn, usedFolders } from "../disk/places.ts";
import { Receipts } from "../disk/receipts.ts";
import type { SourceOpener } from "../fetch/source-opener.ts";
import { withdrawalToday, withdrawnError } from "../fetch/withdrawals.ts";
import { type ChangeOptions, withInstallState } from "../lock/install-state.ts";
import { catalogKey, readLock } from "../lock/lock-file.ts";
import { type LockedSource, lockedSourceOf } from "../lock/locked-source.ts";
import { installNewSkills } from "../operations/new-skills.ts";
import { removeSkills } from "../operations/remove.ts";
import { updateSkills } from "../operations/update.ts";
import { failure, type Outcome } from "../outcome.ts";
import { connectedTargetOf, stateFolderOf, type Target, withDestinations, withoutAgents } from "../target.ts";
import { catalogIdOf } from "./catalog-id.ts";
import { inConnectedLock } from "./project-lock.ts";

/** Installs and updates the opener's named sources for these agents. With `addsFolders`, removed skills come back too. */
export async function keepCurrent(opener: SourceOpener, agents: string[], given: ChangeOptions): Promise<Outcome[]> {
  const { target } = given;
  const origins = originsOf(opener.named, target);
  // An additional source that is no longer named would otherwise stay, and go on being updated.
  const isDropped = (source: LockedSource) =>
    firstSourceId(source, target) === firstSourceId(origins[0] as LockedSource, target) &&
    !origins.some((origin) => isSameSource(source, origin, target));
  const dropped = await takeBack((source) => (isDropped(source) ? agents : []), given);
  const outcomes = await inConnectedLock(given, async (options) => {
    await follow(origins, agents, options);
    return updateSkills(opener, [], { ...options, namedOnly: true });
  });
  return [...dropped, ...outcomes, ...(target.global ? [] : await withdrawnInProject(opener, target))];
}

/** What `keepCurrent` would do for these agents. */
export async function planUpdate(opener: SourceOpener, sources: SourceSpec[], agents: string[], target: Target) {
  const isForAgents = (entry: FollowedCatalog) => entry.agents.some((agent) => agents.includes(agent));
  const outcomes = await inConnectedLock({ target, dryRun: true }, async (options) => {
    const followed = await follow(originsOf(sources, target), agents, options);
    const ids = [...readLock(options.target.lockFile).skills].flatMap(([id, entry]) =>
      isForAgents(entry) && followed.some((origin) => isSameSource(entry, origin, target)) ? id : [],
    );
    const planned = ids.length > 0 ? await updateSkills(opener, ids, options) : [];
    for (const each of followed) planned.push(...(await installNewSkills(opener, each, planned, options)));
    return planned;
  });
  return outcomes.filter((each) => each.status === "failed" || !each.after || isForAgents(each.after));
}

function originsOf(sources: readonly SourceSpec[], target: Target): LockedSource[] {
  const scopes = [undefined, ...sources.slice(1).map(({ scope, location }) => scope ?? defaultScope(location))];
  return scopes.map((scope) => lockedSourceOf(target, sources, { scope }));
}

export const firstSourceId = ({ source, subfolder }: LockedSource, { root }: Target) =>
  catalogIdOf({ location: source, path: subfolder }, root);

/** However each is spelt, and whatever its ref. */
function isSameSource(a: LockedSource, b: LockedSource, target: Target): boolean {
  const additionalId = ({ scope, scopeSource: location, scopeSubfolder: path }: LockedSource) =>
    location && `${scope?.split("/")[0]}=${catalogIdOf({ location, path }, target.root)}`;
  return firstSourceId(a, target) === firstSourceId(b, target) && additionalId(a) === additionalId(b);
}

/** What was connected by another spelling or ref moves over, since only a source that the hook names is updated. */
function follow(origins: LockedSource[], agents: string[], options: ChangeOptions): Promise<FollowedCatalog[]> {
  return withInstallState(options, async ({ catalogs, skills, target }) =>
    origins.map((origin) => {
      const isConnected = (entry: FollowedCatalog) => entry.connected && isSameSource(entry, origin, target);
      const before = catalogs.get(catalogKey(origin)) ?? [...catalogs.values()].find(isConnected);
      if (before) catalogs.delete(catalogKey(before));
      const followed = withDestinations({ agents: [], ...before, ...origin }, { agents, connected: agents });
      if (options.addsFolders) followed.except = [];
      catalogs.set(catalogKey(origin), followed);
      for (const [id, entry] of skills) {
        if (isConnected(entry)) skills.set(id, { ...entry, ...origin, scope: entry.scope });
      }
      return followed;
    }),
  );
}

/** A project's own lock is never changed unasked, so its withdrawn skills are only reported. */
async function withdrawnInProject(opener: SourceOpener, { lockFile }: Target): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const [id, entry] of readLock(lockFile).skills) {
    const withdrawal = opener.isNamed(entry.source) && (await withdrawalToday(opener, id, entry));
    if (withdrawal) outcomes.push(failure(id, withdrawnError(withdrawal, id, entry)));
  }
  return outcomes;
}

/** Removes the connected copies of the chosen catalogs. `agentsFor` gives the agents that a catalog is to leave. */
export async function takeBack(
  agentsFor: (source: LockedSource) => string[],
  given: ChangeOptions,
): Promise<Outcome[]> {
  const target = connectedTargetOf(given.target);
  const leaving = (entry: FollowedCatalog) => entry.connected?.filter((name) => agentsFor(entry).includes(name)) ?? [];
  const { skills, catalogs } = readLock(target.lockFile);
  if (![...catalogs.values(), ...skills.values()].some((entry) => leaving(entry).length > 0)) return [];

  const homes = usedFolders({ target, receipts: new Receipts(target) });
  const outcomes = await inConnectedLock(given, async (options) => {
    const entries = await withInstallState(options, async (state) => {
      for (const [key, followed] of state.catalogs) {
        const rest = withoutAgents(followed, leaving(followed));
        if (rest) state.catalogs.set(key, rest);
        else state.catalogs.delete(key);
      }
      return [...state.skills].filter(([, entry]) => leaving(entry).length > 0);
    });
    const removed: Outcome[] = [];
    for (const group of groupBy(entries, ([, entry]) => String(leaving(entry))).values()) {
      const ids = group.map(([id]) => id);
      removed.push(...(await removeSkills(ids, { ...options, agents: leaving(group[0][1]) })));
    }
    return removed;
  });
  if (!given.dryRun) tidy(target, homes);
  return outcomes;
}

/** Deletes a lock that is left empty, and the folders that are. */
function tidy(target: Target, homes: string[]): void {
  const { skills, catalogs } = readLock(target.lockFile);
  if (skills.size + catalogs.size === 0) rmSync(target.lockFile, { force: true });
  for (const folder of existsSync(target.lockFile) ? [] : [stateFolderOf(target), dirname(target.lockFile)])
    if (String(namesIn(folder)) === ".gitignore" && folder.endsWith(STATE_FOLDER)) rmSync(folder, { recursive: true });
  for (const home of homes) attempt(() => rmdirSync(home));
  // An agent's own folder shows that it is in use, and goes with its settings if it was made for them.
  attempt(() => rmdirSync(join(target.root, ".agents")));
}
