// What a reference leads to in a source, and whether a skill may share that.
import { baseName, cleanPath, isWithin, joinPath, parentOf, pathBelow } from "../../base/paths.ts";
import { isMarker } from "../../model/markers.ts";
import { requiredNameOf } from "../../model/requirements.ts";
import {
  climbs,
  type DeadReference,
  PLUGIN_FOLDER,
  type Place,
  pathsMeantBy,
  type Reference,
} from "../../model/written-paths.ts";
import { isRuleFile } from "../../tree/index.ts";
import { isInFixtures } from "../discover/in-folders.ts";
import type { PublishedTree } from "../publishing/published-tree.ts";
import type { SkillRecord } from "../skill-record.ts";

/** Every path is relative to the source. */
export type PlaceInTree = Place & { published: PublishedTree };

export type DeadEnd = Pick<DeadReference, "problem" | "target" | "shared">;

/** The files at a path that may be shared. `dead` is for a link in a folder that leads to one which may not. */
export interface Listing {
  files: string[];
  dead?: DeadEnd;
}

const MODULE_ENDINGS = ["", ".js", ".mjs", ".cjs", ".ts", ".json"];

/** The file or folder that a reference shares, or why an agent could not follow it. */
export function destinationOf(reference: Reference, place: PlaceInTree): { path?: string; dead?: DeadEnd } {
  const { published, file, skillFolder, pluginRoot } = place;
  const isSibling = (name: string) => published.namesIn(joinPath(parentOf(skillFolder ?? ""), name))?.some(isMarker);
  const paths = pathsMeantBy({ ...reference, namesNearby: reference.namesNearby?.filter(isSibling) }, place);
  // JavaScript may leave out the ending of a module's name.
  const endings = reference.form === "code" ? MODULE_ENDINGS : [""];
  const exists = (path: string) => published.resolve(path) !== undefined;
  const existing = paths.flatMap((path) => endings.map((ending) => path + ending).find(exists) ?? []);
  const path = existing.find((each) => refusedPathOf(each, place) === undefined) ?? existing[0];
  if (path === undefined || isConfig(path, published)) return { dead: nothingAt(paths, place) };

  const isNamedBySkill = reference.variable === "plugin" && skillFolder !== undefined;
  if (isNamedBySkill && isIn(path, pluginRoot) && published.files.has(path)) return { path };
  if (path !== pluginRoot && refusedPathOf(path, place) !== undefined) return { dead: outside(path, place) };
  // `../..` is a step on the way to something.
  const real = published.resolve(path) ?? path;
  return isWithin(file, real) || real === pluginRoot ? {} : { path };
}

export function listingAt(path: string, around: Omit<PlaceInTree, "file">): Listing {
  const { published } = around;
  if (published.fileAt(path)) return { files: [path] };
  const real = published.resolve(path) ?? path;
  // A folder of skills is not named for the sake of every skill in it.
  const skillFolder = published.skillFolderOf(joinPath(real, "file"));
  const place = { ...around, file: path, skillFolder };
  const files = published
    .filesBelow(path)
    .filter((file) => published.skillFolderOf(joinPath(real, pathBelow(file, path))) === skillFolder)
    .filter((file) => !isConfig(file, published));
  const refused = files.find((file) => refusedPathOf(file, place) !== undefined);
  if (refused === undefined) return { files };
  return { files: files.filter((file) => refusedPathOf(file, place) === undefined), dead: outside(refused, place) };
}

/** Never share a config: it lists the private paths. */
function isConfig(path: string, published: PublishedTree): boolean {
  return isRuleFile(path) || isRuleFile(published.resolve(path) ?? path);
}

/** A link may lead anywhere, so both its target and its own path must pass. This is the first that does not. */
function refusedPathOf(path: string, place: PlaceInTree): string | undefined {
  return [place.published.resolve(path) ?? path, path].find((each) => !mayShare(each, place));
}

/** A plugin shares all its folder. At the top of a repository, it shares only its usual folders and its skills. */
export function mayShare(path: string, place: Omit<PlaceInTree, "file">): boolean {
  const { published, skillFolder, pluginRoot, sharedFolders = [] } = place;
  if (isIn(path, skillFolder, ...sharedFolders)) return true;
  if (pluginRoot === undefined || !isIn(path, pluginRoot)) return false;
  if (!published.repositoryRoots.includes(pluginRoot)) return true;
  const skill = published.skillFolderOf(joinPath(path, "file"));
  const isInSkill = skill !== undefined && !isWithin(pluginRoot, skill) && !isInFixtures(skill);
  return isInSkill || PLUGIN_FOLDER.test(`${pathBelow(path, pluginRoot)}/`);
}

function isIn(path: string, ...folders: (string | undefined)[]): boolean {
  return !climbs(path) && folders.some((folder) => folder !== undefined && isWithin(path, folder));
}

/** For a reference that could mean these paths, when none of them exists. */
export function nothingAt([target]: string[], { skillFolder, pluginRoot, sharedFolders = [] }: Place): DeadEnd {
  if (target !== undefined && isIn(target, skillFolder, pluginRoot, ...sharedFolders))
    return { problem: "missing", target };
  return { problem: pluginRoot === undefined ? "outside folder" : "outside plugin" };
}

function outside(target: string, place: PlaceInTree): DeadEnd {
  const { published, pluginRoot, sharedFolders = [] } = place;
  const refused = refusedPathOf(target, place) ?? target;
  const nearest = published.fileAt(refused) && parentOf(refused) !== (pluginRoot ?? "") ? parentOf(refused) : refused;
  // Skills that link to one another need one setting, not one for each link.
  const siblings = parentOf(published.skillFolderOf(joinPath(refused, "file")) ?? "");
  const toShare = siblings.split("/").includes("skills") ? siblings : nearest;
  const problem = isIn(refused, pluginRoot) ? "in application" : nothingAt([], place).problem;
  return {
    problem,
    target,
    shared: toShare ? [...new Set([...sharedFolders, toShare].map((each) => each.normalize()))] : undefined,
  };
}

/** Whether the skill gets the file in another way: with a skill that it requires, or after a plugin-root variable. */
export function comesAnyway(
  { problem, target }: DeadEnd,
  skill: SkillRecord,
  place: Omit<PlaceInTree, "file">,
): boolean {
  if (problem === "missing" || target === undefined) return false;
  const folder = place.published.skillFolderOf(joinPath(target, "file"));
  if (folder !== undefined && skill.release.requires?.map(requiredNameOf).includes(baseName(folder))) return true;
  return place.published.files.has(target) && isNamedByVariable(target, skill, place.pluginRoot);
}

/** Whether one of the skill's own files names this very path after a plugin-root variable. */
export function isNamedByVariable(path: string, { references = [] }: SkillRecord, pluginRoot = ""): boolean {
  const isIt = (each: Reference) => each.variable === "plugin" && joinPath(pluginRoot, cleanPath(each.path)) === path;
  return references.some((file) => file.references.some(isIt));
}
