import { join, posix, sep } from "node:path";
import { pathFrom } from "../../base/disk-paths.ts";
import { findCheckout } from "../../tree/index.ts";

export type PathFormatter = (file: string) => string;

/** Paths that a terminal or an editor can open from here. */
export function fromWorkingDirectory(root: string): PathFormatter {
  const here = process.cwd() + sep;
  return (file) => {
    const absolute = join(root, file);
    return absolute.startsWith(here) ? absolute.slice(here.length) : absolute;
  };
}

/** Paths that a code host can find, wherever the command ran. Outside a checkout the catalog stands in. */
export function fromRepository(root: string): PathFormatter {
  const folder = pathFrom(findCheckout(root) ?? root, root);
  return (file) => posix.join(folder, file);
}
