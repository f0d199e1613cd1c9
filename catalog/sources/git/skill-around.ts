import { ancestorsOf, baseName, parentOf } from "../../base/paths.ts";
import { pathsInCommit } from "../../git/local.ts";
import type { GitLocation } from "../../git/location.ts";
import { isMarker } from "../../model/markers.ts";

/** The nearest folder above an existing path that is a skill's. A link to one of a skill's files means that skill. */
export async function skillFolderAround({ repository, commit, folder }: GitLocation): Promise<string | undefined> {
  const above = [...ancestorsOf(folder)];
  const contents = above.map((each) => `${each || "."}/`);
  const paths = await pathsInCommit(repository, commit, contents);
  if (!paths.includes(folder)) return undefined;
  const skillFolders = new Set(paths.flatMap((path) => (isMarker(baseName(path)) ? parentOf(path) : [])));
  return above.find((each) => skillFolders.has(each));
}
