import { baseName, joinPath } from "../../base/paths.ts";
import { runGit } from "../../git/local.ts";
import type { GitLocation } from "../../git/location.ts";
import type { Tree, TreeFile } from "../../tree/tree.ts";
import type { Base } from "./base.ts";

/**
 * The base, with each unchanged or moved file taken from the working tree. Line-end conversion, LFS and submodules
 * make a checkout differ from git's objects, and none of that is the author's change.
 */
export async function asCheckedOut({ tree, tip, changedPaths }: Base, workingTree: Tree): Promise<Tree> {
  const isChanged = ({ path }: { path: string }) => changedPaths.has(path);
  const isUnchanged = ({ path }: { path: string }) => !changedPaths.has(path);
  const old = await followMoves(tree.files.filter(isChanged), workingTree.files.filter(isChanged), tip);
  const isOnlyOnDisk = ({ path }: TreeFile) => ![...tree.files, ...tree.ruleFiles].some((file) => file.path === path);
  return {
    ...tree,
    ruleFiles: [...tree.ruleFiles, ...workingTree.ruleFiles.filter(isOnlyOnDisk)],
    files: [...old, ...workingTree.files.filter(isUnchanged)],
    links: [...tree.links.filter(isChanged), ...workingTree.links.filter(isUnchanged)],
    unreadable: [],
  };
}

/** An old file gets the bytes of a present one that git would store as the same object. */
async function followMoves(old: TreeFile[], present: TreeFile[], { repository, folder }: GitLocation) {
  const paths = new Set(present.map(({ path }) => path));
  const goneNames = new Set(old.filter(({ path }) => !paths.has(path)).map(({ path }) => baseName(path)));
  // git reads these a line at a time, and takes a quote for the start of an escaped one.
  const arrivals = present.filter(({ path }) => goneNames.has(baseName(path)) && !/["\r\n]/.test(path));
  if (arrivals.length === 0) return old;

  const lines = arrivals.map(({ path }) => joinPath(folder, path));
  const oids = (await runGit(repository, ["hash-object", "--stdin-paths"], lines)).split("\n");
  const byOid = new Map(arrivals.map((file, index) => [oids[index], file]));
  return old.map((file) => {
    const twin = "oid" in file.locator && byOid.get(file.locator.oid);
    return twin ? { ...twin, path: file.path, executable: file.executable } : file;
  });
}
