import { posix } from "node:path";
import type { SharedFile, Skill, SkillFile } from "../../schema/manifest.ts";
import { groupBy } from "../base/collections.ts";
import { joinPath } from "../base/paths.ts";
import { compareText } from "../base/text.ts";

/** Without the files in `gone`, and without those that were reached through them, which are added to it. */
export function withoutSharedFiles<File extends SharedFile>(shared: readonly File[], gone: Set<string>): File[] {
  // A shared file is listed after the file that names it.
  for (const { path, namedBy } of shared) if (gone.has(namedBy)) gone.add(path);
  return shared.filter(({ path }) => !gone.has(path));
}

/** A path in the source as the skill would write it: `../../tools/style.md`. */
export function pathFromSkill(skill: Pick<Skill, "path">, path: string): string {
  return posix.relative(`/${skill.path}`, `/${path}`);
}

/** A release's shared files, by their paths from its own folder. */
export function sharedFilesOf(release: Pick<Skill, "path" | "shared">): SharedFile[] {
  return (release.shared ?? []).map((file) => ({ ...file, path: pathFromSkill(release, file.path) }));
}

/** The files that are published only because skills name them, each with the ids of those skills. In order of path. */
export function sharedFilesIn(skills: readonly Skill[]): [path: string, ids: string[]][] {
  const releases = skills.flatMap((skill) => [skill, ...(skill.releases ?? [])].map((release) => ({ skill, release })));
  const own = new Set(
    releases.flatMap(({ skill, release }) =>
      release.files.map(({ path }) => joinPath(skill.scope ?? "", joinPath(release.path, path))),
    ),
  );
  const uses = releases.flatMap(({ skill: { id, scope = "" }, release: { shared = [] } }) =>
    shared.map(({ path }) => ({ id, path: joinPath(scope, path) })),
  );
  return [...groupBy(uses, ({ path }) => path)]
    .filter(([path]) => !own.has(path))
    .sort(([a], [b]) => compareText(a, b))
    .map(([path, group]) => [path, [...new Set(group.map(({ id }) => id))]]);
}

/** Its own files and its shared ones, all by their paths from its own folder. */
export function reachableFilesOf(release: Pick<Skill, "path" | "files" | "shared">): SkillFile[] {
  return [...release.files, ...sharedFilesOf(release)];
}
