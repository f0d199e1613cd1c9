// A restricted source can be a folder of the catalog itself, which must not publish those skills as its own.
import { posix } from "node:path";
import { MANIFEST_FILE } from "../../../schema/names.ts";
import { isIgnoredBy, type PatternList } from "../../base/ignore-patterns.ts";
import { baseName, isWithin, joinPath, parentOf, pathBelow } from "../../base/paths.ts";
import { isSkippedName } from "../../base/skipped-names.ts";
import type { RestrictedEntry } from "../../model/publishing/restricted-sources.ts";
import type { Tree } from "../../tree/index.ts";
import { PublishedTree } from "./published-tree.ts";

/** Patterns for the folder and for where a link there leads. `isMissing` if the tree lacks skills that belong there. */
export function findRestrictedFolder(
  tree: Tree,
  { folder, configFolder, ref }: RestrictedEntry,
  { skillPaths, ignores }: { skillPaths: readonly string[]; ignores: readonly PatternList[] },
): { patterns: string[]; isMissing?: boolean } {
  if (folder === undefined || folder === configFolder) return { patterns: [] };
  if (!isWithin(folder, tree.folder)) return { patterns: [patternFor(folder)] };
  const written = pathBelow(folder, tree.folder);
  const link = tree.links.find(({ path }) => isWithin(written, path));
  const real = (link && new PublishedTree(tree).resolve(written)) ?? written;
  const hasSkills =
    skillPaths.some((path) => isWithin(path, real)) ||
    tree.files.some(({ path }) => baseName(path) === MANIFEST_FILE && isWithin(path, real)) ||
    tree.links.some(({ path }) => path !== real && isWithin(path, real));
  const isKeptElsewhere =
    ref !== undefined ||
    tree.submodules.some((path) => isWithin(real, path) || isWithin(path, real)) ||
    (link !== undefined &&
      (link.target.startsWith("/") || posix.join(parentOf(link.path), link.target).startsWith(".."))) ||
    written.split("/").some(isSkippedName) ||
    isIgnoredBy(
      ignores.map((list) => list.withoutPatternsFor(tree.folder)),
      `${folder}/`,
    );
  return { patterns: [folder, joinPath(tree.folder, real)].map(patternFor), isMissing: !hasSkills && !isKeptElsewhere };
}

const patternFor = (folder: string) => (folder ? `/${folder.replace(/[[\]*? ]/g, "\\$&")}` : "*");
