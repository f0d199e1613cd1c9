// With no config to mark it, the catalog around a folder is the marketplace or the plugin that it lies in.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ancestorsOf, joinPath } from "../../base/paths.ts";
import { pathsInCommit } from "../../git/local.ts";
import type { GitLocation } from "../../git/location.ts";
import { PLUGIN_FORMATS, pluginFormatOf } from "../../model/plugins/file-names.ts";
import { findCheckout, upwardsInCheckout } from "../../tree/checkout.ts";

/** From a skill's folder to its plugin's. Outside a checkout, anything further up may be someone's home folder. */
const MAX_STEPS_OUTSIDE_CHECKOUT = 2;

/** The outermost such folder above one on disk. */
export function pluginRootAbove(folder: string): string | undefined {
  const isInCheckout = findCheckout(folder) !== undefined;
  const formats = PLUGIN_FORMATS.filter(({ kind }) => isInCheckout || kind === "plugin");
  return upwardsInCheckout(folder)
    .slice(1, isInCheckout ? undefined : 1 + MAX_STEPS_OUTSIDE_CHECKOUT)
    .findLast((above) => formats.some(({ file }) => existsSync(join(above, file))));
}

/** The same in a commit, from the top of its repository. */
export async function pluginRootInCommit({ repository, commit, folder }: GitLocation): Promise<string | undefined> {
  if (folder === "") return undefined;
  const above = [...ancestorsOf(folder)];
  const paths = above.flatMap((each) => PLUGIN_FORMATS.map(({ file }) => joinPath(each, file)));
  const present = await pathsInCommit(repository, commit, paths);
  const roots = new Set(present.map((path) => pluginFormatOf(path)?.folder));
  return above.findLast((each) => roots.has(each));
}
