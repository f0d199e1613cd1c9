import { homedir } from "node:os";
import type { Pack, Skill } from "../../../schema/manifest.ts";
import { PACK_PREFIX, splitReference } from "../../../schema/names.ts";
import { groupBy } from "../../base/collections.ts";
import { didYouMean } from "../../base/did-you-mean.ts";
import { ContentError, describeError, UserError } from "../../base/errors.ts";
import { detectAgents } from "../../model/agents.ts";
import type { Catalog } from "../../model/catalog.ts";
import type { SourceSpec } from "../../sources/source.ts";
import type { SourceOpener } from "../fetch/source-opener.ts";
import { type ChangeOptions, withInstallState } from "../lock/install-state.ts";
import { catalogKey, type Lock, readLock } from "../lock/lock-file.ts";
import { type LockedSource, lockedSourceOf, queryWarnings, sourceIn } from "../lock/locked-source.ts";
import { lockedAs, requestIn } from "../lock/select.ts";
import { type Failure, failure, type Outcome } from "../outcome.ts";
import { type Destinations, withDestinations } from "../target.ts";
import { type Choice, installJob, runJobs } from "./jobs.ts";
import { offeredBy, skip, skippedIn, withFreeNames } from "./new-skills.ts";
import { installRequirements, type Resolved, withinRanges } from "./requirements.ts";

export interface InstallOptions extends ChangeOptions {
  /** What the catalog was opened from, for the lock. */
  sources: readonly SourceSpec[];
  /** Replaces `sources` when the catalog was opened from the lock. */
  lockedSource?: LockedSource;
  /** Names from the `agents` table. Detected when there are none and the target names no folder. */
  agents?: readonly string[];
}

/**
 * Opens the sources, and installs the references or else all that they have. When the operator named no source, a locked
 * skill keeps its own, and "all" means the catalogs that the lock follows.
 */
export async function installFrom(opener: SourceOpener, wanted: readonly string[] | "all", options: InstallOptions) {
  const { skills, catalogs } = readLock(options.target.lockFile);
  const isNamed = opener.named.length > 0;
  const asLocked = (entry?: LockedSource) =>
    entry && !isNamed ? sourceIn({ ...entry, ref: options.sources[0]?.ref ?? entry.ref }) : undefined;
  const sourceOf = (reference: string) => asLocked([...lockedAs(skills, reference).values()][0]);
  const followed = isNamed || catalogs.size === 0 ? [undefined] : [...catalogs.values()].map(asLocked);
  const groups =
    wanted === "all"
      ? followed.map((lockedSource) => ({ lockedSource, references: undefined }))
      : [...groupBy(wanted, (reference) => JSON.stringify(sourceOf(reference))).values()].map((references) => ({
          lockedSource: sourceOf(references[0]),
          references,
        }));

  const outcomes: Outcome[] = [];
  for (const { lockedSource, references } of groups) {
    const explained = (error: unknown) =>
      lockedSource || isNamed || !(error instanceof UserError)
        ? error
        : new UserError(describeError(error), "The current folder was read; name another source with --from.");
    const results = await openAndInstall(opener, references, { ...options, lockedSource }).catch((error: unknown) => {
      if (references ? groups.length === 1 : !lockedSource) throw explained(error);
      return (references ?? [lockedSource?.source ?? ""]).map((name) => failure(name, error));
    });
    outcomes.push(
      ...results.map((each) => ("error" in each && references ? failure(each.id, explained(each.error)) : each)),
    );
  }
  return outcomes;
}

/** If a deploy changes the source meanwhile, every reference is resolved again, since its meaning may have changed. */
function openAndInstall(opener: SourceOpener, references: string[] | undefined, options: InstallOptions) {
  const { sources, lockedSource } = options;
  let first: Outcome[] | undefined;
  const firstSuccess = (id: string) => first?.find((outcome) => outcome.id === id && outcome.status !== "failed");
  async function install(): Promise<Outcome[]> {
    const catalog = await (lockedSource ? opener.openLocked(lockedSource) : opener.openOwn(sources));
    const outcomes = await (references ? installSkills(catalog, references, options) : installAll(catalog, options));
    if (first) return outcomes.map((again) => (again.status === "unchanged" && firstSuccess(again.id)) || again);
    first = outcomes;
    for (const outcome of outcomes)
      if ("error" in outcome && outcome.error instanceof ContentError) throw outcome.error;
    return outcomes;
  }
  return opener.retrying(install).catch((error: unknown) => first ?? Promise.reject(error));
}

type Wanted = Omit<Choice, "origin" | "destinations">;

/** Installs each `id`, `id@version` or pack, and pins it in the target's lock. */
export async function installSkills(catalog: Catalog, references: readonly string[], options: InstallOptions) {
  const defaults = defaultDestinations(readLock(options.target.lockFile), options);
  const choices = new Map<string, Wanted>();
  const left: Outcome[] = [];
  for (const choice of references.flatMap((reference) => choose(catalog, reference))) {
    if ("status" in choice) left.push(choice);
    else choices.set(choice.skill.id, { ...combined(choices.get(choice.skill.id), choice), defaults });
  }
  const packs = new Set([...choices.values()].flatMap(({ pack }) => pack?.name ?? []));
  const skipped = [...packs].flatMap((pack) => skippedIn(catalog, { pack }));
  return [...(await installChoices(catalog, [...choices.values()], options)), ...skipped, ...left];
}

/** Installs every skill, and has the lock follow the catalog. A skill that is held within a range stays within it. */
async function installAll(catalog: Catalog, options: InstallOptions): Promise<Outcome[]> {
  const { lockedSource } = options;
  const lock = readLock(options.target.lockFile);
  const usual = defaultDestinations(lock, options);
  const offered = offeredBy(catalog, { ...lockedSource });
  const { free, skipped } = withFreeNames(catalog, offered, lock, (skill) => originOf(skill, options));
  const choices = free.map((skill) => {
    const entry = lock.skills.get(skill.id);
    const how = {
      requested: entry?.requested,
      defaults: lock.catalogs.get(catalogKey(originOf(skill, options))) ?? usual,
    };
    return entry?.requested ? chooseSkill(catalog, `${skill.id}@${requestIn(entry)}`, how) : { skill, ...how };
  });
  const outcomes = await installChoices(
    catalog,
    choices.filter((choice) => "skill" in choice),
    options,
  );

  await withInstallState(options, async ({ catalogs }) => {
    for (const scope of new Set([lockedSource?.scope, ...offered.map((skill) => skill.scope)])) {
      const origin = originOf({ scope }, options);
      const { agents, connected, dirs } = withDestinations(catalogs.get(catalogKey(origin)) ?? usual, namedIn(options));
      catalogs.set(catalogKey(origin), {
        ...origin,
        scope: origin.scopeSource && scope?.split("/")[0],
        agents,
        connected,
        dirs,
      });
    }
  });
  const failures = choices.filter((choice) => "error" in choice);
  return [...outcomes, ...skipped, ...skippedIn(catalog, { ...lockedSource }), ...failures];
}

/** Installs skills within the ranges that others require of them, and then the skills that they require. */
async function installChoices(catalog: Catalog, choices: Wanted[], asked: InstallOptions): Promise<Outcome[]> {
  const options = { ...asked, addsFolders: true };
  const { skills: locked } = readLock(options.target.lockFile);
  const resolved = withinRanges(catalog, locked, choices);
  const kept: Outcome[] = [];
  const jobs = choices.flatMap((choice) => {
    const { id } = choice.skill;
    const { skill, warnings } = resolved.get(id) as Resolved;
    if (!skill) {
      kept.push({ id, status: "kept", before: locked.get(id), after: locked.get(id), folders: [], warnings });
      return [];
    }
    warnings.push(...queryWarnings(options.sources), ...(choice.warnings ?? []));
    // A connected copy that the user installs by name becomes theirs.
    const named = namedIn(options);
    const agents = named.agents.length + (named.dirs?.length ?? 0) > 0 ? named.agents : locked.get(id)?.connected;
    const where = { origin: originOf(skill, options), destinations: { ...named, agents: agents ?? [] } };
    return installJob(catalog, { ...choice, ...where, skill, warnings });
  });
  const outcomes = [...(await runJobs(jobs, options)), ...kept];
  const named = options.lockedSource ? undefined : (skill: Skill) => originOf(skill, options);
  return [...outcomes, ...(await installRequirements(catalog, outcomes, options, named))];
}

/** A skill that is named by itself keeps its version when a pack brings it too. */
function combined(earlier: Wanted | undefined, later: Wanted): Wanted {
  return { ...(later.pack ? (earlier ?? later) : later), pack: later.pack ?? earlier?.pack };
}

function choose(catalog: Catalog, reference: string): (Wanted | Outcome)[] {
  const { packs } = catalog.manifest;
  const { id: typed, version = "latest" } = splitReference(reference.toLowerCase());
  const name = typed.replace(PACK_PREFIX, "");
  const pack = packs.find((candidate) => candidate.name === name);
  const isPackOnly = typed.startsWith(PACK_PREFIX);
  if (pack && (isPackOnly || !catalog.get(name))) {
    if (version === "latest") return chooseMembers(catalog, pack);
    return [failure(name, new UserError("It is a pack, which takes no version.", "Give one to each of its skills."))];
  }
  if (isPackOnly) {
    const names = packs.map((candidate) => candidate.name);
    return [failure(reference, new UserError("The catalog has no such pack.", didYouMean(name, names)))];
  }
  // Many plugins are one skill, and have its name.
  const warning = `${name} is also a pack. This is the skill; for the pack, install ${PACK_PREFIX}${name}.`;
  return [chooseSkill(catalog, reference, { warnings: pack?.skills.some((id) => id !== name) ? [warning] : [] })];
}

/** A member that the catalog does not publish is skipped, and `update` installs it once it is published. */
function chooseMembers(catalog: Catalog, { name, skills }: Pack): (Wanted | Outcome)[] {
  const members = skills.map((id) => chooseSkill(catalog, id, {}));
  const pack = { name, skills: members.flatMap((member) => ("skill" in member ? member.skill.id : [])) };
  return members.map((member) => {
    if ("skill" in member) return { ...member, pack };
    // A source that is down may well have it.
    const isFailure = pack.skills.length === 0 || catalog.whyStale(member.id);
    return isFailure ? member : skip(member.id, describeError(member.error));
  });
}

function chooseSkill(catalog: Catalog, reference: string, how: Omit<Wanted, "skill">): Wanted | Failure {
  const { id, version } = splitReference(reference);
  try {
    return { skill: catalog.resolve(reference), requested: version === "latest" ? undefined : version, ...how };
  } catch (error) {
    return failure(id, error);
  }
}

function originOf({ scope }: Pick<Skill, "scope">, { target, sources, lockedSource }: InstallOptions): LockedSource {
  return lockedSource ? { ...lockedSource, scope } : lockedSourceOf(target, sources, { scope });
}

function namedIn({ target, agents = [] }: InstallOptions): Destinations {
  return { agents: [...agents], dirs: target.dir === undefined ? [] : [target.dir] };
}

/** Where none is named: the agents that the lock already serves, else those that the project or the user has set up. */
function defaultDestinations({ skills }: Lock, { target, agents = [] }: InstallOptions): Destinations {
  if (agents.length > 0 || target.dir !== undefined) return { agents: [] };
  const locked = new Set([...skills.values()].flatMap((entry) => entry.agents));
  return { agents: locked.size > 0 ? [...locked] : detectAgents([target.root, homedir()]) };
}
