import { posix } from "node:path";
import type { SharedFile, Skill, SkillFile } from "../../schema/manifest.ts";
import { digestOfFiles } from "../base/digest.ts";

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

/** Differs whenever a shared file does. Undefined for a release that has none. */
export function sharedDigestOf(release: Pick<Skill, "path" | "shared">): string | undefined {
  return release.shared?.length ? digestOfFiles(sharedFilesOf(release)) : undefined;
}

/** Its own files and its shared ones, all by their paths from its own folder. */
export function reachableFilesOf(release: Pick<Skill, "path" | "files" | "shared">): SkillFile[] {
  return [...release.files, ...sharedFilesOf(release)];
}
