// A folder inside a catalog is read as that part of the catalog.
import { statSync } from "node:fs";
import { posix, resolve } from "node:path";
import { isConfigFile } from "../../../schema/names.ts";
import { holds } from "../../base/disk-paths.ts";
import { UserError } from "../../base/errors.ts";
import { baseName, cleanPath, parentOf } from "../../base/paths.ts";
import { findCheckout, upwardsInCheckout } from "../../tree/checkout.ts";
import { outerRuleFilesOf } from "../../tree/rule-files.ts";
import type { Tree } from "../../tree/tree.ts";

/** The nearest folder with a config, at or above this one and inside its checkout. */
export function configuredCatalog(folder: string): string | undefined {
  return upwardsInCheckout(folder).find((above) => holds(above, isConfigFile));
}

/** Outside a checkout, nothing shows that a config further up belongs to the user's catalog, so each is named. */
export function warningsOfConfigsAbove(folder: string): string[] {
  if (findCheckout(folder)) return [];
  return configsAbove(outerRuleFilesOf(folder)).map((path) => {
    const file = resolve(folder, path);
    const owner = statSync(file, { throwIfNoEntry: false })?.uid;
    if (process.getuid && owner !== undefined && owner !== process.getuid()) {
      const hint =
        "Name the folder that holds it as the source, or run git init in your own, so that the search ends there.";
      throw new UserError(`${file} lies above this source and belongs to another user.`, hint);
    }
    return `${file} lies above this source, so it holds for it too.`;
  });
}

/** Their paths from the tree, nearest first. */
export function configsAbove(ruleFiles: Tree["ruleFiles"]): string[] {
  const paths = ruleFiles
    .map(({ path }) => path)
    .filter((path) => path.startsWith("../") && isConfigFile(baseName(path)));
  return paths.sort((a, b) => parentOf(a).length - parentOf(b).length);
}

/** The folder of the nearest config at or above a tree, from the top of its repository. */
export function catalogOfTree({ folder, files, links, ruleFiles }: Tree): string | undefined {
  if ([...files, ...links].some(({ path }) => isConfigFile(path))) return folder;
  const [nearest] = configsAbove(ruleFiles);
  return nearest && cleanPath(posix.join(folder, parentOf(nearest)));
}
