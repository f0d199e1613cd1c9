import { cached } from "../../cache/cached.ts";
import type { GitLocation } from "../../git/index.ts";
import { hasNoSecret } from "../../model/secret-patterns.ts";
import { listCommit, type Tree, type TreeFile } from "../../tree/index.ts";

/** `listCommit`, without git on a warm start. */
export async function cachedCommit({ repository, commit, folder }: GitLocation): Promise<Tree> {
  return (await cached(storableTree, { repository, commit, folder })) ?? listCommit(repository, commit, folder);
}

async function storableTree({ repository, commit, folder }: GitLocation): Promise<Tree | null> {
  const tree = await listCommit(repository, commit, folder);
  const files = [...tree.files, ...tree.ruleFiles];
  const names = [files.map(({ path }) => path), tree.links, tree.submodules];
  return hasNoSecret(names) && !files.some(isMissing) ? tree : null;
}

/** The hash of an empty file, in SHA-1 and in SHA-256. */
const EMPTY_FILE = /^(e69de29bb2d1|473a0f4c3be8)/;

/** A file that a damaged or partial clone lacks is listed without a size, and may be fetched later. */
function isMissing({ size, locator }: TreeFile): boolean {
  return size === 0 && "oid" in locator && !EMPTY_FILE.test(locator.oid);
}
