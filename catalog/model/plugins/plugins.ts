import type { Pack, Plugin } from "../../../schema/manifest.ts";
import { nameOf, toValidName } from "../../../schema/names.ts";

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
