import type { Config } from "../../schema/config.ts";
import { nameOf } from "../../schema/names.ts";
import { groupBy } from "../base/collections.ts";
import { joinPath, parentOf } from "../base/paths.ts";

export function latestId(id: string, { renames }: Config): string {
  const ids = new Set([id]);
  for (const former of ids) if (Object.hasOwn(renames, former)) ids.add(renames[former] as string);
  return [...ids].at(-1) as string;
}

/** For each id, the ids that were renamed to it, directly or by way of others. */
export function formerIdsOf(config: Config): Map<string, string[]> {
  return groupBy(Object.keys(config.renames), (id) => latestId(id, config));
}

/** An id, and then all that it may have been renamed to. A rename of `deploy` may be one of `billing/deploy`. */
export function laterIds(id: string, { renames }: Config): string[] {
  return reachedFrom(id, Object.entries(renames));
}

/** All that may have been renamed to an id. */
export function earlierIds(id: string, { renames }: Config): string[] {
  const backwards = Object.entries(renames).map(([from, to]): [string, string] => [to, from]);
  return reachedFrom(id, backwards).slice(1);
}

function reachedFrom(start: string, steps: [from: string, to: string][]): string[] {
  const ids = new Set([start]);
  for (const id of ids) {
    for (const [from, to] of steps) {
      if (from === id || nameOf(from) === id) ids.add(to);
      else if (from === nameOf(id)) ids.add(joinPath(parentOf(id), nameOf(to)));
    }
  }
  return [...ids];
}
