import type { Release, SharedFile, Skill, SkillFile } from "../../schema/manifest.ts";
import { groupBy } from "../base/collections.ts";
import { isWithin, joinPath, parentOf, pathBelow } from "../base/paths.ts";
import { compareText } from "../base/text.ts";

export type AnyRelease = Skill | Release;

/** The present release and then the past ones, as the manifest stores them. */
export const storedReleasesOf = (skill: Skill): AnyRelease[] => [skill, ...(skill.releases ?? [])];

/** Without the files in `gone`, and without those that were reached through them, which are added to it. */
export function withoutSharedFiles<File extends SharedFile>(shared: readonly File[], gone: Set<string>): File[] {
  // A shared file is listed after the file that names it.
  for (const { path, namedBy } of shared) if (gone.has(namedBy)) gone.add(path);
  return shared.filter(({ path }) => !gone.has(path));
}

/** A path in the source as the skill would write it: `../../tools/style.md`. */
export function pathFromSkill(skill: Pick<Skill, "path">, path: string): string {
  let [folder, climb] = [skill.path, ""];
  for (; !isWithin(path, folder); folder = parentOf(folder)) climb += "../";
  return path === folder ? climb.slice(0, -1) : climb + pathBelow(path, folder);
}

/** A release's shared files, by their paths from its own folder. */
export function sharedFilesOf(release: Pick<Skill, "path" | "shared">): SharedFile[] {
  return (release.shared ?? []).map((file) => ({ ...file, path: pathFromSkill(release, file.path) }));
}

/** The files that are published only because skills name them, each with the ids of those skills. In order of path. */
export function sharedFilesIn(skills: readonly Skill[]): [path: string, ids: string[]][] {
  const own = new Set<string>();
  const uses: { id: string; path: string }[] = [];
  for (const skill of skills) {
    const { id, scope = "" } = skill;
    for (const { path: folder, files, shared = [] } of storedReleasesOf(skill)) {
      for (const { path } of files) own.add(joinPath(scope, joinPath(folder, path)));
      for (const { path } of shared) uses.push({ id, path: joinPath(scope, path) });
    }
  }
  return [...groupBy(uses, ({ path }) => path)]
    .filter(([path]) => !own.has(path))
    .sort(([a], [b]) => compareText(a, b))
    .map(([path, group]) => [path, [...new Set(group.map(({ id }) => id))]]);
}

/** Its own files and its shared ones, all by their paths from its own folder. */
export function reachableFilesOf(release: Pick<Skill, "path" | "files" | "shared">): SkillFile[] {
  return [...release.files, ...sharedFilesOf(release)];
}
