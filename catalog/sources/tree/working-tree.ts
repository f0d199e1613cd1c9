import { pathFrom } from "../../base/disk-paths.ts";
import { ancestorsOf, cleanPath } from "../../base/paths.ts";
import { publicRemote } from "../../base/repository-url.ts";
import { type GitLocation, gitSetting, resolveCommit } from "../../git/index.ts";
import { findCheckout, listFolder, statusOf, type Tree } from "../../tree/index.ts";
import { cachedCommit } from "./cached-commit.ts";

/** A folder's files, the same whatever git's settings were when it checked them out, and the folder's place in git. */
export async function listWorkingTree(folder: string): Promise<{ tree: Tree; git: GitLocation | undefined }> {
  const [listed, located] = await Promise.allSettled([listFolder(folder), locateInCheckout(folder)]);
  // When git fails both do, and the listing explains it best.
  if (listed.status === "rejected") throw listed.reason;
  if (located.status === "rejected") throw located.reason;
  const git = located.value;
  return { tree: git ? await withCommittedBytes(listed.value, git) : listed.value, git };
}

async function locateInCheckout(absolute: string): Promise<GitLocation | undefined> {
  const repository = findCheckout(absolute);
  if (!repository) return undefined;
  const folder = pathFrom(repository, absolute);
  const [commit, remote, changes] = await Promise.all([
    resolveCommit(repository, "HEAD"),
    originOf(repository),
    statusOf(absolute),
  ]);
  const isIgnored = changes.some((change) => change.startsWith("!!") && `${folder}/`.startsWith(change.slice(3)));
  if (!commit || isIgnored) return undefined;
  const uncommitted = changes
    .filter((change) => !change.startsWith("!!"))
    .map((change) => cleanPath(change.slice("XY ".length + folder.length)));
  return { repository, commit, folder, remote, uncommitted };
}

export async function originOf(repository: string): Promise<string | undefined> {
  return publicRemote((await gitSetting(repository, "remote.origin.url")) ?? "");
}

/**
 * git may convert line ends as it checks a file out. An unchanged file that it has converted is read from the commit,
 * so that one commit has one digest on every machine. LFS files are not, as the commit has only a pointer.
 */
async function withCommittedBytes(tree: Tree, git: GitLocation): Promise<Tree> {
  const changed = new Set(git.uncommitted);
  const committed = new Map((await cachedCommit(git)).files.map((file) => [file.path, file]));
  const files = tree.files.map((file) => {
    const stored = committed.get(file.path);
    if (!stored || file.lfs || (stored.size === file.size && stored.executable === file.executable)) return file;
    return [file.path, ...ancestorsOf(file.path)].some((path) => changed.has(path)) ? file : stored;
  });
  return { ...tree, files };
}
