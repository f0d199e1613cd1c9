// A skill with shared files is installed inside a plugin folder that Skillquay owns, and that keeps its source's layout:
// `ops/skills/deploy` beside `ops/tools`. This decides which skills those are, and where each of their files goes.
import type { LockedSkill } from "../../../schema/lock.ts";
import type { Skill } from "../../../schema/manifest.ts";
import { isArchive, isContainedPath, nameOf, toValidName } from "../../../schema/names.ts";
import { getOrAdd, groupBy } from "../../base/collections.ts";
import { shortHash } from "../../base/digest.ts";
import { ancestorsOf, baseName, isWithin, joinPath, pathBelow } from "../../base/paths.ts";
import type { Catalog } from "../../model/catalog.ts";
import { isSkillFile } from "../../model/markers.ts";
import { directRequirementsOf, requiredNameOf, type SkillLookup } from "../../model/requirements.ts";
import { catalogKey, type Lock } from "../lock/lock-file.ts";
import { entersProtectedFolder } from "../target.ts";

/** What an agent would load or start from a plugin's folder. Skillquay installs only skills. */
const PLUGIN_PART =
  /^((commands|agents|output-styles)\/.*\.md|(workflows|monitors|themes)\/.*\.(m?js|json)|(hooks\/)?hooks\.json|\.?(mcp|lsp|app|plugin|settings)\.json|\.[^/]*-plugin(\/.*)?)[. ]*$/i;

export type Placed = Pick<LockedSkill, "installPath" | "shared">;

/** `ops/skills/deploy` is the skill's folder `skills/deploy` in the plugin folder `ops`. */
export function splitInstallPath(installPath: string): { name: string; folder: string } {
  const [name = "", ...rest] = installPath.split("/");
  return { name, folder: rest.join("/") };
}

/** The shared files that are installed: for each path from the skill's folder, its path in the plugin folder. */
export function installedSharedOf({ installPath, shared }: Placed): ReadonlyMap<string, string> {
  if (installPath === undefined || !shared) return new Map();
  const { folder } = splitInstallPath(installPath);
  return getOrAdd(
    getOrAdd(placements, shared, () => new Map()),
    folder,
    () => {
      const above = [folder, ...ancestorsOf(folder)];
      const placed = new Map<string, string>();
      for (const from of Object.keys(shared)) {
        const climb = /^(\.\.\/)*/.exec(from)?.[0] ?? "";
        const start = above[climb.length / "../".length];
        const path = joinPath(start ?? "..", from.slice(climb.length)).normalize();
        if (isInert(path)) placed.set(from, path);
      }
      return placed;
    },
  );
}

/** A skill can have hundreds of shared files, and several steps ask where they go. */
const placements = new WeakMap<object, Map<string, Map<string, string>>>();

/** An agent would take another skill's SKILL.md for that skill, so it comes only with all of that skill. */
const isInert = (path: string) =>
  isContainedPath(path) && !entersProtectedFolder(path) && !PLUGIN_PART.test(path) && !isSkillFile(baseName(path));

/** Whether one of a skill's own files would be more than that in a plugin folder, as when the skill is called `hooks`. */
export const hasPluginPart = (folder: string, paths: string[]) =>
  paths.some((path) => PLUGIN_PART.test(joinPath(folder, path)));

const layouts = new WeakMap<Catalog, CatalogLayout>();

export const layoutFor = (catalog: Catalog) => getOrAdd(layouts, catalog, () => new CatalogLayout(catalog));

const keyOf = (scope: string | undefined, path: string | undefined) => `${scope}:${path}`;

class CatalogLayout implements SkillLookup {
  readonly #catalog: Catalog;
  readonly #byEntry: Map<string, Skill[]>;
  readonly #names: Set<string>;
  readonly #withLinks = new WeakMap<Skill, Skill>();
  readonly #found = new Map<string, Skill | undefined>();
  /** The ids of the skills that others reach by a path, and that so lie beside them. */
  readonly #reached = new Set<string>();
  /** The plugins that a path leads into or out of. Their folder starts at the top of the source. */
  readonly #crossed = new Set<string>();

  constructor(catalog: Catalog) {
    const { skills } = catalog;
    this.#catalog = catalog;
    this.#byEntry = groupBy(skills, ({ path, entry }) => joinPath(path, entry));
    this.#names = new Set(skills.map(({ id }) => nameOf(id)));
    for (const skill of skills.filter(({ shared }) => shared?.length)) {
      const linked = this.#linkedFrom(skill);
      for (const { id } of [skill, ...linked]) this.#reached.add(id);
      if (!leavesItsPlugin(skill) && linked.every(({ plugin }) => plugin?.path === skill.plugin?.path)) continue;
      for (const { scope, plugin } of [skill, ...linked]) this.#crossed.add(keyOf(scope, plugin?.path));
    }
    // Outside a plugin, `../base/` may lead into a required skill with no file being shared.
    const loose = this.#reached.size > 0 ? skills.filter(({ plugin }) => !plugin) : [];
    const pairs = loose.flatMap((by) =>
      directRequirementsOf(catalog, by).flatMap(({ skill }) =>
        skill && !skill.plugin && skill.scope === by.scope
          ? [[by.id, skill.id] as const, [skill.id, by.id] as const]
          : [],
      ),
    );
    const neighbours = groupBy(pairs, ([id]) => id);
    for (const id of this.#reached) for (const [, other] of neighbours.get(id) ?? []) this.#reached.add(other);
  }

  /** Below the folder of skills. Undefined for a skill that needs no plugin folder, or that cannot lie in one. */
  installPathOf(skill: Skill, requested?: string): string | undefined {
    const { id, scope, path, plugin, shared } = skill;
    if ((!shared?.length && !this.#reached.has(id)) || !isContainedPath(path) || isArchive(path)) return undefined;
    const isCrossed = leavesItsPlugin(skill) || this.#crossed.has(keyOf(scope, plugin?.path));
    const top = plugin && plugin.path !== path && !isCrossed ? plugin.path : "";
    const folder = pathBelow(path, top);
    if (
      hasPluginPart(
        folder,
        skill.files.map((file) => file.path),
      ) ||
      entersProtectedFolder(folder)
    )
      return undefined;

    const { plugins, title } = this.#catalog.manifest;
    const named = plugins?.find((each) => each.scope === scope && each.path === top)?.id;
    const name = toValidName(named ?? scope ?? title ?? "") || "shared";
    // The others in the folder move on, and would change its shared files beneath it.
    const isHeld = requested?.startsWith("sha256:") || this.#catalog.get(id)?.digest !== skill.digest;
    const whole = isHeld && shared?.length ? `${name}-${nameOf(id)}` : name;
    return `${whole}${this.#names.has(whole) ? "-plugin" : ""}/${folder}`;
  }

  /** A skill that also requires each skill whose SKILL.md it links to. `find` and `resolve` give such skills. */
  withLinks(skill: Skill): Skill {
    return getOrAdd(this.#withLinks, skill, () => {
      const { requires = [] } = skill;
      const named = new Set(requires.map(requiredNameOf));
      const linked = this.#linkedFrom(skill).flatMap(({ id, scope = "" }) =>
        named.has(nameOf(id)) ? [] : pathBelow(id, scope),
      );
      return linked.length > 0 ? { ...skill, requires: [...requires, ...linked] } : skill;
    });
  }

  find(name: string): Skill | undefined {
    return getOrAdd(this.#found, name, () => {
      const skill = this.#catalog.find(name);
      return skill && this.withLinks(skill);
    });
  }

  resolve(reference: string): Skill {
    return this.withLinks(this.#catalog.resolve(reference));
  }

  #linkedFrom({ scope, shared = [] }: Skill): Skill[] {
    return shared
      .filter(({ path }) => this.#byEntry.has(path))
      .flatMap(({ path }) => this.#byEntry.get(path) ?? [])
      .filter((skill) => skill.scope === scope);
  }
}

const leavesItsPlugin = ({ plugin, shared = [] }: Skill) =>
  shared.some(({ path }) => !isWithin(path, plugin?.path ?? ""));

/** The entry, in a plugin folder of another name if a skill or a plugin of another source has that one. */
export function inFreeFolder(skills: Lock["skills"], id: string, entry: LockedSkill): LockedSkill {
  if (entry.installPath === undefined) return entry;
  const { name, folder } = splitInstallPath(entry.installPath);
  const sourceOf = (each: LockedSkill) => catalogKey(each) + (each.scope ?? "");
  const isTaken = [...skills].some(
    ([other, each]) =>
      other !== id &&
      (each.installPath
        ? each.installPath.startsWith(`${name}/`) && sourceOf(each) !== sourceOf(entry)
        : nameOf(other) === name),
  );
  return isTaken ? { ...entry, installPath: `${name}-${shortHash(sourceOf(entry)).slice(0, 6)}/${folder}` } : entry;
}

/** The digest of each file that an entry puts in its plugin folder, by its path there. */
export function placedFilesOf(entry: LockedSkill): Map<string, string> {
  const { folder } = splitInstallPath(entry.installPath ?? "");
  const placed = new Map<string, string>();
  for (const [from, path] of installedSharedOf(entry)) placed.set(path, entry.shared?.[from] ?? "");
  for (const [path, digest] of Object.entries(entry.files)) placed.set(joinPath(folder, path).normalize(), digest);
  return placed;
}
