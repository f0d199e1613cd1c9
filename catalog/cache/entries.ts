// The cache takes no locks. Every entry is made aside and renamed into place, so it is whole or absent.

import { mkdirSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { crc32 } from "node:zlib";
import { digestOf, hexOf } from "../base/digest.ts";
import { attempt } from "../base/errors.ts";
import { replaceFile } from "../base/staging.ts";
import { type Area, cacheDirectories, cacheDirectory, PRIVATE_FOLDER } from "./location.ts";
import { noteGrowth } from "./prune.ts";

/** A checksum ends each file. It shows damage at a fraction of the cost of hashing or validating again. */
const CHECKSUM_BYTES = 4;

export function entryName(key: unknown): string {
  return hexOf(digestOf(JSON.stringify(key)));
}

/** The entry's bytes. A damaged entry counts as absent, and so is made again. */
export function readEntry(area: Area, name: string): Buffer | undefined {
  for (const directory of cacheDirectories()) {
    const file = join(directory, area, name);
    const bytes = readIfWhole(file);
    if (!bytes) continue;
    markUsed(file);
    return bytes;
  }
  return undefined;
}

export function readIfWhole(file: string): Buffer | undefined {
  const sealed = attempt(() => readFileSync(file));
  if (!sealed || sealed.length < CHECKSUM_BYTES) return undefined;
  const bytes = sealed.subarray(0, -CHECKSUM_BYTES);
  return sealed.readUInt32BE(bytes.length) === checksumOf(bytes) ? bytes : undefined;
}

export function writeEntry(area: Area, name: string, bytes: Uint8Array): void {
  const file = join(cacheDirectory(), area, name);
  const sealed = Buffer.concat([bytes], bytes.length + CHECKSUM_BYTES);
  sealed.writeUInt32BE(checksumOf(bytes), bytes.length);
  // A cache that cannot be written only costs time.
  attempt(() => {
    mkdirSync(dirname(file), PRIVATE_FOLDER);
    replaceFile(file, sealed, { mode: 0o600 });
    noteGrowth(sealed.length);
  });
}

/** Never 0 for no bytes, so that a file of zeros does not pass for an empty entry. */
function checksumOf(bytes: Uint8Array): number {
  return bytes.length === 0 ? 1 : crc32(bytes);
}

/** The paths of all that an area holds. */
export function entriesIn(area: Area): string[] {
  const folders = cacheDirectories().map((directory) => join(directory, area));
  return folders.flatMap((folder) => attempt(() => readdirSync(folder).map((name) => join(folder, name))) ?? []);
}

/** Pruning goes by an entry's modification time. What cannot be marked cannot be pruned either. */
export function markUsed(path: string): void {
  attempt(() => utimesSync(path, new Date(), new Date()));
}
