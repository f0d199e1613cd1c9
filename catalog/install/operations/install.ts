import { homedir } from "node:os";
import type { LockedSkill } from "../../../schema/lock.ts";
import type { Skill } from "../../../schema/manifest.ts";
import { PACK_PREFIX, splitReference } from "../../../schema/names.ts";
import { totalSize } from "../../base/collections.ts";
import { didYouMean } from "../../base/did-you-mean.ts";
import { UserError } from "../../base/errors.ts";
import { detectAgents } from "../../model/agents.ts";
import type { Catalog } from "../../model/catalog.ts";
import { matchesDigest, pinOf } from "../../model/pins.ts";
import { isSameLabel } from "../../model/versions.ts";
import type { SourceSpec } from "../../sources/source.ts";
import { contentsOf } from "../disk/installed-copy.ts";
import { checkRelease } from "../fetch/check-release.ts";
import { unpublishedWarnings } from "../fetch/missing-file-warnings.ts";
import { verifiedFiles } from "../fetch/verify.ts";
import type { ChangeOptions } from "../lock/install-state.ts";
import { type Lock, readLock } from "../lock/lock-file.ts";
import {
  type LockedSource,
  lockedSourceOf,
  provenanceOf,
  queryWarnings,
  restoreWarnings,
} from "../lock/locked-source.ts";
import { type Failure, failure, type Outcome } from "../outcome.ts";
import { type Destinations, type Target, withDestinations } from "../target.ts";
import { applyRequest } from "./apply.ts";
import { ANY_RELEASE, needsOf, RequiredRanges } from "./required-ranges.ts";
import { installRequirements } from "./requirements.ts";
import { type Job, runJobs } from "./run-jobs.ts";
import { skippedFor, unavailableIn } from "./skipped.ts";

export interface InstallOptions extends ChangeOptions {
  /** What the catalog was opened from, for the lock. */
  sources: readonly SourceSpec[];
  /** Replaces `sources` when the catalog was opened from the lock. */
  lockedSource?: LockedSource;
  /** Names from the `agents` table. Detected when there are none and the target names no folder. */
  agents?: readonly string[];
}

interface Choice {
  skill: Skill;
  requested?: string;
  /** The pack that brings it, and the members that this counts as offered. */
  pack?: { name: string; skills: string[] };
  warning?: string;
}

/** Installs each `id`, `id@version` or pack, and pins it in the target's lock. */
export async function installSkills(
  catalog: Catalog,
  references: readonly string[],
  options: InstallOptions,
): Promise<Outcome[]> {
  const usual = usualAgents(options.target, readLock(options.target.lockFile));
  const choices = new Map<string, Choice>();
  const failures: Failure[] = [];
  for (const choice of references.flatMap((reference) => choose(catalog, reference))) {
    if ("error" in choice) failures.push(choice);
    else choices.set(choice.skill.id, combined(choices.get(choice.skill.id), choice));
  }
  const destinationsOf = (before?: LockedSkill) => destinationsFor(before, usual, options);
  const outcomes = await installChoices(catalog, [...choices.values()], options, (choice) =>
    installJob(catalog, choice, destinationsOf, options),
  );
  const packs = new Set([...choices.values()].map(({ pack }) => pack?.name));
  const { manifest } = catalog;
  const absent = manifest.packs.filter(({ name }) => packs.has(name)).flatMap((pack) => unavailableIn(pack, manifest));
  return [...outcomes, ...absent.map(skippedFor), ...failures];
}

/** Installs skills within the ranges that others require of them, and then the skills that they require. */
export async function installChoices(
  catalog: Catalog,
  choices: readonly Choice[],
  asked: InstallOptions,
  jobFor: (choice: Choice) => Job,
): Promise<Outcome[]> {
  const options = { ...asked, addsFolders: true };
  const { target, sources, lockedSource } = options;
  const { skills: locked } = readLock(target.lockFile);
  const ranges = new RequiredRanges(
    catalog,
    locked,
    choices.map(({ skill }) => skill),
  );
  const kept: Outcome[] = [];
  const jobs = choices.flatMap((choice) => {
    const { skill, warnings } = ranges.hold(choice.skill, choice.requested ?? ANY_RELEASE);
    if (skill) return jobFor({ ...choice, skill, warning: warnings[0] ?? choice.warning });
    const { id } = choice.skill;
    kept.push({ id, status: "kept", before: locked.get(id), after: locked.get(id), folders: [], warnings });
    return [];
  });
  const outcomes = [...(await runJobs(jobs, options)), ...kept];
  const originOf = lockedSource ? undefined : (skill: Skill) => lockedSourceOf(target, sources, skill);
  return [...outcomes, ...(await installRequirements(catalog, outcomes, { ...options, originOf }))];
}

/** A skill that is named by itself keeps its version when a pack brings it too. */
function combined(earlier: Choice | undefined, later: Choice): Choice {
  return { ...(later.pack ? (earlier ?? later) : later), pack: later.pack ?? earlier?.pack };
}

function choose(catalog: Catalog, reference: string): (Choice | Failure)[] {
  const { packs } = catalog.manifest;
  const { id: typed, version = "latest" } = splitReference(reference.toLowerCase());
  const name = typed.replace(PACK_PREFIX, "");
  const pack = packs.find((candidate) => candidate.name === name);
  const isPackOnly = typed.startsWith(PACK_PREFIX);
  if (pack && (isPackOnly || !catalog.get(name))) {
    if (version === "latest") return pack.skills.map((id) => chooseSkill(catalog, id, { pack }));
    return [failure(name, new UserError("It is a pack, which takes no version.", "Give one to each of its skills."))];
  }
  if (isPackOnly) {
    const names = packs.map((candidate) => candidate.name);
    return [failure(reference, new UserError("The catalog has no such pack.", didYouMean(name, names)))];
  }
  // Many plugins are one skill, and have its name.
  const warning = pack?.skills.some((id) => id !== name)
    ? `${name} is also a pack. This is the skill; for the pack, install ${PACK_PREFIX}${name}.`
    : undefined;
  return [chooseSkill(catalog, reference, { warning })];
}

export function chooseSkill(catalog: Catalog, reference: string, how: Omit<Choice, "skill">): Choice | Failure {
  const { id, version } = splitReference(reference);
  try {
    return { skill: catalog.resolve(reference), requested: version === "latest" ? undefined : version, ...how };
  } catch (error) {
    return failure(id, error);
  }
}

export function installJob(
  catalog: Catalog,
  choice: Choice,
  destinationsOf: (before?: LockedSkill) => Destinations,
  options: InstallOptions,
): Job {
  const { skill, requested, pack } = choice;
  const { id, version } = skill;
  const origin = options.lockedSource ?? lockedSourceOf(options.target, options.sources, skill);
  const fetch: Job["fetch"] = async () => {
    const files = await verifiedFiles(catalog, skill);
    const warnings = [
      ...checkRelease(skill, files),
      ...unpublishedWarnings(catalog, skill, files),
      ...queryWarnings(options.sources),
    ];
    const pin = {
      version,
      requested,
      ...origin,
      ...provenanceOf(catalog, skill),
      ...contentsOf(files),
      ...needsOf(catalog, skill),
    };
    return async (state) => {
      const isFormer = (former: string) => state.skills.get(former)?.source === origin.source;
      const formerId = state.skills.has(id) ? undefined : skill.formerIds?.find(isFormer);
      const before = state.skills.get(formerId ?? id);
      const kept = before && catalog.whyStale(id) ? keptAgainstCache(before, pin) : {};
      const entry = { ...before, ...pin, ...kept, pack: pack?.name ?? before?.pack, ...destinationsOf(before) };
      if (choice.warning) warnings.push(choice.warning);
      if (before && before.source !== pin.source)
        warnings.push(`${id} now comes from ${pin.source}, not ${before.source}.`);
      warnings.push(...restoreWarnings(options.target, entry));
      const outcome = await applyRequest(state, { id, formerId, entry, files, warnings });
      if (pack) state.packs.set(pack.name, [...new Set([...(state.packs.get(pack.name) ?? []), ...pack.skills])]);
      return outcome;
    };
  };
  return { id, bytes: totalSize(skill.files), fetch };
}

/** A cached copy may be older than the lock, so it moves a locked skill only to a release that was asked for by name. */
function keptAgainstCache(
  locked: LockedSkill,
  pin: Pick<LockedSkill, "digest" | "version" | "requested" | "source" | "shared">,
): Partial<LockedSkill> {
  const { version, requested, source } = pin;
  const { commit, folder, path } = locked;
  if (pinOf(pin) === pinOf(locked)) return source === locked.source ? { commit, folder, path } : {};
  if (requested && (isSameLabel(requested, version) || matchesDigest(pin, requested))) return {};
  throw new UserError(
    "It stays as it is locked, since only a cached copy of its source is at hand, and that may be older.",
    "To put the locked release in place, run skillquay install without a skill.",
  );
}

/** The agents that the lock already serves, else those that the project or the user has set up. */
export function usualAgents({ root }: Target, { skills }: Lock): string[] {
  const locked = new Set([...skills.values()].flatMap(({ agents }) => agents));
  return locked.size > 0 ? [...locked] : detectAgents([root, homedir()]);
}

export function destinationsFor(
  before: Destinations | undefined,
  usual: string[],
  { target, agents = [] }: InstallOptions,
): Destinations {
  const named = { agents: [...agents], dirs: target.dir === undefined ? [] : [target.dir] };
  if (before) return withDestinations({ agents: before.agents, dirs: before.dirs }, named);
  return named.agents.length + named.dirs.length > 0 ? named : { agents: usual };
}
