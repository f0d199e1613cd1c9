import { ancestorsOf, joinPath, parentOf } from "../base/paths.ts";
import type { Layout } from "../model/disk-layout.ts";
import { type DeadReference, pathsMeantBy } from "../model/written-paths.ts";
import type { OpenFile } from "../read/open-file.ts";
import { nothingAt } from "../read/shared/destinations.ts";
import { isForAgents, outsideReferencesOf } from "../read/shared/references.ts";

/** The paths that a skill names and that do not come with it, for when its source is not at hand. */
export function deadReferencesOf(
  skill: { description: string; entry: string; files: readonly OpenFile[] },
  { folder, pluginRoot, files }: Pick<Layout, "folder" | "pluginRoot" | "files">,
): DeadReference[] {
  const named = outsideReferencesOf(skill.files, skill.entry, "checked") ?? [];
  const sharedFolders = [...new Set(files.map(({ path }) => parentOf(path)))];
  const known = new Set([...files.map(({ path }) => path), ...sharedFolders.flatMap((at) => [at, ...ancestorsOf(at)])]);
  return named.flatMap(({ path, sourcePath, references }) => {
    const place = { file: joinPath(folder, path), skillFolder: folder, pluginRoot, sharedFolders };
    return (isForAgents(place.file, folder, skill.entry) ? references : []).flatMap((reference) => {
      const paths = pathsMeantBy(reference, place);
      return paths.some((each) => known.has(each))
        ? []
        : { ...reference, ...nothingAt(paths, place), file: sourcePath, skill };
    });
  });
}
