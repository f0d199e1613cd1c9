import { accessSync, constants, lstatSync, mkdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import envPaths from "env-paths";
import { getOrAdd } from "../base/collections.ts";
import { attempt } from "../base/errors.ts";

/** The cache's sub-folders. Each entry in one has a name that starts with a SHA-256 in hex. */
export const AREAS = ["derived", "downloads", "git", "skills", "sources"] as const;
export type Area = (typeof AREAS)[number];

export const PRIVATE_FOLDER = { recursive: true, mode: 0o700 };

const foldersFor = new Map<string, [string, ...string[]]>();

/** Where new entries go. */
export function cacheDirectory(): string {
  return cacheDirectories()[0];
}

/** Where entries are looked for. A cache that cannot be written is still read, behind a temporary one that can. */
export function cacheDirectories(): [string, ...string[]] {
  const chosen = resolve(process.env.SKILLQUAY_CACHE_DIR || envPaths("skillquay", { suffix: "" }).cache);
  return getOrAdd(foldersFor, chosen, () => withFallback(chosen));
}

function withFallback(chosen: string): [string, ...string[]] {
  const canWrite = (folder: string) => attempt(() => writableFolder(folder));
  if (canWrite(chosen)) return [chosen];
  const fallback = join(tmpdir(), `skillquay-cache-${process.getuid?.() ?? "user"}`);
  return canWrite(fallback) && isOursAlone(fallback) ? [fallback, chosen] : [chosen];
}

/** Makes the folder, and throws if it cannot be written. */
export function writableFolder(folder: string): string {
  mkdirSync(folder, PRIVATE_FOLDER);
  accessSync(folder, constants.W_OK);
  return folder;
}

/** Another user could have made a folder of that name first. Windows gives each user a temporary folder. */
function isOursAlone(folder: string): boolean {
  const stats = lstatSync(folder);
  return !process.getuid || (stats.isDirectory() && stats.uid === process.getuid() && (stats.mode & 0o077) === 0);
}
