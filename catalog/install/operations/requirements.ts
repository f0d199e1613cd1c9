// What installed skills require of each other: to be there, and to stay within a range.
import { existsSync } from "node:fs";
import type { LockedSkill } from "../../../schema/lock.ts";
import type { Skill } from "../../../schema/manifest.ts";
import { splitReference } from "../../../schema/names.ts";
import { getOrAdd, groupBy } from "../../base/collections.ts";
import { joinPath } from "../../base/paths.ts";
import type { Catalog } from "../../model/catalog.ts";
import { pinOf } from "../../model/pins.ts";
import { requiredRangesOf, requirementsOf } from "../../model/requirements.ts";
import { releasesOf } from "../../model/resolve.ts";
import { isInRange } from "../../model/versions.ts";
import { layoutFor, placedFilesOf, splitInstallPath } from "../disk/layout.ts";
import { placesOf } from "../disk/places.ts";
import { Receipts } from "../disk/receipts.ts";
import { leftOutWarnings, unmetWarning } from "../fetch/warnings.ts";
import type { ChangeOptions } from "../lock/install-state.ts";
import { type Lock, readLock } from "../lock/lock-file.ts";
import { type LockedSource, originBeside, sourceIn } from "../lock/locked-source.ts";
import { requestIn } from "../lock/select.ts";
import type { Outcome } from "../outcome.ts";
import { type Destinations, withDestinations } from "../target.ts";
import { type Choice, installJob, runJobs } from "./jobs.ts";

export interface Resolved {
  /** Undefined when only the release that is installed fits, and the catalog no longer has it. */
  skill?: Skill;
  warnings: string[];
}

/** For each release that a run wants, the one that it gets, within the ranges that the others will require of it. */
export function withinRanges(catalog: Catalog, locked: Lock["skills"], wanted: Pick<Choice, "skill" | "requested">[]) {
  const currentId = (id: string) => catalog.find(id)?.id ?? id;
  const installed = new Map([...locked].map(([id, entry]) => [locked.has(currentId(id)) ? id : currentId(id), entry]));
  /** For each skill, the range that each of its requirers has for it. */
  const demands = new Map<string, Map<string, string>>();
  const requiredBy = new Map<string, string[]>();
  /** Gives the skills whose ranges may have changed. */
  function setDemands(by: string, requires: LockedSkill["requires"] = {}): string[] {
    const [before = [], after] = [requiredBy.get(by), Object.keys(requires).map(currentId)];
    for (const id of before) demands.get(id)?.delete(by);
    for (const [id, range] of Object.entries(requires))
      if (currentId(id) !== by) demands.set(currentId(id), (demands.get(currentId(id)) ?? new Map()).set(by, range));
    requiredBy.set(by, after);
    return [...before, ...after];
  }
  for (const [id, { requires }] of installed) setDemands(id, requires);
  for (const { skill } of wanted) setDemands(skill.id, requiredRangesOf(catalog, skill));

  const byId = new Map(wanted.map((choice) => [choice.skill.id, choice]));
  const resolved = new Map(wanted.map(({ skill }): [string, Resolved] => [skill.id, { skill, warnings: [] }]));
  const [pending, tried] = [new Set(wanted), new Set<string>()];
  for (const choice of pending) {
    pending.delete(choice);
    const { id } = choice.skill;
    const [earlier, now] = [
      resolved.get(id),
      resolveWithin(catalog, choice, installed.get(id), [...(demands.get(id) ?? [])]),
    ];
    resolved.set(id, now);
    // Each release is tried once, so that a cycle ends.
    const attempt = `${id} ${now.skill?.digest}`;
    if (now.skill?.digest === earlier?.skill?.digest || tried.has(attempt)) continue;
    tried.add(attempt);
    const requires = now.skill ? requiredRangesOf(catalog, now.skill) : installed.get(id)?.requires;
    for (const affected of setDemands(id, requires).flatMap((each) => byId.get(each) ?? [])) pending.add(affected);
  }
  return resolved;
}

function resolveWithin(
  catalog: Catalog,
  { skill: wanted, requested }: Pick<Choice, "skill" | "requested">,
  installed: LockedSkill | undefined,
  demands: [by: string, range: string][],
): Resolved {
  const missed = demands.filter(([, range]) => !isInRange(wanted, range));
  if (missed.length === 0) return { skill: wanted, warnings: [] };
  const ranges = [requested, ...demands.map(([, range]) => range)];
  const fits = (release: Skill | LockedSkill) => ranges.every((range) => isInRange(release, range));
  const why = missed.map(([by, range]) => `${by} requires ${wanted.id}@${range}`).join(", and ");
  const skill = releasesOf(catalog.resolve(wanted.id)).find(fits);
  const kept = skill ?? (installed && fits(installed) ? installed : undefined);
  if (kept) return { skill, warnings: [`${wanted.id} is held at ${kept.version}, since ${why}.`] };
  return { skill: wanted, warnings: [`${why}, but gets ${wanted.version ?? "a release with no version"}.`] };
}

/** A skill to install or change for the sake of another. `notes` are the warnings of that other. */
type Needed = Choice & { reason: string; notes: string[] };
type Installed = NonNullable<ReturnType<typeof installedBy>>;

/**
 * Installs what these skills require or link to, beside them, and adds to their outcomes what they still lack. Gives the
 * outcomes of the skills that it had to install or change.
 */
export async function installRequirements(
  catalog: Catalog,
  outcomes: readonly Outcome[],
  options: ChangeOptions,
  originOf?: (skill: Skill) => LockedSource,
): Promise<Outcome[]> {
  const done = outcomes.flatMap((outcome) => installedBy(outcome, catalog) ?? []);
  if (
    !done.some(
      ({ skill, entry, outcome }) => skill.requires || entry.installPath || skill.shared || outcome.mentions?.length,
    )
  )
    return [];
  // A dry run has not put what it would install into the lock.
  const { skills: locked } = readLock(options.target.lockFile);
  for (const { skill, entry } of done) locked.set(skill.id, entry);
  const doneById = new Map(done.map((each) => [each.skill.id, each]));
  const [layout, places] = [layoutFor(catalog), { ...options, receipts: new Receipts(options.target) }];
  const onDisk = new Map<LockedSkill, boolean>();
  const isEverywhere = (skill: Skill, entry: LockedSkill, { agents, dirs = [] }: Destinations) =>
    agents.every((agent) => entry.agents.includes(agent)) &&
    dirs.every((dir) => entry.dirs?.includes(dir)) &&
    (entry.installPath !== undefined || layout.installPathOf(skill) === undefined) &&
    // One of a user's agents can have several folders, so its name in the lock does not tell.
    (!options.target.global ||
      options.dryRun ||
      getOrAdd(onDisk, entry, () => placesOf(places, skill.id, entry).every(({ folder }) => existsSync(folder))));

  const needed = new Map<string, Needed>();
  // One walk serves all the skills that are in the same places.
  for (const group of groupBy(done, ({ entry }) =>
    JSON.stringify([sourceIn(entry), entry.agents, entry.dirs]),
  ).values()) {
    const { entry } = group[0];
    const roots = group.map(({ skill }) => layout.withLinks(skill));
    const { reached, requirements } = requirementsOf(layout, roots);
    for (const requirement of requirements) {
      const { by, written, range } = requirement;
      const notes = (doneById.get(by) ?? group[0]).outcome.warnings;
      const id = requirement.id ?? joinPath(entry.scope ?? "", splitReference(written).id);
      const [skill, before] = [requirement.skill && reached.get(id), locked.get(id)];
      const isMet = before !== undefined && isInRange(before, range);
      // What this catalog lacks may be installed from a source that was named beside it.
      if (!skill && !isMet) notes.push(unmetWarning(requirement, entry));
      if (!skill || (isMet && isEverywhere(skill, before, entry))) continue;
      const origin = originOf?.(skill) ?? originBeside(entry, skill);
      if (before && before.source !== origin.source) {
        notes.push(`${by} requires ${id}, which is installed from ${before.source} and is left as it is.`);
        continue;
      }
      const wanted = { skill: (before && releaseOf(catalog, id, before)) ?? skill, requested: before?.requested };
      const destinations = withDestinations(needed.get(id)?.destinations ?? { agents: [] }, entry);
      needed.set(id, { ...wanted, origin, reason: `${by} requires it`, notes, ...needed.get(id), destinations });
    }
  }
  const handled = new Set(outcomes.map(({ id }) => id));
  for (const behind of leftBehind(catalog, locked, done).filter(({ skill }) => !handled.has(skill.id)))
    needed.set(behind.skill.id, { ...behind, ...needed.get(behind.skill.id), skill: behind.skill });

  const jobs = [...withinRanges(catalog, locked, [...needed.values()])].flatMap(([id, { skill, warnings }]) => {
    const [choice, before] = [needed.get(id) as Needed, locked.get(id)];
    const isSame = before && skill && pinOf(skill) === pinOf(before) && skill.digest === catalog.get(id)?.digest;
    const isInPlace = before && (isSame || (!before.installPath && skill?.digest === before.digest));
    if (skill && !(isInPlace && isEverywhere(skill, before, choice.destinations)))
      return installJob(catalog, { ...choice, skill, warnings });
    if (!doneById.has(id)) choice.notes.push(...warnings);
    return [];
  });
  const added = (await runJobs(jobs, options)).map((outcome) =>
    outcome.status === "failed" ? outcome : { ...outcome, reason: needed.get(outcome.id)?.reason },
  );

  const all = [...done, ...added.flatMap((outcome) => installedBy(outcome, catalog) ?? [])];
  for (const { skill, entry } of all) locked.set(skill.id, entry);
  const named = new Set<string>();
  for (const { skill, entry, outcome } of all.filter((each) => each.outcome.status !== "unchanged")) {
    outcome.warnings.push(...leftOutWarnings(catalog, { skill, entry, mentions: outcome.mentions }, locked, named));
  }
  return added;
}

/** The skills in a plugin folder whose locked files these have just replaced. They follow, or move to a folder of their own. */
function leftBehind(catalog: Catalog, locked: Lock["skills"], done: Installed[]): Needed[] {
  const filesOf = (entry: LockedSkill) => {
    const { name } = splitInstallPath(entry.installPath ?? "");
    return name ? [...placedFilesOf(entry)].map(([path, digest]) => ({ path: joinPath(name, path), digest })) : [];
  };
  const changed = done.filter(({ outcome }) => outcome.status !== "unchanged" && outcome.status !== "kept");
  const written = new Map(
    changed.flatMap((by) => filesOf(by.entry).map(({ path, digest }) => [path, { by, digest }] as const)),
  );
  return [...(written.size > 0 ? locked : [])].flatMap(([id, entry]) => {
    const clash = filesOf(entry).find(({ path, digest }) => (written.get(path)?.digest ?? digest) !== digest);
    const by = clash && written.get(clash.path)?.by;
    if (!by) return [];
    const present = catalog.get(id);
    const skill = present && isInRange(present, requestIn(entry)) ? present : releaseOf(catalog, id, entry);
    const [reason, notes] = [`it shares files with ${by.skill.id}`, by.outcome.warnings];
    if (!skill) notes.push(`${id} now has the newer ${clash.path} of ${by.skill.id}, since its own release is gone.`);
    return skill
      ? { skill, requested: entry.requested, origin: sourceIn(entry), destinations: entry, reason, notes }
      : [];
  });
}

function installedBy(outcome: Outcome, catalog: Catalog) {
  if (outcome.status === "failed" || !outcome.after) return undefined;
  const skill = releaseOf(catalog, outcome.id, outcome.after);
  return skill && { outcome, entry: outcome.after, skill };
}

function releaseOf(catalog: Catalog, id: string, { digest }: LockedSkill): Skill | undefined {
  const present = catalog.get(id);
  return present && releasesOf(present).find((release) => release.digest === digest);
}
