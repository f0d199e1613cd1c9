import { didYouMean } from "../../base/did-you-mean.ts";
import { pathFrom } from "../../base/disk-paths.ts";
import { UsageError, UserError } from "../../base/errors.ts";
import { ancestorsOf, baseName, joinPath } from "../../base/paths.ts";
import { type GitLocation, isShallow, records, resolveCommit, runGit, UNSHALLOW_HINT } from "../../git/index.ts";
import { cachedCommit } from "../../sources/tree/cached-commit.ts";
import { findCheckout, type Tree, type TreeFile } from "../../tree/index.ts";

/** What a change is compared with. */
export interface Base {
  /** As the user named it. */
  ref: string;
  /** Where the ref is now. Every label on its history is taken, even those that came after the merge base. */
  tip: GitLocation;
  /** The merge base. */
  commit: string;
  tree: Tree;
  changedPaths: ReadonlySet<string>;
}

/** The state that the working tree started from: its merge base with `ref`. */
export async function baseOfWorkingTree(root: string, workingTree: Tree, ref: string): Promise<Base> {
  const base = await baseOf(root, ref, "HEAD");
  const known = new Set([...pathsOf(base.tree), ...base.tree.submodules]);
  const isUntracked = (path: string) => ![path, ...ancestorsOf(path)].some((above) => known.has(above));
  const changedPaths = new Set([...base.changedPaths, ...pathsOf(workingTree).filter(isUntracked)]);
  return { ...base, changedPaths, tree: await asCheckedOut({ ...base, changedPaths }, workingTree) };
}

/** The merge base of `ref` and `head`, and the tracked paths in which it differs from a git tree, else from the disk. */
export async function baseOf(root: string, ref: string, head: string, gitTree?: string): Promise<Base> {
  const repository = findCheckout(root);
  if (!repository) throw new UserError(`${root} is not in a git checkout, so there is no "${ref}" to compare it with.`);
  const tip = { repository, commit: await tipOf(repository, ref), folder: pathFrom(repository, root) };
  const commit = await mergeBase(tip, ref, head);
  const diff = ["diff", "--name-only", "-z", "--no-renames", "--relative", "--ignore-submodules=all"];
  const [tree, differing] = await Promise.all([
    cachedCommit({ ...tip, commit }),
    runGit(root, ["--no-optional-locks", ...diff, commit, ...(gitTree ? [gitTree] : []), "--"]),
  ]);
  return { ref, tip, commit, tree, changedPaths: new Set(records(differing)) };
}

async function tipOf(repository: string, ref: string): Promise<string> {
  if (ref === "" || ref.includes("..")) {
    throw new UsageError(`--base takes one branch, tag or commit, such as origin/main, not "${ref}".`);
  }
  const commit = await resolveCommit(repository, ref);
  if (commit) return commit;
  const problem = `This repository has no branch, tag or commit "${ref}"`;
  if (await isShallow(repository)) {
    throw new UserError(
      `${problem}, and the clone is shallow.`,
      "Fetch it, or set fetch-depth: 0 on actions/checkout.",
    );
  }
  const refs = await runGit(repository, ["for-each-ref", "--format=%(refname:short)"]);
  throw new UserError(`${problem}.`, didYouMean(ref, refs.split("\n").filter(Boolean)) ?? "Fetch it first.");
}

async function mergeBase({ repository, commit }: GitLocation, ref: string, head: string): Promise<string> {
  const hasCommits = await resolveCommit(repository, head);
  const shared = hasCommits && (await runGit(repository, ["merge-base", commit, head])).trim();
  if (shared) return shared;
  if (await isShallow(repository)) {
    throw new UserError(`This clone is too shallow to show where it left "${ref}".`, UNSHALLOW_HINT);
  }
  throw new UserError(`This branch has no commit in common with "${ref}".`, "Name the branch that it started from.");
}

function pathsOf({ files, links }: Tree): string[] {
  return [...files, ...links].map(({ path }) => path);
}

/**
 * The base, with each unchanged or moved file taken from the working tree. Line-end conversion, LFS and submodules
 * make a checkout differ from git's objects, and none of that is the author's change.
 */
async function asCheckedOut({ tree, tip, changedPaths }: Base, workingTree: Tree): Promise<Tree> {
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
