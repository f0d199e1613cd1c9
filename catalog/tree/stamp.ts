// A file's stamp tells that it has not changed, without reading it.
import type { Stats } from "node:fs";

/** The coarsest clock of any file system in use: FAT's. */
const TICK_MS = 2000;

export function stampOf({ mtimeMs, ctimeMs, ino }: Stats): string {
  return `${mtimeMs} ${ctimeMs} ${ino}`;
}

/** A file that is written again within one tick of the clock keeps its stamp, so a fresh stamp proves nothing. */
export function isSettled(stamp: string): boolean {
  return stamp.split(" ", 2).every((time) => Math.abs(Date.now() - Number(time)) > TICK_MS);
}
