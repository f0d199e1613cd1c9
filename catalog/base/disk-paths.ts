// Paths on this machine. Those inside a source are in paths.ts.

import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { attempt, UserError } from "./errors.ts";

const MAX_LINKS = 40;

export function isLink(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
}

/** Whether a file or a link is there, even a broken one. A folder in its place does not count. */
export function isFileOrLink(path: string): boolean {
  return attempt(() => !lstatSync(path).isDirectory()) ?? false;
}

/** Where writing to a path would land, whether or not anything is there yet. */
export function realPath(path: string, linksFollowed = 0): string {
  if (existsSync(path) || dirname(path) === path) return realpathSync.native(path);
  if (linksFollowed > MAX_LINKS) throw new UserError(`${path} is a link that leads in a circle.`, "Remove it.");
  const parent = realPath(dirname(path), linksFollowed);
  const location = join(parent, basename(path));
  return isLink(location) ? realPath(resolve(parent, readlinkSync(location)), linksFollowed + 1) : location;
}

/** An absolute path as one inside a source, relative to a folder. */
export function pathFrom(folder: string, absolute: string): string {
  return relative(asGitSpells(folder), asGitSpells(absolute)).replaceAll(sep, "/");
}

/** macOS may store an accent apart from its letter, and opens the file by either spelling. git there composes them. */
export function asGitSpells(path: string): string {
  return process.platform === "darwin" ? path.normalize() : path;
}

/** With `/` on every platform, and `.` for the folder itself. */
export function relativePath(folder: string, path: string): string {
  return pathFrom(folder, path) || ".";
}

export function isInside(path: string, folder: string): boolean {
  const way = relativePath(folder, path);
  return way.split("/")[0] !== ".." && !isAbsolute(way);
}

/** A folder and those above it, nearest first. */
export function* upwardsFrom(folder: string): Generator<string> {
  yield folder;
  if (dirname(folder) !== folder) yield* upwardsFrom(dirname(folder));
}
