import { decodeText } from "../base/text.ts";
import { gitIn, readObjects, records } from "../git/local.ts";
import { emptyTree, type Tree } from "./tree.ts";

export const GIT_MODE = { executable: "100755", link: "120000", submodule: "160000" };

/** No file system stores a longer target, so a larger "link" is not read. */
export const MAX_LINK = 4096;

interface GitEntry {
  path: string;
  mode: string;
  oid: string;
  size: number;
}

/** A commit's files below `folder`, straight from git's objects: no checkout, filter or LFS download. */
export async function listCommit(repository: string, commit: string, folder = ""): Promise<Tree> {
  return treeOfEntries(repository, await entriesOfCommit(repository, commit, folder));
}

async function entriesOfCommit(repository: string, commit: string, folder: string): Promise<GitEntry[]> {
  const prefix = folder && `${folder}/`;
  const pathspec = prefix ? ["--", prefix] : [];
  const listing = await gitIn(repository).raw(["ls-tree", "-r", "-z", "--long", "--full-tree", commit, ...pathspec]);
  return records(listing).flatMap((record) => {
    const tab = record.indexOf("\t");
    const [mode = "", , oid = "", size] = record.slice(0, tab).split(/ +/);
    const path = record.slice(tab + 1);
    return path.startsWith(prefix) ? [{ path: path.slice(prefix.length), mode, oid, size: Number(size) || 0 }] : [];
  });
}

async function treeOfEntries(repository: string, entries: readonly GitEntry[]): Promise<Tree> {
  const tree = emptyTree();
  const links: GitEntry[] = [];
  for (const entry of entries) {
    const { path, mode, oid, size } = entry;
    if (mode === GIT_MODE.submodule) tree.submodules.push(path);
    else if (mode === GIT_MODE.link && size <= MAX_LINK) links.push(entry);
    else tree.files.push({ path, size, executable: mode === GIT_MODE.executable, locator: { repository, oid } });
  }
  const targets = await readObjects(
    repository,
    links.map(({ oid }) => oid),
  );
  tree.links = links.map(({ path }, index) => ({ path, target: decodeText(targets[index] as Uint8Array) }));
  return tree;
}
