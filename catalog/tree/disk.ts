import { type Dirent, existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join, posix, sep } from "node:path";
import { asGitSpells, pathFrom } from "../base/disk-paths.ts";
import { describeError, errorCode } from "../base/errors.ts";
import { isIgnoredBy, type PatternList, parseIgnoreFile } from "../base/ignore-patterns.ts";
import { baseName, cleanPath, joinPath, parentOf } from "../base/paths.ts";
import { isSkippedName } from "../base/skipped-names.ts";
import { unixTextOf } from "../base/text.ts";
import { type CheckoutIndex, findCheckout, readCheckoutIndex, upwardsInCheckout } from "./checkout.ts";
import { GIT_MODE, MAX_LINK } from "./commit.ts";
import { IGNORE_FILE, isRuleFile, outerRuleFilesOf, ruleFilesIn } from "./rule-files.ts";
import { stampOf } from "./stamp.ts";
import { emptyTree, type Tree, type TreeFile } from "./tree.ts";

interface Folder {
  absolute: string;
  path: string;
  /** The checkout that governs this folder, and the folder's path in that index. */
  index: CheckoutIndex | undefined;
  indexPath: string;
  /** Where there is no checkout to ask: the .gitignore files that hold here, outermost first. */
  ignoreFiles: PatternList[];
}

/** A folder as it stands, less what git ignores or would ignore. Links are listed, never followed. */
export async function listFolder(root: string): Promise<Tree> {
  const top = upwardsInCheckout(root).at(-1) as string;
  const tree = { ...emptyTree(), folder: pathFrom(top, root), ruleFiles: outerRuleFilesOf(root) };
  const index = findCheckout(root) ? await readCheckoutIndex(root) : undefined;
  // Whoever names an ignored folder wants it read. The other patterns above it still hold.
  const ignoreFiles = index
    ? []
    : ignoreFilesAmong(tree.ruleFiles.toReversed(), tree).map((list) => list.withoutPatternsFor(tree.folder));
  tree.ruleFiles.push(...(index?.absentConfigs ?? []));
  const checkouts = index ? [] : [""];
  const pending: Folder[] = [{ absolute: root, path: "", index, indexPath: "", ignoreFiles }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { absolute, path } = next;
    const entries = orUnreadable(tree, path, () => readdirSync(absolute, { withFileTypes: true })) ?? [];
    const names = entries.map(({ name }) => name);
    const ruleFiles = ruleFilesIn(absolute, path, names);
    const own = path !== "" && names.includes(".git") ? await enterCheckout(next) : next;
    if (own !== next) checkouts.push(path);
    const lists = orUnreadable(tree, path, () => (own.index ? [] : ignoreFilesAmong(ruleFiles, tree)));
    if (!lists) continue;
    const folder = { ...own, ignoreFiles: [...own.ignoreFiles, ...lists] };
    tree.ruleFiles.push(...ruleFiles);
    for (const entry of entries) {
      const child = childOf(folder, entry, names);
      if (isSkippedName(entry.name) || isIgnored(child, entry, tree)) continue;
      if (entry.isDirectory()) pending.push(child);
      orUnreadable(tree, child.path, () => addEntry(tree, child, entry));
    }
  }
  const listed = new Set(tree.ruleFiles.length > 0 ? [...tree.files, ...tree.links].map(({ path }) => path) : []);
  // A receipt counts wherever it is, so it stays.
  return { ...tree, checkouts, ruleFiles: tree.ruleFiles.filter(({ path }) => !listed.has(path) || !isRuleFile(path)) };
}

/** A `.git` that git does not take for a repository, as in a copy of a work tree, changes nothing. */
async function enterCheckout(folder: Folder): Promise<Folder> {
  try {
    return { ...folder, index: await readCheckoutIndex(folder.absolute), indexPath: "", ignoreFiles: [] };
  } catch {
    const isRepository = existsSync(join(folder.absolute, ".git", "HEAD"));
    return isRepository ? { ...folder, index: undefined } : folder;
  }
}

function ignoreFilesAmong(files: readonly TreeFile[], tree: Tree): PatternList[] {
  return files.flatMap(({ path, locator }) => {
    if (baseName(path) !== IGNORE_FILE || !("file" in locator)) return [];
    const folder = cleanPath(posix.join(tree.folder, parentOf(path)));
    return parseIgnoreFile(folder, unixTextOf(readFileSync(locator.file)));
  });
}

function isIgnored({ path, index, indexPath, ignoreFiles }: Folder, entry: Dirent, tree: Tree): boolean {
  if (index) return index.ignored.has(indexPath);
  return (
    ignoreFiles.length > 0 && isIgnoredBy(ignoreFiles, joinPath(tree.folder, path) + (entry.isDirectory() ? "/" : ""))
  );
}

function childOf(folder: Folder, entry: Dirent, siblings: readonly string[]): Folder {
  const { name } = entry;
  const indexPath = joinPath(folder.indexPath, name.normalize());
  // On macOS and Windows, git does not notice that Drafts became drafts. Rules must see the name that a clone has.
  const tracked = folder.index?.names.get(indexPath.toLowerCase()) ?? asGitSpells(name);
  const isSame = entry.isDirectory() || tracked.normalize() === name.normalize();
  const inClone = tracked !== name && isSame && !siblings.includes(tracked) ? tracked : name;
  const { index, ignoreFiles } = folder;
  return {
    absolute: folder.absolute + sep + name,
    path: joinPath(folder.path, inClone),
    index,
    indexPath,
    ignoreFiles,
  };
}

function addEntry(tree: Tree, { absolute, path, index, indexPath }: Folder, entry: Dirent): void {
  const gitMode = index?.modes.get(indexPath);
  if (gitMode === GIT_MODE.submodule) tree.submodules.push(path);
  if (entry.isSymbolicLink()) tree.links.push({ path, target: readlinkSync(absolute).replaceAll(sep, "/") });
  if (!entry.isFile()) return;

  const stats = lstatSync(absolute);
  // With core.symlinks=false, the default on Windows, git writes a link as a file that holds its target and no line end.
  const target = gitMode === GIT_MODE.link && stats.size <= MAX_LINK ? readFileSync(absolute, "utf8") : "";
  if (/^[^\0\n]+$/.test(target)) {
    tree.links.push({ path, target });
    return;
  }
  tree.files.push({
    path,
    size: stats.size,
    // Windows keeps no run bits.
    executable: process.platform === "win32" ? gitMode === GIT_MODE.executable : (stats.mode & 0o100) !== 0,
    locator: { file: absolute },
    stamp: stampOf(stats),
    lfs: index?.lfs.has(indexPath) || undefined,
  });
}

function orUnreadable<Value>(tree: Tree, path: string, read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    tree.unreadable.push({ path, reason: errorCode(error) ?? describeError(error) });
    return undefined;
  }
}
