// The files that say what is published: configs, .gitignore files, and the records of what was installed.

import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { CONFIG_FILE, isConfigFile, LOCK_FILE, STATE_FOLDER } from "../../schema/names.ts";
import { pathFrom } from "../base/disk-paths.ts";
import { attempt } from "../base/errors.ts";
import { baseName, joinPath } from "../base/paths.ts";
import { upwardsInCheckout } from "./checkout.ts";
import { stampOf } from "./stamp.ts";
import type { TreeFile } from "./tree.ts";

export const IGNORE_FILE = ".gitignore";

/** Where `install --global` keeps its lock, below the home folder. */
export const GLOBAL_LOCK_FOLDER = ".agents";

export function isRuleFile(path: string): boolean {
  const name = baseName(path);
  return name === IGNORE_FILE || name === LOCK_FILE || isConfigFile(name);
}

/** The rule files of one folder on disk, whatever git says of them. `path` is the folder's path from the source. */
export function ruleFilesIn(absolute: string, path: string, names = namesIn(absolute)): TreeFile[] {
  const wanted = names.filter((name) => isRuleFile(name) || name === GLOBAL_LOCK_FOLDER || name === STATE_FOLDER);
  return wanted.flatMap((name) => {
    const [file, filePath] = [join(absolute, name), joinPath(path, name)];
    if (name === GLOBAL_LOCK_FOLDER) return ruleFilesIn(file, filePath, [LOCK_FILE, STATE_FOLDER]);
    if (name !== STATE_FOLDER) return ruleFileAt(file, filePath) ?? [];
    // A receipt's name says all that is needed. The lock of connected copies is here too, with receipts of its own.
    return namesIn(file).flatMap((inner) =>
      [LOCK_FILE, STATE_FOLDER].includes(inner) && baseName(path) !== STATE_FOLDER
        ? ruleFilesIn(file, filePath, [inner])
        : unread(joinPath(filePath, inner)),
    );
  });
}

/** Those of the folders above one, as far as the top of its checkout. */
export function outerRuleFilesOf(folder: string): TreeFile[] {
  const above = upwardsInCheckout(folder).slice(1);
  return above.flatMap((outer) => ruleFilesIn(outer, pathFrom(folder, outer)));
}

function ruleFileAt(file: string, path: string): TreeFile | undefined {
  try {
    const stats = statSync(file);
    const stamp = stampOf(stats);
    return stats.isFile() ? { path, size: stats.size, executable: false, locator: { file }, stamp } : undefined;
  } catch {
    // A config that is a broken link stays in the list, so that reading it fails.
    return isConfigFile(baseName(path)) ? { ...unread(path), locator: { file } } : undefined;
  }
}

function unread(path: string): TreeFile {
  return { path, size: 0, executable: false, locator: { text: "" } };
}

export function namesIn(folder: string): string[] {
  // A folder above the user's own may be closed to listing, and still let a file be opened by its name.
  const isThere = (name: string) => existsSync(join(folder, name));
  return attempt(() => readdirSync(folder)) ?? [IGNORE_FILE, LOCK_FILE, CONFIG_FILE].filter(isThere);
}
