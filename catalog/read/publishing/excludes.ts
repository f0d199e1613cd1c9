// A pattern for files in a skill's folder, such as `skills/deploy/customers.csv`, follows the skill when it moves.
import type { Config } from "../../../schema/config.ts";
import { nameOf } from "../../../schema/names.ts";
import { PatternList, withSlashes } from "../../base/ignore-patterns.ts";
import { baseName, cleanPath, isWithin, joinPath } from "../../base/paths.ts";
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
  return [...written, ...moved];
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
