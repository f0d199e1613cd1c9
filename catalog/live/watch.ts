// fs.watch rather than chokidar, which keeps track of every file at over ten times the time and memory. We need not
// know what changed.

import { existsSync, type FSWatcher, lstatSync, readdirSync, watch } from "node:fs";
import { basename, join, sep } from "node:path";
import { attempt, errorCode } from "../base/errors.ts";
import { isSkippedName } from "../base/skipped-names.ts";
import { cacheDirectories } from "../cache/location.ts";
import { findCheckout, readCheckoutIndex } from "../tree/checkout.ts";

/** Here one watch covers a whole tree. Elsewhere each folder needs its own. */
const WATCHES_TREES = process.platform === "darwin" || process.platform === "win32";

/** Linux may allow as few as 8,192 watches to all of a user's programs together. */
const MAX_WATCHES = 2000;

interface WatchEvents {
  /** Also called once the watch has begun, for whatever changed before that. */
  onChange(): void;
  /** The folders cannot be watched, so the caller has to look for itself. The watch has ended. */
  onFailure(): void;
}

/** Watches folders, except the parts that no source reads. Never keeps the process alive. Returns a stop function. */
export async function watchFolders(roots: readonly string[], { onChange, onFailure }: WatchEvents) {
  const unread = new Set([...cacheDirectories(), ...(await Promise.all(roots.map(ignoredByGit))).flat()]);
  const watchers = new Map<string, FSWatcher>();
  let hasFailed = false;

  function isRead(folder: string, relative: string): boolean {
    const names = relative.split(sep);
    return !names.some((name, last) => isSkippedName(name) || unread.has(join(folder, ...names.slice(0, last + 1))));
  }

  function add(folder: string): void {
    if (hasFailed || watchers.has(folder)) return;
    try {
      // The watch comes before the listing, so that no new sub-folder can slip between them.
      const options = { persistent: false, recursive: WATCHES_TREES };
      const watcher = watch(folder, options, (event, name) => onEvent(folder, event, name ?? ""));
      watchers.set(folder, watcher.on("error", fail));
      const inside = WATCHES_TREES ? [] : subfoldersOf(folder).filter((name) => isRead(folder, name));
      if (watchers.size + inside.length > MAX_WATCHES) fail();
      for (const name of inside) add(join(folder, name));
    } catch (error) {
      stopWithin(folder);
      if (!["ENOENT", "ENOTDIR", "EACCES"].includes(errorCode(error) ?? "")) fail();
    }
  }

  function onEvent(folder: string, event: string, name: string): void {
    if (!isRead(folder, name)) return;
    const path = join(folder, name);
    // A watched folder reports its own removal under its own name, and a root has no parent to report its return.
    if (roots.includes(folder) && name === basename(folder) && !existsSync(path)) fail();
    if (event === "rename" && !WATCHES_TREES) {
      stopWithin(path);
      if (attempt(() => lstatSync(path).isDirectory())) add(path);
    }
    onChange();
  }

  function stopWithin(top: string): void {
    if (!watchers.has(top)) return;
    for (const [folder, watcher] of watchers) {
      if (folder !== top && !folder.startsWith(top + sep)) continue;
      watcher.close();
      watchers.delete(folder);
    }
  }

  function stop(): void {
    for (const root of roots) stopWithin(root);
  }

  function fail(): void {
    hasFailed = true;
    stop();
    onFailure();
  }

  for (const root of roots) add(root);
  if (!hasFailed) onChange();
  return stop;
}

function subfoldersOf(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? entry.name : []));
}

async function ignoredByGit(folder: string): Promise<string[]> {
  const index = findCheckout(folder) ? await readCheckoutIndex(folder) : undefined;
  return [...(index?.ignored ?? [])].map((path) => join(folder, path));
}
