// What a reference leads to in a source, and whether that may travel with a skill.
import { posix } from "node:path";
import { cleanPath, isWithin, joinPath, parentOf, pathBelow } from "../../base/paths.ts";
import { isMarker } from "../../model/markers.ts";
import { isRuleFile } from "../../tree/rule-files.ts";
import type { PublishedTree } from "../publishing/published-tree.ts";
import { climbs, type Reference } from "./references.ts";

/** Where a reference is written. Every path is relative to the source. */
export interface Surroundings {
  published: PublishedTree;
  file: string;
  /** The folder of the skill that has the file, if one does. */
  skillFolder?: string;
  pluginRoot?: string;
  sharedFolders: readonly string[];
}

export type Destination =
  /** In the plugin, a shared folder or the skill itself. A folder gives all its files. */
  | { status: "found"; files: string[] }
  /** It would be there, but the source publishes nothing at that path. */
  | { status: "missing"; path: string }
  /** Anywhere else. `path` is set if the source has something there. */
  | { status: "outside"; path?: string };

/**
 * A bare `src/index.ts` means a file of the user's project, even if the plugin has one too. Only in folders like these
 * is a bare path taken for the plugin's.
 */
const PLUGIN_FOLDER = /^(scripts|references?|assets|resources|templates|tools|_?shared|skills|agents|commands|hooks)\//;
const MODULE_ENDINGS = [".js", ".mjs", ".cjs", ".ts", ".json"];

export function locate(reference: Reference, around: Surroundings): Destination {
  const { published, skillFolder, pluginRoot, sharedFolders } = around;
  const roots = [skillFolder ?? [], pluginRoot ?? [], sharedFolders].flat();
  const isAllowed = (path?: string) =>
    path !== undefined && !climbs(path) && roots.some((root) => isWithin(path, root));
  // A link in the plugin may lead out of it.
  const mayTravel = (path: string) => isAllowed(path) && isAllowed(published.resolve(path));

  const paths = pathsMeantBy(reference, around);
  const existing = paths.flatMap((path) => withEnding(path, reference, published) ?? []);
  const found = existing.find(mayTravel);
  if (found !== undefined) {
    const files = filesAt(found, reference, around).filter((file) => mayTravel(file) && !isRuleFile(file));
    // A config tells of what it hides, so it never travels.
    return isRuleFile(found) ? { status: "missing", path: found } : { status: "found", files };
  }
  const [first] = paths;
  const isInside = existing.length === 0 && first !== undefined && isAllowed(first);
  return isInside ? { status: "missing", path: first } : { status: "outside", path: existing[0] };
}

/** The likeliest first. */
function pathsMeantBy({ path, variable, namesNearby = [] }: Reference, around: Surroundings): string[] {
  const { file, skillFolder, pluginRoot, sharedFolders } = around;
  const from = (folder?: string) => (folder === undefined ? [] : [cleanPath(posix.join(folder, path))]);
  if (path.includes("\\") && !climbs(cleanPath(path))) return [posix.join(parentOf(file), path)];
  if (variable === "plugin") return from(pluginRoot);
  if (variable === "skill") return [...from(skillFolder), ...from(parentOf(file))];
  const near = [...new Set([parentOf(file), skillFolder])].flatMap(from);
  if (path.startsWith(".")) return near;
  return [
    ...near,
    ...(variable || PLUGIN_FOLDER.test(path) ? from(pluginRoot) : []),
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

function filesAt(path: string, reference: Reference, { published, file, pluginRoot }: Surroundings): string[] {
  if (published.fileAt(path)) return [path];
  const real = published.resolve(path) ?? path;
  // `../..` is a step on the way to something, and `$DIR/docs` could be anywhere.
  const isGuess =
    reference.variable === "unknown" && !reference.path.startsWith(".") && parentOf(path) !== parentOf(file);
  if (isWithin(file, real) || real === pluginRoot || isGuess) return [];
  // A folder of skills is not named for the sake of every skill in it.
  const owner = published.skillFolderOf(joinPath(real, "file"));
  return published
    .filesBelow(path)
    .filter((below) => published.skillFolderOf(joinPath(real, pathBelow(below, path))) === owner);
}
