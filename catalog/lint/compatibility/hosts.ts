import { formatBytes } from "../../../schema/limits.ts";
import { groupBy, totalSize } from "../../base/collections.ts";
import { ancestorsOf } from "../../base/paths.ts";
import { counted } from "../../base/text.ts";

// What a channel or platform cannot carry. Lint and the channel itself ask the same question, so they agree.

const EXTENSION_FILES = 512;
const EXTENSION_BYTES = 16 * 1024 * 1024;
const REFUSED_BY_WINDOWS = /[<>:"|?*\\\p{Cc}]|[. ](\/|$)|(^|\/)(con|prn|aux|nul|com[1-9]|lpt[1-9])(\.|\/|$)/iu;

/** Which limit of the Skills extension these files are past, as a clause. */
export function extensionObstacle(files: readonly { size: number }[]): string | undefined {
  if (files.length > EXTENSION_FILES) return `it has more than ${counted(EXTENSION_FILES, "file")}`;
  if (totalSize(files) > EXTENSION_BYTES) return `its files come to more than ${formatBytes(EXTENSION_BYTES)}`;
  return undefined;
}

export function isRefusedByWindows(path: string): boolean {
  return REFUSED_BY_WINDOWS.test(path);
}

/** Groups of files or folders that are one name where letter case and the form of accents do not count. */
export function caseTwins(paths: readonly string[]): [string, ...string[]][] {
  const withFolders = new Set(paths.flatMap((path) => [path, ...ancestorsOf(path)]));
  return [...groupBy(withFolders, (path) => path.normalize().toLowerCase()).values()].filter(
    ({ length }) => length > 1,
  );
}
