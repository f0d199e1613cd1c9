import { ancestorsOf } from "../../base/paths.ts";
import type { GitLocation } from "../../git/location.ts";
import { listCommit } from "../../tree/commit.ts";
import type { Tree } from "../../tree/tree.ts";

/**
 * git may convert line ends as it checks a file out. An unchanged file that it has converted is read from the commit,
 * so that one commit has one digest on every machine. LFS files are not, as the commit has only a pointer.
 */
export async function withCommittedBytes(
  tree: Tree,
  { repository, commit, folder, uncommitted }: GitLocation,
): Promise<Tree> {
  const changed = new Set(uncommitted);
  const committed = new Map((await listCommit(repository, commit, folder)).files.map((file) => [file.path, file]));
  const files = tree.files.map((file) => {
    const stored = committed.get(file.path);
    if (!stored || file.lfs || (stored.size === file.size && stored.executable === file.executable)) return file;
    return [file.path, ...ancestorsOf(file.path)].some((path) => changed.has(path)) ? file : stored;
  });
  return { ...tree, files };
}
