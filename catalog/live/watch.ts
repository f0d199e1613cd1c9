// fs.watch rather than chokidar, which keeps track of every file at over ten times the time and memory. We need not
// know what changed.

import { existsSync, type FSWatcher, lstatSync, readdirSync, watch } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { attempt, errorCode } from "../base/errors.ts";
import { isSkippedName } from "../base/skipped-names.ts";
import { cacheDirectories } from "../cache/location.ts";
import { runGit } from "../git/index.ts";
import { findCheckout, isRuleFile, statusOf, upwardsInCheckout } from "../tree/index.ts";

/** Here one watch covers a whole tree. Elsewhere each folder needs its own. */
const WATCHES_TREES = process.platform === "darwin" || process.platform === "win32";

/** Linux may allow as few as 8,192 watches to all of a user's programs together. */
const MAX_WATCHES = 2000;

/** What git writes for a commit, a checkout or `git add`, and its own list of patterns to ignore. */
const GIT_STATE = /^(HEAD(\.lock)?|index|tables\.list|exclude)$/;
/** One git command is many events. */
const RESTART_MS = 100;

interface WatchEvents {
  /** Also called once the watch has begun, for whatever changed before that. */
  onChange(): void;
  /** The folders cannot be watched, so the caller has to look for itself. The watch has ended. */
  onFailure(): void;
}

/** Watches folders, except the parts that no source reads. Never keeps the process alive. Returns a stop function. */
export async function watchFolders(roots: readonly string[], { onChange, onFailure }: WatchEvents) {
  const watchers = new Map<string, FSWatcher>();
  let outerWatchers: FSWatcher[] = [];
  let unread = new Set<string>();
  let hasEnded = false;
  let restarting: NodeJS.Timeout | undefined;

  async function start(): Promise<void> {
    const surroundings = await Promise.all(roots.map(surroundingsOf));
    closeAll();
    if (hasEnded) return;
    unread = new Set([...cacheDirectories(), ...surroundings.flatMap(({ ignored }) => ignored)]);
    const onOuterEvent = (_: string, name: string | null) => {
      if (name && (GIT_STATE.test(name) || isRuleFile(name))) restart();
    };
    outerWatchers = [...new Set(surroundings.flatMap(({ outside }) => outside))].flatMap(
      (folder) => attempt(() => watch(folder, { persistent: false }, onOuterEvent).on("error", fail)) ?? [],
    );
    for (const root of roots) add(root);
    if (!hasEnded) onChange();
  }

  /** For a commit, or a change to what git ignores. */
  function restart(): void {
    clearTimeout(restarting);
    restarting = setTimeout(() => start().catch(fail), RESTART_MS).unref();
  }

  function isRead(folder: string, relative: string): boolean {
    const names = relative.split(sep);
    return !names.some((name, last) => isSkippedName(name) || unread.has(join(folder, ...names.slice(0, last + 1))));
  }

  function add(folder: string): void {
    if (hasEnded || watchers.has(folder)) return;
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
    // A rule file holds even if git ignores it.
    const isRule = isRuleFile(basename(name)) || (name === ".git" && event === "rename");
    if (isRule && isRead(folder, dirname(name))) restart();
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

  function closeAll(): void {
    for (const watcher of [...watchers.values(), ...outerWatchers]) watcher.close();
    watchers.clear();
  }

  function stop(): void {
    hasEnded = true;
    closeAll();
  }

  function fail(): void {
    stop();
    onFailure();
  }

  await start();
  return stop;
}

function subfoldersOf(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? entry.name : []));
}

/** What git ignores in a folder, and the folders outside it in which a change can alter how it is read. */
async function surroundingsOf(root: string): Promise<{ ignored: string[]; outside: string[] }> {
  const top = findCheckout(root);
  if (!top) return { ignored: [], outside: [] };
  const [status, gitFolders] = await Promise.all([
    statusOf(root),
    runGit(root, ["rev-parse", "--git-dir", "--git-path", "info", "--git-path", "reftable"]),
  ]);
  return {
    ignored: status.flatMap((line) => (line.startsWith("!! ") ? resolve(top, line.slice(3)) : [])),
    outside: [
      ...upwardsInCheckout(root).slice(1),
      ...gitFolders
        .trim()
        .split("\n")
        .map((path) => resolve(root, path)),
    ],
  };
}
