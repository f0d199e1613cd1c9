// What a reference leads to in a source, and whether that may travel with a skill.
import { posix } from "node:path";
import { cleanPath, isWithin, joinPath, parentOf, pathBelow } from "../../base/paths.ts";
import { isMarker } from "../../model/markers.ts";
import { isRuleFile } from "../../tree/rule-files.ts";
import { isInFixtures } from "../discover/in-folders.ts";
import type { PublishedTree } from "../publishing/published-tree.ts";
import { climbs, type Reference } from "./references.ts";

/** Where a reference is written. Every path is relative to the source. */
export interface Surroundings {
  published: PublishedTree;
  file: string;
  /** The folder of the skill that has the file, if one does. */
  skillFolder?: string;
  pluginRoot?: string;
  /** Whether that is the top of a repository, which is often an application too. */
  isRootPlugin?: boolean;
  sharedFolders: readonly string[];
}

export type Destination =
  /** In the plugin, a shared folder or the skill itself. A folder gives all its files. */
  | { status: "found"; files: string[] }
  /** It would be there, but the source publishes nothing at that path. */
  | { status: "missing"; path: string }
  /** Anywhere else. `path` is set if the source has something there, and `shared` to the setting that would publish it. */
  | { status: "outside"; path?: string; shared?: string[] };

/**
 * A bare `src/index.ts` means a file of the user's project, even if the plugin has one too. Only in folders like these
 * is a bare path taken for the plugin's. They are also all that a plugin at the top of a repository shares.
 */
const PLUGIN_FOLDER = /^(scripts|references?|assets|resources|templates|tools|_?shared|skills|agents|commands|hooks)\//;
const MODULE_ENDINGS = [".js", ".mjs", ".cjs", ".ts", ".json"];

/** More than one only for a folder, when a link in it leads to a file that is not shared. */
export function locate(reference: Reference, around: Surroundings): Destination[] {
  const { published, skillFolder, pluginRoot, sharedFolders } = around;
  const isIn = (path: string, ...folders: (string | undefined)[]) =>
    !climbs(path) && folders.some((folder) => folder !== undefined && isWithin(path, folder));
  const isAllowed = (path: string) => isIn(path, skillFolder, ...sharedFolders) || isSharedByPlugin(path, around);
  // A link may lead anywhere, so both its own path and its target must pass.
  const whatIsRefused = (path: string) => [published.resolve(path) ?? path, path].find((each) => !isAllowed(each));
  const outside = (path: string): Destination => {
    const refused = whatIsRefused(path) ?? path;
    const folder = published.fileAt(refused) && parentOf(refused) !== (pluginRoot ?? "") ? parentOf(refused) : refused;
    return { status: "outside", path, shared: folder ? [...sharedFolders, folder] : undefined };
  };

  const paths = pathsMeantBy(reference, around);
  const existing = paths.flatMap((path) => withEnding(path, reference, published) ?? []);
  // Never share a config: it lists the private paths.
  if (existing[0] !== undefined && isRuleFile(existing[0])) return [{ status: "missing", path: existing[0] }];
  const isNamedFile = (path: string) =>
    reference.variable === "plugin" && skillFolder !== undefined && isIn(path, pluginRoot) && published.files.has(path);
  if (existing.some(isNamedFile)) return [{ status: "found", files: existing }];

  const found = existing.find((path) => path === pluginRoot || whatIsRefused(path) === undefined);
  if (found !== undefined) {
    const files = filesAt(found, around).filter(
      (file) => !isRuleFile(published.resolve(file) ?? file) && !isRuleFile(file),
    );
    const refused = files.filter((file) => whatIsRefused(file) !== undefined);
    const shared = refused.length > 0 ? files.filter((file) => whatIsRefused(file) === undefined) : files;
    return [{ status: "found", files: shared }, ...refused.slice(0, 1).map(outside)];
  }
  if (existing[0] !== undefined) return [outside(existing[0])];
  const [first] = paths;
  const isInside = first !== undefined && isIn(first, skillFolder, pluginRoot, ...sharedFolders);
  return [isInside ? { status: "missing", path: first } : { status: "outside" }];
}

/** A plugin shares all its folder. At the top of a repository, it shares only its usual folders and its skills. */
export function isSharedByPlugin(
  path: string,
  { published, pluginRoot, isRootPlugin }: Pick<Surroundings, "published" | "pluginRoot" | "isRootPlugin">,
): boolean {
  if (pluginRoot === undefined || climbs(path) || !isWithin(path, pluginRoot)) return false;
  if (!isRootPlugin || PLUGIN_FOLDER.test(`${pathBelow(path, pluginRoot)}/`)) return true;
  const skill = published.skillFolderOf(joinPath(path, "file"));
  return skill !== undefined && !isWithin(pluginRoot, skill) && !isInFixtures(skill);
}

/** The likeliest first. */
function pathsMeantBy({ path, variable, namesNearby = [] }: Reference, around: Surroundings): string[] {
  const { file, skillFolder, pluginRoot, sharedFolders } = around;
  const from = (folder?: string) => (folder === undefined ? [] : [cleanPath(posix.join(folder, path))]);
  if (path.includes("\\") && !climbs(cleanPath(path))) return [posix.join(parentOf(file), path)];
  if (variable === "plugin") return from(pluginRoot);
  if (variable === "script") return from(parentOf(file));
  if (variable === "skill") return [...from(skillFolder), ...from(parentOf(file))];
  const near = [...new Set([parentOf(file), skillFolder])].flatMap(from);
  if (path.startsWith(".")) return near;
  return [
    ...near,
    ...(PLUGIN_FOLDER.test(path) ? from(pluginRoot) : []),
    ...(skillFolder ? namesNearby.map((name) => joinPath(parentOf(skillFolder), name)) : [])
      .filter((sibling) => around.published.namesIn(sibling)?.some(isMarker))
      .flatMap(from),
    ...(sharedFolders.length > 0 ? from("") : []).filter((whole) =>
      sharedFolders.some((folder) => isWithin(whole, folder)),
    ),
  ];
}

/** The path if something is there. JavaScript may leave out the ending of a module's name. */
function withEnding(path: string, { form }: Reference, published: PublishedTree): string | undefined {
  const endings = form === "code" ? ["", ...MODULE_ENDINGS] : [""];
  return endings.map((ending) => path + ending).find((whole) => published.resolve(whole) !== undefined);
}

function filesAt(path: string, { published, file, pluginRoot }: Surroundings): string[] {
  if (published.fileAt(path)) return [path];
  const real = published.resolve(path) ?? path;
  // `../..` is a step on the way to something.
  if (isWithin(file, real) || real === pluginRoot) return [];
  // A folder of skills is not named for the sake of every skill in it.
  const owner = published.skillFolderOf(joinPath(real, "file"));
  return published
    .filesBelow(path)
    .filter((below) => published.skillFolderOf(joinPath(real, pathBelow(below, path))) === owner);
}
