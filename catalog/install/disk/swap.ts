import { accessSync, constants, mkdirSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { SkillFile } from "../../../schema/manifest.ts";
import { digestOf, hexOf } from "../../base/digest.ts";
import { relativePath } from "../../base/disk-paths.ts";
import { STAGING_PREFIX } from "../../base/skipped-names.ts";
import { type Move, swapPaths } from "../../base/staging.ts";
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

/** After `clearStaging`: writes every copy aside, and only then renames. All of the folders change, or none does. */
export async function swapFolders(target: Target, { remove, write, files }: Swap): Promise<void> {
  const touched = [...remove, ...write];
  const aside = (folder: string, role: string) => join(stagingFor(target, dirname(folder)), role, basename(folder));
  try {
    for (const folder of touched) {
      mkdirSync(dirname(folder), { recursive: true });
      mkdirSync(dirname(aside(folder, "old")), { recursive: true });
    }
    for (const folder of write) await writeCopy(aside(folder, "new"), files);
    swapPaths(
      touched.map((folder): Move => [folder, aside(folder, "old")]),
      write.map((folder): Move => [aside(folder, "new"), folder]),
    );
  } finally {
    for (const folder of touched) await clearStaging(target, dirname(folder));
  }
}

/** Also what a killed run left. */
export async function clearStaging(target: Target, skillsFolder: string): Promise<void> {
  await rm(stagingFor(target, skillsFolder), { recursive: true, force: true, maxRetries: 3 });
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
