import { accessSync, constants, mkdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { SkillFile } from "../../../schema/manifest.ts";
import { digestOf, hexOf } from "../../base/digest.ts";
import { relativePath } from "../../base/disk-paths.ts";
import type { Mutex } from "../../base/folder-mutex.ts";
import { STAGING_PREFIX } from "../../base/skipped-names.ts";
import { type Move, makeFolders, removeTree, swapPaths } from "../../base/staging.ts";
import type { WithBytes } from "../../model/catalog.ts";
import type { Target } from "../target.ts";
import { writeCopy } from "./installed-copy.ts";

export interface Swap {
  /** Skills' folders that go. */
  remove: string[];
  /** Skills' folders that are filled with the files, in place of whatever is there. */
  write: string[];
  files: readonly WithBytes<SkillFile>[];
}

/** Writes every copy aside, and only then renames. All of the folders change, or none does. */
export async function swapFolders(target: Target, mutex: Mutex, { remove, write, files }: Swap): Promise<void> {
  const touched = [...remove, ...write];
  // A run that has lost the mutex may still be writing to a folder of its own there.
  const own = (folder: string) => join(stagingFor(target, dirname(folder)), basename(mutex.stagingFolder));
  const aside = (folder: string, role: string) => join(own(folder), role, basename(folder));
  const tidy: (() => void)[] = [];
  try {
    for (const folder of touched) {
      mkdirSync(dirname(folder), { recursive: true });
      tidy.unshift(makeFolders(dirname(own(folder))));
      mkdirSync(dirname(aside(folder, "old")), { recursive: true });
    }
    for (const folder of write) await writeCopy(aside(folder, "new"), files);
    mutex.assertHeld();
    swapPaths(
      touched.map((folder): Move => [folder, aside(folder, "old")]),
      write.map((folder): Move => [aside(folder, "new"), folder]),
    );
  } finally {
    for (const folder of touched) removeTree(own(folder));
    for (const removeIfEmpty of tidy) removeIfEmpty();
  }
}

/** Removes what a killed or suspended run left. */
export function clearStaging(target: Target, skillsFolder: string): void {
  removeTree(stagingFor(target, skillsFolder));
}

/**
 * Beside the folder that agents scan, since some scan it to any depth; inside it only when no rename could cross.
 * Named after the lock, so that the next run finds it and a run for another lock does not.
 */
function stagingFor({ lockFile }: Target, skillsFolder: string): string {
  const name =
    STAGING_PREFIX + hexOf(digestOf(relativePath(skillsFolder, lockFile) + basename(skillsFolder))).slice(0, 12);
  return join(canRenameFromParent(skillsFolder) ? dirname(skillsFolder) : skillsFolder, name);
}

function canRenameFromParent(folder: string): boolean {
  try {
    accessSync(dirname(folder), constants.W_OK);
    return statSync(folder).dev === statSync(dirname(folder)).dev;
  } catch {
    return false;
  }
}
