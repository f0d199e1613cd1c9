// Where a skill and all that it needs lie on disk. Paths keep their relation, so that scripts run unchanged.
import type { Skill, SkillFile } from "../../schema/manifest.ts";
import { isArchive, isContainedPath, nameOf } from "../../schema/names.ts";
import { digestOfFiles } from "../base/digest.ts";
import { ancestorsOf, isWithin, joinPath, parentOf, pathBelow } from "../base/paths.ts";
import { type Requirements, requirementsOf, type SkillLookup } from "./requirements.ts";

/** Every path starts at the top of the layout. */
export interface Layout {
  /** The skill's own files, its shared files, and the same of each skill that it requires. */
  files: SkillFile[];
  /** The skill's own folder. */
  folder: string;
  /** What a plugin-root variable stands for. Undefined outside a plugin. */
  pluginRoot?: string;
  required: { skill: Skill; folder: string }[];
  unmet: Requirements["unmet"];
  /** Changes whenever any file does. For a skill that needs nothing else, it is the skill's digest. */
  digest: string;
}

export function layoutOf(catalog: SkillLookup, skill: Skill): Layout {
  return layoutWith(skill, requirementsOf(catalog, skill));
}

export function layoutWith(skill: Skill, { skills, unmet }: Requirements): Layout {
  const all = [skill, ...skills];
  if (skills.length === 0 && !skill.shared?.length) {
    const folder = nameOf(skill.id);
    const pluginRoot = skill.plugin?.path === skill.path ? folder : undefined;
    return { files: filesIn(folder, skill.files), folder, pluginRoot, required: [], unmet, digest: skill.digest };
  }

  // A shared file may be one of a required skill's. The release that was asked for then comes first.
  const files = withoutClashes([
    ...all.flatMap((each) => filesIn(folderOf(each), each.files)),
    ...all.flatMap((each) => filesIn(baseOf(each), each.shared ?? [])),
  ]);
  const pluginRoot = skill.plugin && (skill.path ? joinPath(baseOf(skill), skill.plugin.path) : folderOf(skill));
  const inside = [...files.map(({ path }) => path), pluginRoot ?? folderOf(skill)];
  const top = [...ancestorsOf(folderOf(skill))].find((above) => inside.every((path) => isWithin(path, above))) ?? "";
  const placed = files.map((file) => ({ ...file, path: pathBelow(file.path, top) }));
  return {
    files: placed,
    folder: pathBelow(folderOf(skill), top),
    pluginRoot: pluginRoot === undefined ? undefined : pathBelow(pluginRoot, top),
    required: skills.map((each) => ({ skill: each, folder: pathBelow(folderOf(each), top) })),
    unmet,
    digest: digestOfFiles(placed),
  };
}

/** Each source has a folder to itself. No scope has an `@`, so this one clashes with no other source's. */
function baseOf({ scope }: Skill): string {
  return scope === undefined ? "" : `@${scope}`;
}

/** A skill that is an archive, or the whole of its source, has no folder there, and gets one of its name. */
function folderOf(skill: Skill): string {
  const { id, path } = skill;
  if (!isContainedPath(path)) return joinPath(baseOf(skill), nameOf(id));
  return joinPath(baseOf(skill), isArchive(path) ? joinPath(parentOf(path), nameOf(id)) : path);
}

function filesIn(folder: string, files: readonly SkillFile[]): SkillFile[] {
  return files.map(({ path, digest, size, executable }) => ({
    path: joinPath(folder, path),
    digest,
    size,
    executable,
  }));
}

/** The first file at each path. Releases from different times can also disagree on whether a path is a folder. */
export function withoutClashes(files: readonly SkillFile[]): SkillFile[] {
  const kept = new Map<string, SkillFile>();
  const folders = new Set<string>();
  for (const file of files) {
    if (kept.has(file.path) || folders.has(file.path)) continue;
    const above = folders.has(parentOf(file.path)) ? [] : [...ancestorsOf(file.path)];
    if (above.some((folder) => kept.has(folder))) continue;
    kept.set(file.path, file);
    for (const folder of above) folders.add(folder);
  }
  return [...kept.values()];
}

/** A release's own files and then its shared ones: all the content that it publishes. */
export function allFilesOf({ files, shared = [] }: Pick<Skill, "files" | "shared">): SkillFile[] {
  return [...files, ...shared];
}
