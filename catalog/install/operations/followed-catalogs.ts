// `install --all` installs a catalog and records it in the lock. From then on, `update` installs its new skills.

import type { FollowedCatalog } from "../../../schema/lock.ts";
import type { Skill } from "../../../schema/manifest.ts";
import { nameOf } from "../../../schema/names.ts";
import { UserError } from "../../base/errors.ts";
import { isWithin } from "../../base/paths.ts";
import type { Catalog } from "../../model/catalog.ts";
import type { SourceOpener } from "../fetch/source-opener.ts";
import { type ChangeOptions, withInstallState } from "../lock/install-state.ts";
import { catalogKey, type Lock, readLock } from "../lock/lock-file.ts";
import { type LockedSource, lockedSourceOf, sourceIn } from "../lock/locked-source.ts";
import { requestIn } from "../lock/select.ts";
import { failure, type Outcome, type Success } from "../outcome.ts";
import { type Destinations, withDestinations } from "../target.ts";
import {
  chooseSkill,
  destinationsFor,
  type InstallOptions,
  installChoices,
  installJob,
  usualAgents,
} from "./install.ts";
import { runJobs } from "./run-jobs.ts";
import { skippedFor } from "./skipped.ts";

/** Installs every skill. One that is held at a version or a range stays within it. */
export async function installAll(catalog: Catalog, options: InstallOptions): Promise<Outcome[]> {
  const { target, sources, lockedSource } = options;
  const lock = readLock(target.lockFile);
  const usual = usualAgents(target, lock);
  const originOf = (scope?: string) =>
    lockedSource ? withScope(lockedSource, scope) : lockedSourceOf(target, sources, { scope });
  const offered = lockedSource ? skillsOf(catalog, lockedSource) : catalog.skills;
  const { free, skipped } = withFreeNames(offered, lock, ({ scope }) => originOf(scope));

  const choices = free.map((skill) => {
    const entry = lock.skills.get(skill.id);
    if (!entry?.requested) return { skill };
    return chooseSkill(catalog, `${skill.id}@${requestIn(entry)}`, { requested: entry.requested });
  });
  const chosen = choices.flatMap((choice) => ("error" in choice ? [] : choice));
  const outcomes = await installChoices(catalog, chosen, options, (choice) => {
    const origin = originOf(choice.skill.scope);
    const destinationsOf = (before?: Destinations) =>
      destinationsFor(before ?? lock.catalogs.get(catalogKey(origin)), usual, options);
    return installJob(catalog, choice, destinationsOf, { ...options, lockedSource: origin });
  });

  await withInstallState(options, async ({ catalogs }) => {
    const scopes = [...new Set([lockedSource?.scope, ...offered.map(({ scope }) => scope)])];
    for (const origin of scopes.map(originOf)) {
      const key = catalogKey(origin);
      const scope = origin.scopeSource && origin.scope?.split("/")[0];
      catalogs.set(key, { ...origin, scope, ...destinationsFor(catalogs.get(key), usual, options) });
    }
  });
  return [
    ...outcomes,
    ...skipped,
    ...notOffered(catalog, lockedSource, new Set()),
    ...choices.filter((choice) => "error" in choice),
  ];
}

/** Installs what a followed catalog has gained. A skill that the user removed is not new. */
export async function installNewSkills(
  opener: SourceOpener,
  followed: FollowedCatalog,
  done: readonly Outcome[],
  options: ChangeOptions,
) {
  const lock = readLock(options.target.lockFile);
  let catalog: Catalog;
  try {
    catalog = await opener.openLocked(followed);
    const isStale = catalog.whyStale(followed.scopeSource ? `${followed.scope}/` : "");
    if (isStale) throw new UserError("Only a cached copy of it is at hand, so it may have new skills.");
  } catch (error) {
    const isReported = done.some(({ id, status }) => status === "failed" && isFrom(followed, lock.skills.get(id)));
    return isReported ? [] : [failure(followed.scopeSource ?? followed.source, error)];
  }

  const locked = [...lock.skills].flatMap(([id, entry]) => (isFrom(followed, entry) ? id : []));
  // A dry run has not put what it would install into the lock.
  const planned = done.flatMap(({ id, status }) => (["installed", "updated"].includes(status) ? id : []));
  const known = new Set([...locked, ...planned, ...(followed.except ?? [])]);
  const isNew = ({ id, formerIds = [] }: Skill) =>
    !catalog.whyStale(id) && ![id, ...formerIds].some((name) => known.has(name));
  const { free, skipped } = withFreeNames(skillsOf(catalog, followed).filter(isNew), lock, () => followed);
  const destinations = withDestinations({ agents: [] }, followed);
  const jobs = free.map((skill) => {
    const lockedSource = withScope(followed, skill.scope);
    return installJob(catalog, { skill }, () => destinations, { ...options, sources: [], lockedSource });
  });
  return [...(await runJobs(jobs, options)), ...skipped, ...notOffered(catalog, followed, known)];
}

const isFrom = (origin: LockedSource, entry?: LockedSource) =>
  entry !== undefined && catalogKey(entry) === catalogKey(origin);
const withScope = (origin: LockedSource, scope?: string) => sourceIn({ ...origin, scope });

/** A source that was named with a second `--from` is opened together with the first, whose skills are not its own. */
function skillsOf({ skills }: Catalog, { scope, scopeSource }: LockedSource): readonly Skill[] {
  return scopeSource && scope ? skills.filter((skill) => isWithin(skill.scope ?? "", scope)) : skills;
}

/** The skills that are in the source, but are withheld or cannot be read. */
function notOffered({ manifest }: Catalog, origin: LockedSource | undefined, known: ReadonlySet<string>): Success[] {
  const scope = (origin?.scopeSource && origin.scope) || "";
  return manifest.unavailable
    .filter(
      ({ id, version, cause }) =>
        ["withheld", "unreadable"].includes(cause) && !version && !known.has(id) && isWithin(id, scope),
    )
    .map(skippedFor);
}

/** Agents know a skill by its name alone. Of namesakes, the installed one wins, and else the one with the shortest id. */
function withFreeNames(skills: readonly Skill[], lock: Lock, originOf: (skill: Skill) => LockedSource) {
  const holders = new Map([...lock.skills.keys()].map((id) => [nameOf(id), id]));
  const free: Skill[] = [];
  const skipped: Success[] = [];
  for (const skill of skills.toSorted((a, b) => a.id.split("/").length - b.id.split("/").length)) {
    const { id, formerIds = [] } = skill;
    const holder = lock.skills.has(id) ? id : holders.get(nameOf(id));
    const entry = holder === undefined ? undefined : lock.skills.get(holder);
    if (holder === undefined || ([id, ...formerIds].includes(holder) && isFrom(originOf(skill), entry))) {
      free.push(skill);
      holders.set(nameOf(id), id);
      continue;
    }
    const reason =
      holder === id
        ? `it is installed from ${entry?.source}.`
        : `agents would take it for ${holder}, which has the same name.`;
    skipped.push({ id, status: "skipped", reason, folders: [], warnings: [] });
  }
  return { free, skipped };
}
