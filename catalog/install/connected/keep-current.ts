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
import { inConnectedLock } from "./project-lock.ts";

/** Installs and updates the opener's named sources for these agents. With `addsFolders`, removed skills come back too. */
export async function keepCurrent(opener: SourceOpener, agents: string[], given: ChangeOptions): Promise<Outcome[]> {
  const outcomes = await inConnectedLock(given, async (options) => {
    await follow(opener.named, agents, options);
    return updateSkills(opener, [], { ...options, namedOnly: true });
  });
  return [...outcomes, ...(given.target.global ? [] : await withdrawnInProject(opener, given.target))];
}

/** What that would do for these agents, by a dry run, which leaves the catalogs out of the lock. */
export async function planUpdate(
  opener: SourceOpener,
  sources: readonly SourceSpec[],
  agents: string[],
  target: Target,
) {
  const outcomes = await inConnectedLock({ target, dryRun: true }, async (options) => {
    const followed = await follow(sources, agents, options);
    const keys = followed.map(catalogKey);
    const ids = [...readLock(options.target.lockFile).skills].flatMap(([id, entry]) =>
      keys.includes(catalogKey(entry)) && entry.agents.some((agent) => agents.includes(agent)) ? id : [],
    );
    const planned = ids.length > 0 ? await updateSkills(opener, ids, options) : [];
    for (const each of followed) planned.push(...(await installNewSkills(opener, each, planned, options)));
    return planned;
  });
  return outcomes.filter(
    (each) => !("after" in each && each.after) || each.after.agents.some((it) => agents.includes(it)),
  );
}

function follow(named: readonly SourceSpec[], agents: string[], options: ChangeOptions): Promise<FollowedCatalog[]> {
  const scopes = [undefined, ...named.slice(1).map(({ scope, location }) => scope ?? defaultScope(location))];
  return withInstallState(options, async ({ catalogs, skills }) =>
    scopes.map((scope) => {
      const origin = lockedSourceOf(options.target, named, { scope });
      const key = catalogKey(origin);
      const before = catalogs.get(key) ?? { agents: [] };
      const followed = withDestinations({ ...before, ...origin }, { agents, connected: agents });
      catalogs.set(key, options.addsFolders ? { ...followed, except: [] } : followed);
      const { ref, scopeRef } = origin;
      for (const [id, entry] of skills)
        if (entry.connected && catalogKey(entry) === key && (entry.ref !== ref || entry.scopeRef !== scopeRef))
          skills.set(id, { ...entry, ref, scopeRef });
      return catalogs.get(key) as FollowedCatalog;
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
