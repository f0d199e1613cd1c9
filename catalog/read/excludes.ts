import type { Config } from "../../schema/config.ts";
import { nameOf } from "../../schema/names.ts";
import { PatternList, withSlashes } from "../base/ignore-patterns.ts";
import { baseName, cleanPath, isWithin, joinPath } from "../base/paths.ts";
import { renamesOf } from "../model/renames.ts";

/**
 * A config's `exclude`. A pattern for files in a skill's folder, such as `skills/deploy/customers.csv`, follows the
 * skill when that folder is gone and another has its name. `folder` and `skillPaths` start from the same top.
 */
export function excludesOf(config: Config, folder: string, skillPaths: readonly string[]): PatternList[] {
  const patterns = config.exclude.map(withSlashes);
  const moved = patterns.flatMap((pattern) => {
    const parts = pattern.startsWith("!") ? [] : pattern.replace(/^\//, "").split(/\/(?=.)/);
    return parts.slice(0, -1).flatMap((name, at) => {
      const oldFolder = joinPath(folder, cleanPath(parts.slice(0, at + 1).join("/")));
      const inSkill = `/${parts.slice(at + 1).join("/")}`;
      if (/^[/*]*$/.test(inSkill) || skillPaths.some((path) => isWithin(path, oldFolder))) return [];
      const names = renamesOf(name, config).map(nameOf);
      const newFolders = skillPaths.filter((path) => isWithin(path, folder) && names.includes(baseName(path)));
      return newFolders.map((newFolder) => new PatternList(newFolder, [inSkill]));
    });
  });
  return patterns.length > 0 ? [new PatternList(folder, patterns), ...moved] : [];
}
