import type { LockedSkill } from "../../../schema/lock.ts";
import type { Skill } from "../../../schema/manifest.ts";
import { splitReference } from "../../../schema/names.ts";
import { joinPath } from "../../base/paths.ts";
import type { Catalog } from "../../model/catalog.ts";
import { explainUnmet, releasesOf, requiredBy, requirementsOf } from "../../model/requirements.ts";
import { isInRange } from "../../model/versions.ts";
import { foldersOf } from "../disk/places.ts";
import { Receipts } from "../disk/receipts.ts";
import { sharedFileWarnings } from "../fetch/missing-file-warnings.ts";
import type { ChangeOptions } from "../lock/install-state.ts";
import { readLock } from "../lock/lock-file.ts";
import { type LockedSource, sourceIn } from "../lock/locked-source.ts";
import type { Outcome, Success } from "../outcome.ts";
import { type Destinations, withDestinations } from "../target.ts";
import { installJob } from "./install.ts";
import { RequiredRanges } from "./required-ranges.ts";
import { runJobs } from "./run-jobs.ts";

interface RequiredSkill {
  skill: Skill;
  /** The skill that requires it directly, and the one that was asked for. */
  by: string;
  root: string;
  origin: LockedSource;
  destinations: Destinations;
}

/**
 * Installs what these skills require, beside them, and adds to their outcomes what they still lack. Gives the outcomes
 * of the skills that it had to install or change.
 */
export async function installRequirements(
  catalog: Catalog,
  outcomes: readonly Outcome[],
  options: ChangeOptions & { originOf?(skill: Skill): LockedSource },
): Promise<Outcome[]> {
  const done = outcomes.flatMap((outcome) => installedBy(outcome, catalog) ?? []);
  if (!done.some(({ skill }) => skill.requires || skill.shared)) return [];
  // A dry run has not put what it would install into the lock.
  const { skills: locked } = readLock(options.target.lockFile);
  for (const { skill, entry } of done) locked.set(skill.id, entry);

  const needed = new Map<string, RequiredSkill>();
  for (const { skill: requirer, entry, outcome } of done) {
    const { skills, unmet } = requirementsOf(catalog, requirer);
    // What this catalog lacks may be installed from a source that was named beside it.
    const lacking = unmet.filter(({ id, written, range }) => {
      return !isMetBy(locked.get(id ?? joinPath(requirer.scope ?? "", splitReference(written).id)), range);
    });
    outcome.warnings.push(...lacking.map(explainUnmet));
    const requirers = requiredBy(catalog, [requirer, ...skills]);
    for (const skill of skills) {
      const earlier = needed.get(skill.id);
      const destinations = withDestinations(earlier?.destinations ?? { agents: [] }, entry);
      const origin = options.originOf?.(skill) ?? originBeside(entry, skill);
      const by = requirers.get(skill.id)?.[0]?.id ?? requirer.id;
      needed.set(skill.id, { skill, by, root: requirer.id, origin, ...earlier, destinations });
    }
  }

  const ranges = new RequiredRanges(
    catalog,
    locked,
    [...needed.values()].flatMap(({ skill }) => (locked.has(skill.id) ? [] : skill)),
  );
  const places = { ...options, receipts: new Receipts(options.target) };
  // An agent of the user's can have several folders, so its name in the lock does not tell.
  const isEverywhere = (id: string, entry: LockedSkill, destinations: Destinations) =>
    hasDestinations(entry, destinations) &&
    (!options.target.global ||
      foldersOf(places, id, entry).every((folder) => options.dryRun || places.receipts.hasAny(folder)));
  const warningsOf = (id: string) => done.find(({ skill }) => skill.id === id)?.outcome.warnings ?? [];
  const jobs = [...needed.values()].flatMap(({ skill: wanted, by, root, origin, destinations }) => {
    const before = locked.get(wanted.id);
    const installed = before && releaseOf(catalog, wanted.id, before);
    if (before && suitsAll(before, locked, wanted.id) && isEverywhere(wanted.id, before, destinations)) return [];
    if (before && before.source !== origin.source) {
      warningsOf(root).push(
        `${by} requires ${wanted.id}, which is installed from ${before.source} and is left as it is.`,
      );
      return [];
    }
    const { skill, warnings } = ranges.hold(installed ?? wanted);
    const isSettled =
      skill === undefined || (skill.digest === before?.digest && isEverywhere(skill.id, before, destinations));
    if (isSettled) {
      if (!done.some((each) => each.skill.id === wanted.id)) warningsOf(root).push(...warnings);
      return [];
    }
    const choice = { skill, requested: before?.requested, warning: warnings[0] };
    const destinationsOf = (entry?: LockedSkill) =>
      withDestinations({ agents: entry?.agents ?? [], dirs: entry?.dirs }, destinations);
    return installJob(catalog, choice, destinationsOf, { ...options, sources: [], lockedSource: origin });
  });
  const added = (await runJobs(jobs, options)).map((outcome) =>
    outcome.status === "failed" ? outcome : { ...outcome, reason: `${needed.get(outcome.id)?.by} requires it` },
  );

  const all = [...done, ...added.flatMap((outcome) => installedBy(outcome, catalog) ?? [])];
  for (const { skill, entry } of all) locked.set(skill.id, entry);
  for (const { skill, entry, outcome } of all.filter((each) => each.outcome.status !== "unchanged")) {
    outcome.warnings.push(...sharedFileWarnings(catalog, skill, entry, locked));
  }
  return added;
}

function installedBy(
  outcome: Outcome,
  catalog: Catalog,
): { outcome: Success; entry: LockedSkill; skill: Skill } | undefined {
  if (outcome.status === "failed" || !outcome.after) return undefined;
  const skill = releaseOf(catalog, outcome.id, outcome.after);
  return skill && { outcome, entry: outcome.after, skill };
}

function releaseOf(catalog: Catalog, id: string, { digest }: LockedSkill): Skill | undefined {
  const present = catalog.get(id);
  return present && releasesOf(present).find((release) => release.digest === digest);
}

const isMetBy = (entry: LockedSkill | undefined, range: string | undefined) =>
  entry !== undefined && isInRange(entry, range);

/** Whether the installed release suits all that require it. */
function suitsAll(entry: LockedSkill, locked: Map<string, LockedSkill>, id: string) {
  const ranges = [...locked.values()].map(({ requires }) =>
    requires && Object.hasOwn(requires, id) ? requires[id] : undefined,
  );
  return ranges.every((range) => isInRange(entry, range));
}

function hasDestinations(entry: Destinations, { agents, dirs = [] }: Destinations): boolean {
  return agents.every((agent) => entry.agents.includes(agent)) && dirs.every((dir) => entry.dirs?.includes(dir));
}

/** The source of a skill in the same catalog as a locked one. */
export function originBeside(entry: LockedSkill, { scope }: Skill): LockedSource {
  const { source, ref, subfolder } = entry;
  return sourceIn(scope === entry.scope ? entry : { source, ref, subfolder, scope });
}
