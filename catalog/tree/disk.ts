import { type Dirent, lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { sep } from "node:path";
import { describeError, errorCode } from "../base/errors.ts";
import { joinPath } from "../base/paths.ts";
import { isSkippedName } from "../base/skipped-names.ts";
import { type CheckoutIndex, findCheckout, readCheckoutIndex } from "./checkout.ts";
import { GIT_MODE } from "./commit.ts";
import { emptyTree, type Tree } from "./tree.ts";

interface Folder {
  absolute: string;
  path: string;
  /** The checkout that governs this folder, and the folder's path in that index. */
  index: CheckoutIndex | undefined;
  indexPath: string;
}

/** A folder as it stands, less what git ignores. Links are listed, never followed. */
export async function listFolder(root: string): Promise<Tree> {
  const tree = emptyTree();
  const index = findCheckout(root) ? await readCheckoutIndex(root) : undefined;
  const pending: Folder[] = [{ absolute: root, path: "", index, indexPath: "" }];
  for (let folder = pending.pop(); folder; folder = pending.pop()) {
    const { absolute, path } = folder;
    const entries = attempt(tree, path, () => readdirSync(absolute, { withFileTypes: true })) ?? [];
    if (path !== "" && entries.some(({ name }) => name === ".git")) {
      folder = { ...folder, index: await readCheckoutIndex(absolute), indexPath: "" };
    }
    for (const entry of entries) {
      const child = childOf(folder, entry.name);
      if (isSkippedName(entry.name) || child.index?.ignored.has(child.indexPath)) continue;
      if (entry.isDirectory()) pending.push(child);
      attempt(tree, child.path, () => addEntry(tree, child, entry));
    }
  }
  return tree;
}

function childOf(folder: Folder, name: string): Folder {
  return {
    absolute: folder.absolute + sep + name,
    path: joinPath(folder.path, name),
    index: folder.index,
    indexPath: joinPath(folder.indexPath, name),
  };
}

function addEntry(tree: Tree, { absolute, path, index, indexPath }: Folder, entry: Dirent): void {
  const gitMode = index?.modes.get(indexPath);
  if (gitMode === GIT_MODE.submodule) tree.submodules.push(path);
  if (entry.isSymbolicLink()) tree.links.push({ path, target: readlinkSync(absolute).replaceAll(sep, "/") });
  if (!entry.isFile()) return;

  // Windows keeps neither run bits nor, by default, links: there git's index has the truth.
  const onWindows = process.platform === "win32";
  if (onWindows && gitMode === GIT_MODE.link) {
    tree.links.push({ path, target: readFileSync(absolute, "utf8") });
    return;
  }
  const { size, mode, mtimeMs, ctimeMs, ino } = lstatSync(absolute);
  tree.files.push({
    path,
    size,
    executable: onWindows ? gitMode === GIT_MODE.executable : (mode & 0o100) !== 0,
    locator: { file: absolute },
    stamp: `${mtimeMs} ${ctimeMs} ${ino}`,
    lfs: index?.lfs.has(indexPath) || undefined,
  });
}

function attempt<Value>(tree: Tree, path: string, read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    tree.unreadable.push({ path, reason: errorCode(error) ?? describeError(error) });
    return undefined;
  }
}
