// git merges a lock line by line, and so finds conflicts between entries that are merely neighbours. We merge by entry.
import { isDeepStrictEqual } from "node:util";
import type { FollowedCatalog, LockedSkill } from "../../../schema/lock.ts";

export type Versions<Value> = [base: Value, ours: Value, theirs: Value];
/** The parts of a lock that are merged. Any other is taken from our branch. */
interface Parts {
  skills: Map<string, LockedSkill>;
  packs: Map<string, string[]>;
  catalogs: Map<string, FollowedCatalog>;
  others: Record<string, unknown>;
}
type Entry = Partial<LockedSkill & FollowedCatalog>;

const CONFLICT = /^<{7}.*\r?\n([\s\S]*?)^(?:\|{7}[\s\S]*?^)?={7}\r?\n([\s\S]*?)^>{7}.*\r?\n?/gm;

/** A text with our side of each conflict, and with theirs. */
export const sidesOf = (text: string) => ["$1", "$2"].map((side) => text.replace(CONFLICT, side));

/** Keeps the changes of both branches. `settle` is asked for each skill that they changed in different ways. */
export function mergeLocks<Lock extends Parts>(
  locks: Versions<Lock>,
  settle: (id: string) => LockedSkill | undefined,
): Lock {
  const [, ours, theirs] = locks;
  const partOf = <Key extends keyof Parts>(key: Key) => locks.map((lock: Parts) => lock[key]) as Versions<Parts[Key]>;
  return {
    ...ours,
    others: { ...theirs.others, ...ours.others },
    packs: mergeMaps(partOf("packs"), (members) => mergeLists(members)),
    catalogs: mergeMaps(partOf("catalogs"), (entries) => mergeEntries(entries) ?? entries[1] ?? entries[2]),
    skills: mergeMaps(partOf("skills"), (entries, id) => mergeEntries(entries) ?? settle(id)),
  };
}

/** Which of the versions to take: that of the only branch that made a change. Undefined if they made different ones. */
function winnerOf([base, ours, theirs]: unknown[]): 1 | 2 | undefined {
  if (isDeepStrictEqual(theirs, base) || isDeepStrictEqual(theirs, ours)) return 1;
  return isDeepStrictEqual(ours, base) ? 2 : undefined;
}

function mergeMaps<Value>(
  maps: Versions<Map<string, Value>>,
  combine: (values: (Value | undefined)[], key: string) => Value | undefined,
): Map<string, Value> {
  const merged = new Map<string, Value>();
  for (const key of new Set(maps.flatMap((map) => [...map.keys()]))) {
    const values = maps.map((map) => map.get(key));
    const winner = winnerOf(values);
    const value = winner ? values[winner] : combine(values, key);
    if (value) merged.set(key, value);
  }
  return merged;
}

/** A release is taken whole from one branch. Where it is installed can come from both. */
function mergeEntries<Value extends Entry>(entries: (Value | undefined)[]): Value | undefined {
  if (!entries[1] || !entries[2]) return undefined;
  const releaseOf = ({ digest, shared, requested, source, ref }: Entry = {}) => [
    digest,
    shared,
    requested,
    source,
    ref,
  ];
  const winner = winnerOf(entries.map((entry) => releaseOf(entry)));
  const merged = (key: "agents" | "dirs" | "except") => mergeLists(entries.map((entry) => entry?.[key]));
  const except = merged("except");
  const places = { agents: merged("agents"), dirs: merged("dirs"), ...(except.length > 0 && { except }) };
  return winner && ({ ...entries[winner], except: undefined, ...places } as unknown as Value);
}

/** What either branch added, less what either removed. */
function mergeLists([base = [], ours = [], theirs = []]: (string[] | undefined)[]): string[] {
  const isKept = (item: string) => !base.includes(item) || (ours.includes(item) && theirs.includes(item));
  return [...new Set([...ours, ...theirs])].filter(isKept);
}
