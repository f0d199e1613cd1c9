import type { Config } from "../../schema/config.ts";
import { nameOf } from "../../schema/names.ts";
import { groupBy } from "../base/collections.ts";
import { joinPath, parentOf } from "../base/paths.ts";

export const latestId = (id: string, config: Config) => renamedFrom(id, config).at(-1) as string;

/** An id and those that it became, up to one that is `known`. */
function renamedFrom(id: string, { renames }: Config, known?: ReadonlyMap<string, string>): string[] {
  const ids = new Set([id]);
  for (const former of ids)
    if (!known?.has(former) && Object.hasOwn(renames, former)) ids.add(renames[former] as string);
  return [...ids];
}

/** For each id, the ids that were renamed to it, directly or by way of others. */
export function formerIdsOf(config: Config): Map<string, string[]> {
  const latest = new Map<string, string>();
  for (const start of Object.keys(config.renames)) {
    const ids = renamedFrom(start, config, latest);
    const last = ids.at(-1) as string;
    const isCycle = !latest.has(last) && Object.hasOwn(config.renames, last);
    for (const id of isCycle ? [start] : ids) latest.set(id, latest.get(last) ?? last);
  }
  return groupBy(Object.keys(config.renames), (id) => latest.get(id) as string);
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
  const byName = groupBy(steps, ([from]) => nameOf(from));
  for (const id of ids) {
    for (const [from, to] of byName.get(nameOf(id)) ?? []) {
      if (from === id || nameOf(from) === id) ids.add(to);
      else if (from === nameOf(id)) ids.add(joinPath(parentOf(id), nameOf(to)));
    }
  }
  return [...ids];
}
