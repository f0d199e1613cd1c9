import { mkdir } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { Skill } from "../../../schema/manifest.ts";
import { nameOf } from "../../../schema/names.ts";
import { totalSize } from "../../base/collections.ts";
import { hexOf } from "../../base/digest.ts";
import { withFolderMutex } from "../../base/folder-mutex.ts";
import { swapPaths, withStaging } from "../../base/staging.ts";
import { markUsed } from "../../cache/entries.ts";
import { cacheDirectory, PRIVATE_FOLDER } from "../../cache/location.ts";
import { noteGrowth } from "../../cache/prune.ts";
import type { Catalog } from "../../model/catalog.ts";
import { verifiedFiles } from "../fetch/verify.ts";
import { isExact, readCopy, writeCopy } from "./installed-copy.ts";

/** A folder in the cache that holds exactly this release's files, so that an agent can run its scripts. */
export async function cachedCopyOf(catalog: Catalog, skill: Skill): Promise<string> {
  const release = resolve(cacheDirectory(), "skills", hexOf(skill.digest));
  const folder = join(release, nameOf(skill.id));
  // First, so that it is not pruned while it is being verified.
  markUsed(release);
  if (!(await isIntact(folder, skill))) await replace(folder, catalog, skill);
  return folder;
}

async function isIntact(folder: string, { digest, files }: Skill): Promise<boolean> {
  const copy = await readCopy(folder).catch(() => undefined);
  if (!copy) return false;
  // The digest vouches for the listed files, so their own text digests serve. Any other file then shows as added.
  const listed = Object.fromEntries(files.map(({ path }) => [path, copy.textDigests[path] ?? ""]));
  const executables = files.filter(({ executable }) => executable).map(({ path }) => path);
  return isExact(copy, { digest, files: listed, executables });
}

async function replace(folder: string, catalog: Catalog, skill: Skill): Promise<void> {
  const files = await verifiedFiles(catalog, skill);
  const release = dirname(folder);
  await mkdir(release, PRIVATE_FOLDER);
  await withStaging(release, async (staging) => {
    await writeCopy(join(staging, "new"), files);
    await withFolderMutex(release, async () => {
      // Another server may have got there first, and its agent may be at work in the folder.
      if (await isIntact(folder, skill)) return;
      swapPaths([[folder, join(staging, "old")]], [[join(staging, "new"), folder]]);
    });
  });
  noteGrowth(totalSize(files));
}
