import type { Manifest, Pack, Plugin } from "../../../schema/manifest.ts";
import { nameOf, toValidName } from "../../../schema/names.ts";

type Listing = Partial<Pick<Manifest, "plugins" | "packs">>;

/** The skill's name in `plugin:skill` or `scope/plugin:skill`, and the plugins that it could mean. */
export function splitPluginReference(reference: string, plugins: readonly Plugin[] = []) {
  const [, prefix, name] = /^([^:]+):([^:]+)$/.exec(reference) ?? [];
  if (prefix === undefined || name === undefined) return undefined;
  const wanted = prefix.split("/").map(toValidName).join("/");
  const exact = plugins.filter(({ id }) => id === wanted);
  return { name, plugins: exact.length > 0 ? exact : plugins.filter(({ id }) => nameOf(id) === wanted) };
}

export function packOf({ id, description, skills }: Plugin): Pack {
  return { name: id, description, skills, plugin: true };
}

/**
 * Plugins, and their packs, with only the skills that `idOf` gives an id for. A plugin that is left with none is
 * not listed, since its name and description would tell of skills that are hidden.
 */
export function keepInPlugins({ plugins, packs }: Listing, idOf: (id: string) => string | undefined): Listing {
  if (!plugins) return {};
  const keep = <Group extends Plugin | Pack>(group: Group): Group[] => {
    const skills = group.skills.flatMap((id) => idOf(id) ?? []);
    return skills.length > 0 ? [{ ...group, skills }] : [];
  };
  const kept = plugins.flatMap(keep);
  return {
    plugins: kept.length > 0 ? kept : undefined,
    packs: packs?.flatMap((pack) => (pack.plugin ? keep(pack) : pack)),
  };
}
