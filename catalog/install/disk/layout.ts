// A skill with shared files is installed inside a plugin folder that Skillquay owns, and that keeps its source's layout:
// `ops/skills/deploy` beside `ops/tools`. This decides which skills those are, and where each of their files goes.
import { posix } from "node:path";
import type { LockedSkill } from "../../../schema/lock.ts";
import type { Skill } from "../../../schema/manifest.ts";
import { isArchive, isContainedPath, nameOf, toValidName } from "../../../schema/names.ts";
import { groupBy } from "../../base/collections.ts";
import { shortHash } from "../../base/digest.ts";
import { baseName, isWithin, joinPath, pathBelow } from "../../base/paths.ts";
import type { Catalog } from "../../model/catalog.ts";
import { isSkillFile } from "../../model/markers.ts";
import { directRequirementsOf, requiredNameOf, type SkillLookup } from "../../model/requirements.ts";
import { catalogKey, type Lock } from "../lock/lock-file.ts";
import { entersProtectedFolder } from "../target.ts";

/** What an agent would load or start from a plugin's folder. Skillquay installs only skills. */
const PLUGIN_PART =
  /^((commands|agents|output-styles)\/.*\.md|(workflows|monitors|themes)\/.*\.(m?js|json)|(hooks\/)?hooks\.json|\.?(mcp|lsp|app|plugin|settings)\.json|\.[^/]*-plugin(\/.*)?)[. ]*$/i;

type Placed = Pick<LockedSkill, "installPath" | "shared">;

/** `ops/skills/deploy` is the skill's folder `skills/deploy` in the plugin folder `ops`. */
export function splitInstallPath(installPath: string): { name: string; folder: string } {
  const [name = "", ...rest] = installPath.split("/");
  return { name, folder: rest.join("/") };
}

/** The shared files that are installed: for each path from the skill's folder, its path in the plugin folder. */
export function installedSharedOf({ installPath, shared = {} }: Placed): Map<string, string> {
  if (installPath === undefined) return new Map();
  const { folder } = splitInstallPath(installPath);
  const placed = Object.keys(shared).map((path) => [path, posix.join(folder, path)] as const);
  // An agent would take another skill's SKILL.md for that skill, so it comes only with all of that skill.
  const isInert = (path: string) => !PLUGIN_PART.test(path) && !isSkillFile(baseName(path));
  return new Map(placed.filter(([, path]) => isContainedPath(path) && !entersProtectedFolder(path) && isInert(path)));
}

/** Whether one of a skill's own files would be more than that in a plugin folder, as when the skill is called `hooks`. */
export const holdsPluginPart = (folder: string, paths: string[]) =>
  paths.some((path) => PLUGIN_PART.test(joinPath(folder, path)));

const layouts = new WeakMap<Catalog, CatalogLayout>();

export function layoutFor(catalog: Catalog): CatalogLayout {
  const layout = layouts.get(catalog) ?? new CatalogLayout(catalog);
  layouts.set(catalog, layout);
  return layout;
}

const keyOf = (scope: string | undefined, path: string | undefined) => `${scope}:${path}`;

class CatalogLayout implements SkillLookup {
  readonly #catalog: Catalog;
  readonly #byEntry: Map<string, Skill>;
  readonly #names: Set<string>;
  /** The ids of the skills that others reach by a path, and that so lie beside them. */
  readonly #reached = new Set<string>();
  /** The plugins that a path leads into or out of. Their folder starts at the top of the source. */
  readonly #crossed = new Set<string>();

  constructor(catalog: Catalog) {
    const { skills } = catalog;
    this.#catalog = catalog;
    this.#byEntry = new Map(skills.map((skill) => [keyOf(skill.scope, joinPath(skill.path, skill.entry)), skill]));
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
      holdsPluginPart(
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
    const { requires = [] } = skill;
    const named = new Set(requires.map(requiredNameOf));
    const linked = this.#linkedFrom(skill).flatMap(({ id, scope = "" }) =>
      named.has(nameOf(id)) ? [] : pathBelow(id, scope),
    );
    return linked.length > 0 ? { ...skill, requires: [...requires, ...linked] } : skill;
  }

  find(name: string): Skill | undefined {
    const skill = this.#catalog.find(name);
    return skill && this.withLinks(skill);
  }

  resolve(reference: string): Skill {
    return this.withLinks(this.#catalog.resolve(reference));
  }

  #linkedFrom({ scope, shared = [] }: Skill): Skill[] {
    return shared.flatMap(({ path }) => this.#byEntry.get(keyOf(scope, path)) ?? []);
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
  const shared = [...installedSharedOf(entry)].map(([from, path]) => [path, entry.shared?.[from] ?? ""] as const);
  return new Map([
    ...shared,
    ...Object.entries(entry.files).map(([path, digest]) => [joinPath(folder, path), digest] as const),
  ]);
}
