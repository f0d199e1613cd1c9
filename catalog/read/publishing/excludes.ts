// A pattern for files in a skill's folder, such as `skills/deploy/customers.csv`, follows the skill when it moves.
import { posix } from "node:path";
import type { Config } from "../../../schema/config.ts";
import { nameOf } from "../../../schema/names.ts";
import { PatternList, withSlashes } from "../../base/ignore-patterns.ts";
import { baseName, cleanPath, isWithin, joinPath } from "../../base/paths.ts";
import { isUrl } from "../../base/repository-url.ts";
import { isMarker } from "../../model/markers.ts";
import { earlierIds, laterIds } from "../../model/renames.ts";

/**
 * A config's `exclude`. It follows a skill through `renames`, and to a folder of the same name when the old one is gone.
 * `folder` is the config's, from the same top as `skillPaths`.
 */
export function excludesOf(config: Config, folder: string, skillPaths: readonly string[]): PatternList[] {
  const moved = splitPatterns(config).flatMap(({ oldFolder, inSkill }) => {
    const isStillThere = skillPaths.some((path) => isWithin(path, joinPath(folder, oldFolder)));
    const names = laterIds(baseName(oldFolder), config)
      .slice(isStillThere ? 1 : 0)
      .map(nameOf);
    const newFolders = skillPaths.filter((path) => isWithin(path, folder) && names.includes(baseName(path)));
    return newFolders.map((newFolder) => new PatternList(newFolder, [`/${inSkill}`]));
  });
  const written = config.exclude.length > 0 ? [new PatternList(folder, config.exclude.map(withSlashes))] : [];
  return [...written, ...moved, ...restrictedFoldersOf(config, folder)];
}

/** A restricted source can be a folder of the catalog itself, which must not publish those skills as its own. */
function restrictedFoldersOf({ sources }: Config, configFolder: string): PatternList[] {
  return sources.flatMap(({ source, path = "", groups }) => {
    if (!groups || isUrl(source) || /^[/\\~]/.test(source)) return [];
    const folder = cleanPath(posix.join(configFolder, cleanPath(source), cleanPath(path)));
    if (folder === configFolder || folder.split("/")[0] === "..") return [];
    return new PatternList("", [`/${folder.replace(/[[\]*? ]/g, "\\$&")}`]);
  });
}

/** For past releases: the same files in any folder with a name that the skill has had. */
export function pastExcludesOf(config: Config): PatternList {
  const patterns = splitPatterns(config).flatMap(({ oldFolder, inSkill }) => {
    const name = baseName(oldFolder);
    const names = [...earlierIds(name, config), ...laterIds(name, config)].map(nameOf);
    return isMarker(inSkill) || name.includes("*") ? [] : names.map((each) => `**/${each}/${inSkill}`);
  });
  return new PatternList("", patterns);
}

/** Each way to read a pattern as a skill's folder and something in it. */
function splitPatterns({ exclude }: Config): { oldFolder: string; inSkill: string }[] {
  return exclude
    .filter((pattern) => !pattern.startsWith("!"))
    .map((pattern) =>
      withSlashes(pattern)
        .replace(/^\//, "")
        .split(/\/(?=.)/),
    )
    .flatMap((parts) =>
      parts.slice(1).map((_, at) => ({
        oldFolder: cleanPath(parts.slice(0, at + 1).join("/")),
        inSkill: parts.slice(at + 1).join("/"),
      })),
    )
    .filter(({ inSkill }) => !/^[/*]*$/.test(inSkill));
}
