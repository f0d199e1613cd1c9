// A command that installs a whole catalog or plugin names the skills that it could not get.

import type { Manifest, Pack, Unavailable } from "../../../schema/manifest.ts";
import { groupBy } from "../../base/collections.ts";
import { isWithin } from "../../base/paths.ts";
import { explainUnavailable } from "../../model/resolve.ts";
import type { Success } from "../outcome.ts";

export function skippedFor(entry: Unavailable): Success {
  return { id: entry.id, status: "skipped", reason: explainUnavailable(entry), folders: [], warnings: [] };
}

/** The skills in a plugin's folder that are not served. Its pack lists only the others. */
export function unavailableIn(pack: Pack, { plugins = [], skills, sources, unavailable }: Manifest): Unavailable[] {
  const plugin = pack.plugin && plugins.find(({ id }) => id === pack.name);
  if (!plugin) return [];
  const inner = plugins.filter(
    ({ path, scope }) => scope === plugin.scope && path !== plugin.path && isWithin(path, plugin.path),
  );
  const scopeOf = (id: string) => sources.findLast(({ scope }) => scope && isWithin(id, scope))?.scope;
  const served = new Set(skills.map(({ id }) => id));
  const members = unavailable.filter(({ id, path }) => {
    if (path === undefined || served.has(id) || scopeOf(id) !== plugin.scope) return false;
    return isWithin(path, plugin.path) && !inner.some((other) => isWithin(path, other.path));
  });
  return [...groupBy(members, ({ id }) => id).values()].map(([first]) => first);
}
