// Which of a skill's files `submit` pushes: those that the catalog publishes, here and on the branch, and no others.

import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Skill } from "../../schema/manifest.ts";
import { isFileOrLink, pathFrom } from "../base/disk-paths.ts";
import { ancestorsOf, isWithin, joinPath, pathBelow } from "../base/paths.ts";
import { withStaging } from "../base/staging.ts";
import { records } from "../git/index.ts";
import { IGNORED } from "../model/publishing/published.ts";
import { loadTree } from "../read/load-tree.ts";
import { listCommit } from "../tree/index.ts";
import type { AuthorGit } from "./author-git.ts";
import { submitCheck } from "./submit-check.ts";
import type { Workspace } from "./workspace.ts";

export interface LeftBehind {
  /** In the catalog. A folder ends in `/`. */
  path: string;
  reason: string;
}

/** The parent's tree with the skill's published files as they stand on disk. Its hidden files stay as the parent has them. */
export async function treeWithSkill(git: AuthorGit, parent: string, workspace: Workspace, skill: Skill) {
  const { root, tree } = workspace;
  const folder = pathFrom(git.repository, root);
  const inSkill = (paths: { path: string }[]) =>
    paths.map(({ path }) => path).filter((path) => isWithin(path, skill.path));
  const committed = await listCommit(git.repository, parent, folder);
  const deleted = inSkill([...committed.files, ...committed.links]).filter((path) => !isFileOrLink(join(root, path)));
  const inRepository = (path: string) => joinPath(folder, path);
  const write = (paths: string[]) => writeTree(git, parent, [...deleted, ...paths].map(inRepository));

  const here = await submitCheck(skill, workspace, workspace);
  const wanted = inSkill([...tree.files, ...tree.links]).filter((path) => !here(path));
  const draft = await write(wanted);
  // Lint reads the pushed tree, under the branch's own config. What that hides would be pushed unread.
  const there = await submitCheck(skill, workspace, await loadTree(await listCommit(git.repository, draft, folder)));
  const pushed = wanted.filter((path) => !there(path));

  const pathspec = `:(top,literal)${inRepository(skill.path)}`;
  const onDisk = await git.text(["ls-files", "-z", "--cached", "--others", "--full-name", "--", pathspec]);
  const kept = new Set([...pushed, ...deleted].flatMap((path) => [path, ...ancestorsOf(path)]));
  const leftBehind = new Map<string, LeftBehind>();
  for (const path of records(onDisk).map((each) => pathBelow(each, folder))) {
    if (kept.has(path) || !isFileOrLink(join(root, path))) continue;
    const wholeFolder = [...ancestorsOf(path)].findLast((above) => !kept.has(above));
    const shown = wholeFolder === undefined ? path : `${wholeFolder}/`;
    const reason = here(path) ?? (wanted.includes(path) ? (there(path) as string) : IGNORED.reason);
    if (!leftBehind.has(shown)) leftBehind.set(shown, { path: shown, reason });
  }
  return { tree: pushed.length === wanted.length ? draft : await write(pushed), leftBehind: [...leftBehind.values()] };
}

/** The skill's shared files that were edited here and are not on the branch. Other skills use them, so none is pushed. */
export async function editedSharedFiles(git: AuthorGit, parent: string, workspace: Workspace, { shared = [] }: Skill) {
  if (shared.length === 0) return [];
  const folder = pathFrom(git.repository, workspace.root);
  const paths = shared.map(({ path }) => joinPath(folder, workspace.published.resolve(path) ?? path));
  const editedSince = async (commit: string) =>
    records(await git.text(["diff-tree", "-r", "-z", "--name-only", commit, await writeTree(git, commit, paths)]));
  const ownEdits = new Set(await editedSince(await git.text(["merge-base", "HEAD", parent]).catch(() => parent)));
  const reason = "it is a shared file, so commit its change with git";
  return (await editedSince(parent))
    .filter((path) => ownEdits.has(path))
    .map((path): LeftBehind => ({ path: pathBelow(path, folder), reason }));
}

async function writeTree(git: AuthorGit, parent: string, paths: readonly string[]): Promise<string> {
  const input = paths.map((path) => `${path}\0`).join("");
  return withStaging(tmpdir(), async (scratch) => {
    const env = { GIT_INDEX_FILE: join(scratch, "index") };
    await git.run(["read-tree", parent], { env });
    await git.run(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], { env, input });
    return git.text(["write-tree"], { env });
  });
}
