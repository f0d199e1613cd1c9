import { discard } from "../base/staging.ts";
import { entriesIn, entryName, readEntry, readIfWhole, writeEntry } from "./entries.ts";

/** What names a remote source. */
export interface RemoteName {
  /** Without credentials. */
  location: string;
  /** Tells apart two URLs that differ only in what may be secret, such as `?team=a` and `?team=b`. */
  urlDigest: string;
  ref?: string;
  path?: string;
}

/** The last state of a remote source that gave a usable catalog. */
export interface LastGood<State = unknown> extends RemoteName {
  /** When we asked the source and found it in that state, in milliseconds since 1970. */
  askedAt: number;
  /** The digest of the token that was accepted. */
  tokenDigest: string;
  state: State;
}

const nameOf = ({ urlDigest, ref, path }: RemoteName) => entryName([urlDigest, ref, path]);

export function readLastGood<State>(source: RemoteName): LastGood<State> | undefined {
  const bytes = readEntry("sources", nameOf(source));
  return bytes && JSON.parse(bytes.toString());
}

/** Does nothing if another process, which asked later, has finished first. */
export function writeLastGood(lastGood: LastGood): void {
  const { askedAt = 0 } = readLastGood(lastGood) ?? {};
  if (askedAt > lastGood.askedAt && askedAt <= Date.now()) return;
  writeEntry("sources", nameOf(lastGood), Buffer.from(JSON.stringify(lastGood)));
}

/** Drops the copies of one URL that one token fetched, at every ref. */
export function forgetLastGood({ urlDigest, tokenDigest }: Pick<LastGood, "urlDigest" | "tokenDigest">): void {
  for (const [file, lastGood] of allEntries()) {
    if (lastGood.urlDigest === urlDigest && lastGood.tokenDigest === tokenDigest) discard(file);
  }
}

/** Every remote source that the cache knows, the most recently asked first. */
export function cachedSources(): LastGood[] {
  const all = [...allEntries().values()].sort((a, b) => b.askedAt - a.askedAt);
  const names = all.map(nameOf);
  return all.filter((source, index) => names.indexOf(nameOf(source)) === index);
}

/** In ISO 8601, to the second. */
export const checkedAt = ({ askedAt }: LastGood) => new Date(askedAt).toISOString().replace(/\.\d+/, "");

/** By file. The folder also holds entries of other kinds. */
function allEntries(): Map<string, LastGood> {
  const entries = entriesIn("sources").map((file) => [file, JSON.parse(String(readIfWhole(file) ?? "{}"))] as const);
  return new Map(entries.filter(([, entry]) => entry.urlDigest));
}
