import type { Config } from "../../schema/config.ts";
import { groupBy } from "../base/collections.ts";

/** An id, and then each id that it was renamed to. */
export function renamesOf(id: string, { renames }: Config): string[] {
  const ids = new Set([id]);
  for (const former of ids) if (Object.hasOwn(renames, former)) ids.add(renames[former] as string);
  return [...ids];
}

export function latestId(id: string, config: Config): string {
  return renamesOf(id, config).at(-1) as string;
}

/** For each id, the ids that were renamed to it, directly or by way of others. */
export function formerIdsOf(config: Config): Map<string, string[]> {
  return groupBy(Object.keys(config.renames), (id) => latestId(id, config));
}
