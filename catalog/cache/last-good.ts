import { entriesIn, entryName, readEntry, readIfWhole, writeEntry } from "./entries.ts";

/** What names a remote source. The location holds no credentials. */
export interface RemoteName {
  location: string;
  ref?: string;
  path?: string;
}

/** The last state of a remote source that gave a usable catalog. */
export interface LastGood<State = unknown> extends RemoteName {
  /** When the source was last seen in that state, in ISO 8601. */
  checked: string;
  state: State;
}

const nameOf = ({ location, ref, path }: RemoteName) => entryName([location, ref, path]);

export function readLastGood<State>(source: RemoteName): LastGood<State> | undefined {
  const bytes = readEntry("sources", nameOf(source));
  return bytes && JSON.parse(bytes.toString());
}

export function writeLastGood<State>(source: RemoteName, state: State): LastGood<State> {
  const lastGood = { ...source, checked: new Date().toISOString().replace(/\.\d+/, ""), state };
  writeEntry("sources", nameOf(source), Buffer.from(JSON.stringify(lastGood)));
  return lastGood;
}

/** Every remote source that the cache knows, the most recently checked first. */
export function cachedSources(): LastGood[] {
  const all = entriesIn("sources")
    .flatMap((file) => readIfWhole(file) ?? [])
    .map((bytes): LastGood => JSON.parse(bytes.toString()))
    .sort((a, b) => Date.parse(b.checked) - Date.parse(a.checked));
  const names = all.map(nameOf);
  return all.filter((source, index) => names.indexOf(nameOf(source)) === index);
}
