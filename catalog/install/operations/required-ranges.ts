import type { LockedSkill } from "../../../schema/lock.ts";
import type { Skill } from "../../../schema/manifest.ts";
import type { Catalog } from "../../model/catalog.ts";
import { sharedDigestsOf } from "../../model/pins.ts";
import { directRequirementsOf, releasesOf } from "../../model/requirements.ts";
import { isInRange } from "../../model/versions.ts";
import type { Lock } from "../lock/lock-file.ts";

/** What the lock keeps of a skill's needs, so that later runs know them even when its release has left the catalog. */
export function needsOf(catalog: Catalog, skill: Skill): Pick<LockedSkill, "plugin" | "requires" | "shared"> {
  const requires = directRequirementsOf(catalog, skill).flatMap(({ id, range }) =>
    id ? [[id, range ?? ANY_RELEASE]] : [],
  );
  const shared = sharedDigestsOf(skill);
  const recordOf = (pairs: string[][]) => (pairs.length > 0 ? Object.fromEntries(pairs.sort()) : undefined);
  return { plugin: skill.plugin?.name, requires: recordOf(requires), shared: recordOf(shared) };
}

/** Not `*`, which leaves out a release with no version. */
export const ANY_RELEASE = "latest";

interface Held {
  /** Undefined when only the release that is installed fits, and the catalog no longer has it. */
  skill?: Skill;
  warnings: string[];
}

/** Keeps each skill within the ranges that the other installed skills require of it. */
export class RequiredRanges {
  readonly #catalog: Catalog;
  readonly #locked: Lock["skills"];
  readonly #wanted: Map<string, Skill>;
  readonly #requirers: string[];
  readonly #held = new Map<string, Held>();

  /** `wanted` are the releases that this run would install if nothing held them back. */
  constructor(catalog: Catalog, locked: Lock["skills"], wanted: readonly Skill[]) {
    this.#catalog = catalog;
    this.#locked = locked;
    this.#wanted = new Map(wanted.map((skill) => [skill.id, skill]));
    const ids = [...locked].flatMap(([id, { requires }]) => (requires ? (catalog.find(id)?.id ?? id) : []));
    this.#requirers = [...new Set([...ids, ...wanted.flatMap(({ id, requires }) => (requires ? id : []))])];
  }

  hold(wanted: Skill, requested = this.#locked.get(wanted.id)?.requested): Held {
    const known = this.#held.get(wanted.id);
    if (known) return known;
    // In a cycle, the others see this release until it is settled.
    this.#held.set(wanted.id, { skill: wanted, warnings: [] });
    const held = this.#choose(wanted, requested);
    this.#held.set(wanted.id, held);
    return held;
  }

  #choose(wanted: Skill, requested: string | undefined): Held {
    const demands = this.#requirers.flatMap((by) => (by === wanted.id ? [] : this.#demandsOf(by, wanted.id)));
    const missed = demands.filter(({ range }) => !isInRange(wanted, range));
    if (missed.length === 0) return { skill: wanted, warnings: [] };
    const fits = (release: Pick<Skill, "version" | "digest">) =>
      [requested, ...demands.map(({ range }) => range)].every((range) => isInRange(release, range));
    const why = missed.map(({ by, range }) => `${by} requires ${wanted.id}@${range}`).join(", and ");
    const skill = releasesOf(this.#catalog.resolve(wanted.id)).find(fits);
    const installed = this.#locked.get(wanted.id);
    const kept = skill ?? (installed && fits(installed) ? installed : undefined);
    if (kept) return { skill, warnings: [`${wanted.id} is held at ${kept.version}, since ${why}.`] };
    return { skill: wanted, warnings: [`${why}, but gets ${wanted.version ?? "a release with no version"}.`] };
  }

  /** What one skill will require of another once this run is over. */
  #demandsOf(by: string, id: string): { by: string; range: string }[] {
    const entry = [by, ...(this.#catalog.get(by)?.formerIds ?? [])].map((each) => this.#locked.get(each)).find(Boolean);
    const rangesIn = (requires: LockedSkill["requires"]) =>
      Object.entries(requires ?? {})
        .filter(([required]) => required === id || this.#catalog.get(id)?.formerIds?.includes(required))
        .map(([, range]) => ({ by, range }));
    const rangesOf = (skill: Skill) => rangesIn(needsOf(this.#catalog, { ...skill, shared: undefined }).requires);
    const [wanted, asLocked] = [this.#wanted.get(by), rangesIn(entry?.requires)];
    if (!wanted || asLocked.length + rangesOf(wanted).length === 0) return asLocked;
    const { skill } = this.hold(wanted);
    return skill ? rangesOf(skill) : asLocked;
  }
}
