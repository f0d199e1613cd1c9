import { mkdir } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { Skill } from "../../../schema/manifest.ts";
import { totalSize } from "../../base/collections.ts";
import { hexOf } from "../../base/digest.ts";
import { attempt } from "../../base/errors.ts";
import { withFolderMutex } from "../../base/folder-mutex.ts";
import { swapPaths, withStaging } from "../../base/staging.ts";
import { markUsed } from "../../cache/entries.ts";
import { cacheDirectory, PRIVATE_FOLDER } from "../../cache/location.ts";
import { noteGrowth } from "../../cache/prune.ts";
import type { Catalog } from "../../model/catalog.ts";
import { layoutOf } from "../../model/disk-layout.ts";
import { verifiedFiles } from "../fetch/verify.ts";
import { isExact, readCopy, writeCopy } from "./installed-copy.ts";

/** The top of a layout that holds more than one skill's own files. No skill can have this name. */
const TREE_FOLDER = "_";

/**
 * The skill's folder in a copy in the cache, so that an agent can run its scripts. The copy holds exactly this release's
 * files, with its shared files and the skills that it requires around them.
 */
export async function cachedCopyOf(catalog: Catalog, skill: Skill, layout = layoutOf(catalog, skill)): Promise<string> {
  const isAlone = layout.digest === skill.digest;
  const { digest, files } = isAlone ? skill : layout;
  const release = resolve(cacheDirectory(), "skills", hexOf(digest));
  const top = join(release, isAlone ? layout.folder : TREE_FOLDER);
  // First, so that it is not pruned while it is being verified.
  markUsed(release);
  if (!isIntact(top, { digest, files })) await replace(top, catalog, { ...skill, digest, files });
  return isAlone ? top : join(top, layout.folder);
}

function isIntact(folder: string, { digest, files }: Pick<Skill, "digest" | "files">): boolean {
  const copy = attempt(() => readCopy(folder));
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
    writeCopy(join(staging, "new"), files);
    await withFolderMutex(release, async (mutex) => {
      // Another server may have got there first, and its agent may be at work in the folder.
      if (isIntact(folder, skill)) return;
      mutex.assertHeld();
      swapPaths([[folder, join(staging, "old")]], [[join(staging, "new"), folder]]);
    });
  });
  noteGrowth(totalSize(files));
}
