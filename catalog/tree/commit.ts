import { posix } from "node:path";
import { isConfigFile, isContainedPath } from "../../schema/names.ts";
import { UserError } from "../base/errors.ts";
import { ancestorsOf, baseName, isWithin, parentOf, pathBelow } from "../base/paths.ts";
import { decodeText } from "../base/text.ts";
import { type GitLocation, readObjects, records, runGit } from "../git/index.ts";
import { isRuleFile } from "./rule-files.ts";
import { emptyTree, type Tree, type TreeFile } from "./tree.ts";

export const GIT_MODE = { executable: "100755", link: "120000", submodule: "160000" };

/** No file system stores a longer target, so a larger "link" is not read. */
export const MAX_LINK = 4096;

export interface GitEntry {
  path: string;
  mode: string;
  oid: string;
  size: number;
}

/** A commit's files below `folder`, straight from git's objects: no checkout, filter or LFS download. */
export async function listCommit(repository: string, commit: string, folder = ""): Promise<Tree> {
  const prefix = folder && `${folder}/`;
  const above = Array.from(ancestorsOf(folder), (ancestor) => `${ancestor || "."}/`);
  const [entries, outer] = await Promise.all([
    listEntries(repository, commit, ["-r", "--long"], prefix ? [prefix] : []),
    folder ? listEntries(repository, commit, ["--long"], above) : [],
  ]);
  const inside = entries.flatMap((entry) =>
    entry.path.startsWith(prefix) ? { ...entry, path: pathBelow(entry.path, folder) } : [],
  );
  const tree = await treeOfEntries(repository, inside);
  if (outer.some(({ path, mode }) => mode === GIT_MODE.submodule && isWithin(folder, path))) tree.submodules.push("");
  return { ...tree, folder, ruleFiles: folder ? await outerRuleFiles({ repository, commit, folder }, outer) : [] };
}

async function outerRuleFiles({ repository, commit, folder }: GitLocation, entries: GitEntry[]): Promise<TreeFile[]> {
  const ruleFiles = entries.filter(({ path }) => isRuleFile(path));
  const { files, links } = await treeOfEntries(repository, ruleFiles);
  for (const { path, target } of links.filter((link) => isConfigFile(baseName(link.path)))) {
    const real = posix.join(parentOf(path), target);
    const inRepository =
      isContainedPath(real) && !target.startsWith("/") ? await listEntries(repository, commit, ["--long"], [real]) : [];
    const [file] = (await treeOfEntries(repository, inRepository)).files;
    const hint = "Replace it with the file itself.";
    if (!file) throw new UserError(`${path} is a link that leads to no file in the repository.`, hint);
    files.push({ ...file, path });
  }
  return files.map((file) => ({ ...file, path: posix.relative(`/${folder}`, `/${file.path}`) }));
}

/** Only `--long` gives sizes, and for that git needs the files, which a partial clone may lack. */
export async function listEntries(repository: string, commit: string, flags: string[], paths: string[] = []) {
  const listing = await runGit(repository, ["ls-tree", ...flags, "-z", "--full-tree", commit, "--", ...paths]);
  return records(listing).flatMap((record) => {
    const tab = record.indexOf("\t");
    const [mode = "", type, oid = "", size] = record.slice(0, tab).split(/ +/);
    return type === "tree" ? [] : [{ path: record.slice(tab + 1), mode, oid, size: Number(size) || 0 }];
  });
}

async function treeOfEntries(repository: string, entries: readonly GitEntry[]): Promise<Tree> {
  return toTree(repository, entries, await readLinkTargets(repository, entries));
}

/** The target of each link among these entries, by its object. */
export async function readLinkTargets(repository: string, entries: readonly GitEntry[]): Promise<Map<string, string>> {
  const links = entries.filter(({ mode, size }) => mode === GIT_MODE.link && size <= MAX_LINK);
  const oids = [...new Set(links.map(({ oid }) => oid))];
  return new Map((await readObjects(repository, oids)).map((bytes, at) => [oids[at] as string, decodeText(bytes)]));
}

export function toTree(repository: string, entries: readonly GitEntry[], linkTargets: Map<string, string>): Tree {
  const tree = emptyTree();
  for (const { path, mode, oid, size } of entries) {
    const target = mode === GIT_MODE.link ? linkTargets.get(oid) : undefined;
    if (mode === GIT_MODE.submodule) tree.submodules.push(path);
    else if (target !== undefined) tree.links.push({ path, target });
    else tree.files.push({ path, size, executable: mode === GIT_MODE.executable, locator: { repository, oid } });
  }
  return tree;
}
