// What we write is made aside and then renamed into place, so that a reader sees all of it or none of it.

import { randomUUID } from "node:crypto";
import {
  chmodSync,
  chownSync,
  lstatSync,
  mkdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import { isInside, realPath, upwardsFrom } from "./disk-paths.ts";
import { attempt, errorCode } from "./errors.ts";
import { STAGING_PREFIX } from "./skipped-names.ts";

/** An unused path in a folder. */
const stagingPath = (parent: string) => join(parent, STAGING_PREFIX + randomUUID());

/** A virus scanner holds what has just been written. Other systems meet one only on a Windows drive or share. */
const MAX_HELD_MS = process.platform === "win32" ? 10_000 : 500;

/** Renames, and waits for a program that holds the path to let go. */
export function move(from: string, to: string): void {
  for (let waited = 0, pause = 10; ; waited += pause, pause = Math.min(pause * 2, 250)) {
    try {
      renameSync(from, to);
      return;
    } catch (error) {
      if (waited >= MAX_HELD_MS || !["EPERM", "EACCES", "EBUSY"].includes(errorCode(error) ?? "")) throw error;
      // Blocks, so that nothing else in this process sees a swap that is half done.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
}

export function removeTree(path: string): void {
  rmSync(path, { recursive: true, force: true, maxRetries: 9 });
}

/** Removes a path if it can. It is renamed first, so that a kill leaves no half of it under its name. */
export function discard(path: string): void {
  const aside = stagingPath(dirname(path));
  // Another process may be removing it too.
  attempt(() => {
    move(path, aside);
    removeTree(aside);
  });
}

/** Makes a folder and those above it. The result removes the ones that it made, as far as they are still empty. */
export function makeFolders(folder: string): () => void {
  const first = mkdirSync(resolve(folder), { recursive: true });
  return () =>
    attempt(() => {
      for (const made of upwardsFrom(resolve(folder))) if (first && isInside(made, first)) rmdirSync(made);
    });
}

/** Gives `work` an empty private folder in `parent`, and removes it afterwards. */
export async function withStaging<Result>(parent: string, work: (staging: string) => Promise<Result>): Promise<Result> {
  const staging = stagingPath(parent);
  mkdirSync(staging, { mode: 0o700 });
  try {
    return await work(staging);
  } finally {
    removeTree(staging);
  }
}

interface ReplaceOptions {
  /** Must be on the file's own file system. The default is the file's folder. */
  stagingFolder?: string;
  mode?: number;
  /** Wait until the bytes are on the disk. */
  flush?: boolean;
  beforeRename?(staged: string): void;
}

export function replaceFile(file: string, content: string | Uint8Array, options: ReplaceOptions = {}): void {
  const { stagingFolder = dirname(file), mode, flush, beforeRename } = options;
  const staged = stagingPath(stagingFolder);
  try {
    writeFileSync(staged, content, { mode, flush, flag: "wx" });
    beforeRename?.(staged);
    move(staged, file);
  } catch (error) {
    removeTree(staged);
    throw error;
  }
}

/**
 * Writes a file of the user's: follows a link to it, and keeps its mode and owner. write-file-atomic would do that
 * too, but on a full disk it renames a cut file into place.
 */
export function saveFile(path: string, content: string | Uint8Array, beforeRename?: () => void): void {
  const file = realPath(path);
  const before = statSync(file, { throwIfNoEntry: false });
  replaceFile(file, content, {
    mode: before?.mode,
    flush: true,
    beforeRename(staged) {
      if (before) {
        // This fails if we are not in its group.
        attempt(() => chownSync(staged, process.getuid?.() === 0 ? before.uid : -1, before.gid));
        chmodSync(staged, before.mode);
      }
      beforeRename?.();
    },
  });
}

export type Move = [from: string, to: string];

/** Moves the old paths away, where they exist, and the new ones in. If a rename fails, those before it are undone. */
export function swapPaths(outgoing: Move[], incoming: Move[]): void {
  const present = outgoing.filter(([from]) => lstatSync(from, { throwIfNoEntry: false }));
  const done: Move[] = [];
  try {
    for (const step of [...present, ...incoming]) {
      move(...step);
      done.unshift(step);
    }
  } catch (error) {
    for (const [from, to] of done) move(to, from);
    throw error;
  }
}
