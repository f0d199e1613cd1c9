import { lstatSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../base/errors.ts";
import { records, runGit } from "../git/index.ts";
import { isSkippedPath } from "../lint/plugin-folders.ts";
import type { TreeFile } from "../tree/index.ts";

/** The tracked files that a folder's listing skips, such as those in node_modules. A plugin's installers get them. */
export async function skippedTrackedFiles(root: string): Promise<TreeFile[]> {
  const paths = new Set(records(await runGit(root, ["ls-files", "-z"])).filter(isSkippedPath));
  return [...paths].flatMap((path) => {
    const file = join(root, path);
    const stats = attempt(() => lstatSync(file));
    return stats?.isFile() ? { path, size: stats.size, executable: (stats.mode & 0o100) !== 0, locator: { file } } : [];
  });
}
