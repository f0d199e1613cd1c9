// A restricted source can be a folder of the catalog itself, which must not publish those skills as its own.
import { posix } from "node:path";
import type { Config } from "../../../schema/config.ts";
import { MANIFEST_FILE } from "../../../schema/names.ts";
import { isIgnoredBy, type PatternList } from "../../base/ignore-patterns.ts";
import { baseName, cleanPath, isWithin, parentOf, pathBelow } from "../../base/paths.ts";
import { isUrl } from "../../base/repository-url.ts";
import { isSkippedName } from "../../base/skipped-names.ts";
import type { Tree } from "../../tree/index.ts";
import { PublishedTree } from "./published-tree.ts";

/** Both the config's folder and the results are from the top of the repository. */
export function restrictedFoldersOf({ sources }: Pick<Config, "sources">, configFolder: string) {
  return sources.flatMap(({ source, path = "", groups, ref }) => {
    if (!groups || isUrl(source) || /^[/\\~]/.test(source)) return [];
    const folder = cleanPath(posix.join(configFolder, cleanPath(source), cleanPath(path)));
    return folder === configFolder || folder.split("/")[0] === ".." ? [] : { folder, ref };
  });
}

/** What a tree has at a restricted folder: where a link there leads, and whether the folder should be there and is not. */
export function findRestrictedFolder(
  tree: Tree,
  { folder, ref }: { folder: string; ref?: string },
  { skillPaths, ignores }: { skillPaths: readonly string[]; ignores: readonly PatternList[] },
): { linkTarget?: string; isMissing: boolean } {
  if (!isWithin(folder, tree.folder)) return { isMissing: false };
  const written = pathBelow(folder, tree.folder);
  const link = tree.links.find(({ path }) => isWithin(written, path));
  const linkTarget = link && new PublishedTree(tree).resolve(written);
  const real = linkTarget ?? written;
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
  return { linkTarget, isMissing: !hasSkills && !isKeptElsewhere };
}
