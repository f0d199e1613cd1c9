import { join } from "node:path";
import { shownPath, type Target } from "../target.ts";
import { type Contents, changesBetween, type InstalledCopy, pathsIn } from "./installed-copy.ts";

interface Replacement {
  /** The release that the lock had. */
  before?: Contents;
  /** The release that takes the folder's place, if any. */
  after?: Contents;
  /** The copy in the folder, if it is not one that we installed. */
  edited?: InstalledCopy;
}

/**
 * A line for each of the user's files that is lost when a folder is replaced or removed. A dry run also lists every
 * other file that would be deleted, except those that an update lists as the difference between its releases.
 */
export async function lossesIn(
  { target, dryRun }: { target: Target; dryRun?: boolean },
  folder: string,
  { before, after, edited }: Replacement,
): Promise<string[]> {
  const has = (release: Contents | undefined, path: string) =>
    release !== undefined && [path, path.normalize()].some((name) => Object.hasOwn(release.files, name));
  const differingFrom = (release?: Contents) =>
    new Set(edited ? changesBetween(release?.files ?? {}, edited.textDigests).map(({ path }) => path) : []);
  const [fromBefore, fromAfter] = [differingFrom(before), differingFrom(after)];

  return (await pathsIn(folder)).flatMap((path) => {
    const shown = shownPath(target, join(folder, path));
    const isEdit = fromBefore.has(path.normalize()) && fromAfter.has(path.normalize());
    if (has(after, path)) return isEdit ? `${dryRun ? "would overwrite" : "overwrote"} your ${shown}` : [];
    if (isEdit) return `${dryRun ? "would delete" : "deleted"} your ${shown}`;
    return dryRun && !(after && has(before, path)) ? `would delete ${shown}` : [];
  });
}
