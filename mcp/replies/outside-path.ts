// Paths that lead out of a skill's folder, to its shared files and to the skills that it requires.
import { posix } from "node:path";
import { UserError } from "../../catalog/base/errors.ts";
import { ancestorsOf, cleanPath, isWithin, parentOf } from "../../catalog/base/paths.ts";
import { shortenForMessage, someOf } from "../../catalog/base/text.ts";
import type { Layout } from "../../catalog/model/disk-layout.ts";
import { PLUGIN_ROOT_VARIABLE } from "../../catalog/model/plugins/file-names.ts";
import { pathFromSkill } from "../../catalog/model/shared-files.ts";
import type { Skill, SkillFile } from "../../schema/manifest.ts";

/** A path in the layout as the skill would write it. */
export const fromSkill = ({ folder }: Layout, path: string) => pathFromSkill({ path: folder }, path);

/** The files of a layout that are not the skill's own, by their paths from its folder. */
export function outsideFilesOf(layout: Layout): SkillFile[] {
  return layout.files
    .filter(({ path }) => !isWithin(path, layout.folder))
    .map((file) => ({ ...file, path: fromSkill(layout, file.path) }));
}

/** What `${CLAUDE_PLUGIN_ROOT}/x` is from the skill's folder. Undefined for any other path, and outside a plugin. */
export function fromPluginRoot(layout: Layout, typed: string): string | undefined {
  const [first = "", ...rest] = cleanPath(typed).split("/");
  if (layout.pluginRoot === undefined || !PLUGIN_ROOT_VARIABLE.test(first)) return undefined;
  return fromSkill(layout, posix.join(layout.pluginRoot, ...rest));
}

/**
 * The path, among `known`, that an agent means when it copies one out of some file of the skill. It does not say which
 * file, so each folder that the path could count from is tried, the likeliest first.
 */
export function findOutsidePath(skill: Skill, layout: Layout, typed: string, known: ReadonlySet<string>) {
  const path = cleanPath(typed).replace(/^(@(?=\.)|[${][^/]*\/)/, "");
  const from = (folders: string[]) =>
    folders.map((folder) => fromSkill(layout, posix.join(layout.folder, folder, path)));
  const foldersOf = (files: readonly SkillFile[]) => [...new Set(files.flatMap((file) => [...ancestorsOf(file.path)]))];
  const shared = skill.shared ?? [];
  const climbs = isWithin(path, "..");
  const readings = [
    from([""]),
    from(climbs ? foldersOf(skill.files) : []),
    from([skill.plugin?.path ?? [], ""].flat().map((root) => pathFromSkill(skill, root))),
    shared
      .filter((file) => posix.join(parentOf(file.namedBy), path) === file.path)
      .map((file) => pathFromSkill(skill, file.path)),
    layout.files
      .filter((file) => typed.startsWith("/") && typed.endsWith(`/${file.path}`))
      .map((file) => fromSkill(layout, file.path)),
    from(foldersOf(outsideFilesOf(layout))),
  ];
  for (const reading of readings) {
    const found = [...new Set(reading)].filter((each) => each !== "" && known.has(each));
    if (found.length > 1)
      throw new UserError(`"${shortenForMessage(typed)}" could mean ${someOf(found)}.`, "Name one of them.");
    if (found.length === 1) return found[0];
  }
  return undefined;
}
