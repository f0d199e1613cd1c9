// A pack, and a catalog that was installed with `--all`, are followed: `update` installs the skills that they gain.
import type { FollowedCatalog, LockedSkill } from "../../../schema/lock.ts";
import type { Skill } from "../../../schema/manifest.ts";
import { installedNameOf } from "../../../schema/names.ts";
import { UserError } from "../../base/errors.ts";
import { isWithin } from "../../base/paths.ts";
import type { Catalog } from "../../model/catalog.ts";
import { unavailableInPlugin } from "../../model/plugins/unavailable-members.ts";
import { explainUnavailable, releasesOf } from "../../model/resolve.ts";
import { isWorthInstalling } from "../connected/suited.ts";
import { layoutFor } from "../disk/layout.ts";
import type { SourceOpener } from "../fetch/source-opener.ts";
import type { ChangeOptions } from "../lock/install-state.ts";
import { catalogKey, type Lock, readLock } from "../lock/lock-file.ts";
import { type LockedSource, originBeside, sourceIn } from "../lock/locked-source.ts";
import { failure, type Outcome, type Success } from "../outcome.ts";
import { withoutAgents } from "../target.ts";
import { installJob, runJobs } from "./jobs.ts";

/** A pack, or else a whole catalog. */
type Group = Pick<LockedSkill, "pack" | "scope" | "scopeSource">;

/** Installs what a catalog or, given one of its members, a pack has gained. A skill that the user removed is not new. */
export async function installNewSkills(
  opener: SourceOpener,
  followed: FollowedCatalog & Group,
  done: readonly Outcome[],
  options: ChangeOptions,
): Promise<Outcome[]> {
  const { pack, scope, scopeSource } = followed;
  const lock = readLock(options.target.lockFile);
  let catalog: Catalog;
  try {
    catalog = await opener.openLocked(followed);
    if (!pack && catalog.whyStale(scopeSource ? `${scope}/` : ""))
      throw new UserError("Only a cached copy of it is at hand, so it may have new skills.");
  } catch (error) {
    const isReported = done.some(({ id, status }) => status === "failed" && isFrom(followed, lock.skills.get(id)));
    return isReported || pack ? [] : [failure(scopeSource ?? followed.source, error)];
  }

  const locked = [...lock.skills].flatMap(([id, entry]) => (pack || isFrom(followed, entry) ? id : []));
  // A dry run has not put what it would install into the lock.
  const planned = done.flatMap(({ id, status }) => (["installed", "updated"].includes(status) ? id : []));
  const known = new Set([...locked, ...planned, ...((pack ? lock.packs.get(pack) : followed.except) ?? [])]);
  const destinationsOf = (skill: Skill) =>
    pack || isWorthInstalling(catalog, skill) ? followed : withoutAgents(followed, followed.connected ?? []);
  const offered = offeredBy(catalog, followed).filter((skill) => !catalog.whyStale(skill.id) && destinationsOf(skill));
  const fresh = offered.filter(({ id, formerIds = [] }) => ![id, ...formerIds].some((name) => known.has(name)));
  const { free, skipped } = pack ? { free: fresh, skipped: [] } : withFreeNames(catalog, fresh, lock, () => followed);
  const jobs = free.map((skill) => {
    const member = pack ? { name: pack, skills: [skill.id] } : undefined;
    const destinations = destinationsOf(skill) ?? followed;
    return installJob(catalog, { skill, origin: originBeside(followed, skill), destinations, pack: member });
  });
  // An agent that was connected later gets the release that the others have.
  for (const present of pack ? [] : offered) {
    const [entry, { connected = [] }] = [lock.skills.get(present.id), destinationsOf(present) ?? followed];
    if (!entry || !isFrom(followed, entry) || connected.every((agent) => entry.agents.includes(agent))) continue;
    const skill = releasesOf(present).find(({ digest }) => digest === entry.digest);
    const destinations = { agents: connected, connected };
    if (skill)
      jobs.push(installJob(catalog, { skill, origin: sourceIn(entry), destinations, requested: entry.requested }));
  }
  const absent = skippedIn(catalog, followed).filter(({ id }) => !known.has(id));
  return [...(await runJobs(jobs, options)), ...skipped, ...absent];
}

const isFrom = (origin: LockedSource, entry?: LockedSource) =>
  entry !== undefined && catalogKey(entry) === catalogKey(origin);

/** A source that was named with a second `--from` is opened together with the first, whose skills are not its own. */
const ownScopeOf = ({ scope, scopeSource }: Group) => (scopeSource && scope) || "";

export function offeredBy(catalog: Catalog, group: Group): Skill[] {
  if (!group.pack) return catalog.skills.filter(({ scope = "" }) => isWithin(scope, ownScopeOf(group)));
  const ids = catalog.manifest.packs.find(({ name }) => name === group.pack)?.skills ?? [];
  return ids.flatMap((id) => catalog.get(id) ?? []);
}

export const skip = (id: string, reason: string): Success => ({
  id,
  status: "skipped",
  reason,
  folders: [],
  warnings: [],
});

/** The skills that a catalog or a plugin has in its source, but does not serve. */
export function skippedIn(catalog: Catalog, group: Group): Success[] {
  const absent = group.pack
    ? unavailableInPlugin(catalog, group.pack)
    : catalog.manifest.unavailable.filter(
        ({ id, version, cause }) =>
          ["withheld", "unreadable"].includes(cause) && !version && isWithin(id, ownScopeOf(group)),
      );
  return absent.map((entry) => skip(entry.id, explainUnavailable(entry)));
}

/** Agents know a skill by its name alone. Of namesakes, the installed one wins, and else the one with the shortest id. */
export function withFreeNames(
  catalog: Catalog,
  skills: readonly Skill[],
  lock: Lock,
  originOf: (skill: Skill) => LockedSource,
) {
  const holders = new Map(
    [...lock.skills].map(([id, { installPath }]) => [installedNameOf(id, installPath !== undefined), id]),
  );
  const free: Skill[] = [];
  const skipped: Success[] = [];
  for (const skill of skills.toSorted((a, b) => a.id.split("/").length - b.id.split("/").length)) {
    const { id, formerIds = [] } = skill;
    const name = installedNameOf(id, layoutFor(catalog).installPathOf(skill) !== undefined);
    const holder = lock.skills.has(id) ? id : holders.get(name);
    const entry = holder === undefined ? undefined : lock.skills.get(holder);
    if (holder === undefined || ([id, ...formerIds].includes(holder) && isFrom(originOf(skill), entry))) {
      free.push(skill);
      holders.set(name, id);
      continue;
    }
    const reason =
      holder === id
        ? `it is installed from ${entry?.source}.`
        : `agents would take it for ${holder}, which has the same name.`;
    skipped.push(skip(id, reason));
  }
  return { free, skipped };
}
