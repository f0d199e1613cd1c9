import { groupBy } from "../../catalog/base/collections.ts";
import { isWithin, joinPath } from "../../catalog/base/paths.ts";
import { counted } from "../../catalog/base/text.ts";
import { formatBytes } from "../../schema/limits.ts";
import type { SkillFile } from "../../schema/manifest.ts";
import { REPLY_BYTES } from "./pages.ts";

/** A file, or a folder with the number of files below it. */
export type Child = { path: string; file: SkillFile } | { path: string; file?: undefined; count: number };

/** What lies directly in a folder of a skill. Empty when there is no such folder. */
export function childrenOf(files: readonly SkillFile[], folder: string): Child[] {
  const depth = folder === "" ? 0 : folder.split("/").length;
  const below = files.filter(({ path }) => path !== folder && isWithin(path, folder));
  const groups = groupBy(below, ({ path }) => joinPath(folder, path.split("/")[depth] as string));
  return [...groups].map(([path, [file, ...others]]) =>
    file.path === path ? { path, file } : { path, count: others.length + 1 },
  );
}

/** A path that `read_skill_file` takes. A size is worth its tokens only where it warns of more than one page. */
export function lineOf(child: Child): string {
  if (!child.file) return `${showPath(`${child.path}/`)} (${counted(child.count, "file")})`;
  return showPath(child.path) + (child.file.size > REPLY_BYTES ? ` (${formatBytes(child.file.size)})` : "");
}

/** A name with a line break in it must not pass for two. */
export function showPath(path: string): string {
  return /\p{Cc}/u.test(path) ? JSON.stringify(path) : path;
}
