// What we write is made aside and then renamed into place, so that a reader sees all of it or none of it.
import { randomUUID } from "node:crypto";
import { lstatSync, mkdirSync, renameSync, rmSync, type WriteFileOptions, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { STAGING_PREFIX } from "./skipped-names.ts";

/** An unused path in a folder. */
export const stagingPath = (parent: string) => join(parent, STAGING_PREFIX + randomUUID());

export function removeTree(path: string): void {
  rmSync(path, { recursive: true, force: true, maxRetries: 3 });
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

/** `stagingFolder` must be on the file's own file system. */
export function replaceFile(
  file: string,
  content: string | Uint8Array,
  { stagingFolder = dirname(file), ...options }: Extract<WriteFileOptions, object> & { stagingFolder?: string } = {},
): void {
  const staged = stagingPath(stagingFolder);
  try {
    writeFileSync(staged, content, { ...options, flag: "wx" });
    renameSync(staged, file);
  } catch (error) {
    removeTree(staged);
    throw error;
  }
}

export type Move = [from: string, to: string];

/** Moves the old paths away, where they exist, and the new ones in. If a rename fails, those before it are undone. */
export function swapPaths(outgoing: Move[], incoming: Move[]): void {
  const present = outgoing.filter(([from]) => lstatSync(from, { throwIfNoEntry: false }));
  const done: Move[] = [];
  try {
    for (const move of [...present, ...incoming]) {
      renameSync(...move);
      done.unshift(move);
    }
  } catch (error) {
    for (const [from, to] of done) renameSync(to, from);
    throw error;
  }
}
