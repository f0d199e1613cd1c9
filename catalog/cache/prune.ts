import { lstatSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../base/errors.ts";
import { STAGING_PREFIX } from "../base/skipped-names.ts";
import { discard } from "../base/staging.ts";
import { AREAS, type Area, cacheDirectory } from "./location.ts";

const HOUR = 60 * 60 * 1000;
const DAY = 24 * HOUR;
const MAX_UNUSED = 30 * DAY;
const DEFAULT_LIMIT_MIB = 2048;

/** How long after its last use an entry stays even in a full cache, since a server or an agent may be reading it. */
const SPARED: Record<Area, number> = { derived: 0, downloads: HOUR, git: HOUR, skills: DAY, sources: MAX_UNUSED };

const ENTRY_NAME = /^[0-9a-f]{64}(\.|$)/;
const LAST_PRUNED = ".skillquay-pruned";

let grownBy = 0;

/** Called after each write. Prunes once an hour, and whenever this process has added a tenth of the limit. */
export function noteGrowth(bytes: number): void {
  grownBy += bytes;
  const stamp = join(cacheDirectory(), LAST_PRUNED);
  const prunedAt = lstatSync(stamp, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (Date.now() - prunedAt < HOUR && grownBy < limitInBytes() / 10) return;
  grownBy = 0;
  attempt(() => writeFileSync(stamp, "", { mode: 0o600 }));
  prune();
}

/** Removes what has long gone unused, and then the least recently used until the rest fits the limit. */
export function prune(): void {
  const entries = AREAS.flatMap(entriesOf).sort((a, b) => b.unusedFor - a.unusedFor);
  let excess = entries.reduce((sum, { bytes }) => sum + bytes, 0) - limitInBytes();
  for (const { path, bytes, unusedFor, sparedFor, expiresAfter } of entries) {
    if (unusedFor < expiresAfter && (excess <= 0 || unusedFor < sparedFor)) continue;
    discard(path);
    excess -= bytes;
  }
}

/** Copies of one repository share files by hard links, so each counts its share. */
export function bytesAt(path: string): number {
  const stats = lstatSync(path);
  if (!stats.isDirectory()) return stats.size / Math.max(1, stats.nlink);
  return readdirSync(path).reduce((sum, name) => sum + bytesAt(join(path, name)), 0);
}

/** Another process may be pruning too, so anything can vanish at any moment. */
function entriesOf(area: Area) {
  const folder = join(cacheDirectory(), area);
  return (attempt(() => readdirSync(folder)) ?? []).flatMap((name) => {
    const isUnfinished = name.startsWith(STAGING_PREFIX);
    if (!isUnfinished && !ENTRY_NAME.test(name)) return [];
    const path = join(folder, name);
    const [sparedFor, expiresAfter] = isUnfinished ? [HOUR, HOUR] : [SPARED[area], MAX_UNUSED];
    const measure = () => ({ bytes: bytesAt(path), unusedFor: Math.max(0, Date.now() - lstatSync(path).mtimeMs) });
    return attempt(() => ({ path, ...measure(), sparedFor, expiresAfter })) ?? [];
  });
}

function limitInBytes(): number {
  const mebibytes = Number(process.env.SKILLQUAY_CACHE_MIB);
  return (mebibytes > 0 ? mebibytes : DEFAULT_LIMIT_MIB) * 1024 * 1024;
}
