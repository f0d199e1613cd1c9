import { groupBy } from "../../base/collections.ts";
import { isWithin } from "../../base/paths.ts";
import type { Catalog } from "../catalog.ts";

/** The skills that a plugin has in its source, and that the catalog does not serve. */
export function unavailableInPlugin(catalog: Catalog, pack: string) {
  const { packs, plugins = [], sources, unavailable } = catalog.manifest;
  const plugin = packs.find(({ name }) => name === pack)?.plugin && plugins.find(({ id }) => id === pack);
  if (!plugin) return [];
  const inner = plugins.filter(
    ({ path, scope }) => scope === plugin.scope && path !== plugin.path && isWithin(path, plugin.path),
  );
  const scopeOf = (id: string) => sources.findLast(({ scope }) => scope && isWithin(id, scope))?.scope;
  const members = unavailable.filter(({ id, path }) => {
    if (path === undefined || catalog.get(id) || scopeOf(id) !== plugin.scope) return false;
    return isWithin(path, plugin.path) && !inner.some((other) => isWithin(path, other.path));
  });
  return [...groupBy(members, ({ id }) => id).values()].map(([first]) => first);
}
