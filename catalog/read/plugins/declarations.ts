// A plugin is declared by its own manifests and by the marketplaces that list it.
import { posix } from "node:path";
import type { JsonObject } from "../../base/collections.ts";
import { cleanPath, isWithin } from "../../base/paths.ts";
import { compareText } from "../../base/text.ts";
import {
  isAgentPluginsManifest,
  PLUGIN_FORMATS,
  type PluginFormat,
  pluginFormatOf,
} from "../../model/plugins/file-names.ts";
import { isInFixtures } from "../discover/in-folders.ts";
import type { PublishedTree } from "../publishing/published-tree.ts";
import { type JsonFile, listIn, objectIn, readJsonFiles, textIn } from "./json-files.ts";

/** A plugin's manifest or a marketplace. `folder` is the folder that it describes. */
export type PluginFile = JsonFile & PluginFormat & { folder: string };

export interface Declaration {
  /** The plugin's folder. */
  folder: string;
  /** The whole of a manifest, or one entry of a marketplace. */
  data: JsonObject;
  source: PluginFile;
}

/** In order of precedence. */
export async function readPluginFiles(published: PublishedTree): Promise<PluginFile[]> {
  const paths = [...published.files.keys(), ...published.links.keys()].filter(
    (path) => pluginFormatOf(path) && !isInFixtures(path),
  );
  const rank = ({ file }: PluginFormat) => PLUGIN_FORMATS.findIndex((format) => format.file === file);
  return (await readJsonFiles(published, paths))
    .map((file) => ({ ...file, ...pluginFormatOf(file.path) }) as PluginFile)
    .filter(({ agent, text = "" }) => agent || isAgentPluginsManifest(text))
    .sort((a, b) => rank(a) - rank(b) || compareText(a.path, b.path));
}

export function declarationsIn(source: PluginFile, published: PublishedTree): Declaration[] {
  if (source.kind === "plugin") return [{ folder: source.folder, data: source.data, source }];
  return listIn(source.data.plugins).flatMap((entry) => {
    const data = objectIn(entry);
    const folder = localFoldersOf(data, source)
      .flatMap((path) => published.resolve(path) ?? [])
      .find((real) => published.namesIn(real) && isWithin(real, source.folder));
    return folder === undefined ? [] : { folder, data, source };
  });
}

/** Where a marketplace's entry may be. None for a plugin that is kept in another repository. */
export function localFoldersOf(entry: JsonObject, { folder, data }: PluginFile): string[] {
  const { source, path } = objectIn(entry.source);
  const written = source === "local" ? textIn(path) : textIn(entry.source);
  if (written === undefined || /^(\/|[\w+]+:|git@)/.test(written)) return [];
  const pluginRoot = textIn(objectIn(data.metadata).pluginRoot);
  // Under a pluginRoot, "./" is an entry for that folder, and never for the whole repository.
  const bases = pluginRoot === undefined ? [""] : cleanPath(written) ? [pluginRoot, ""] : [pluginRoot];
  return bases.map((base) => pathIn(folder, `${base}/${written}`));
}

/** A path that a manifest gives, as a path in the source. A pattern stands for the folder that it starts in. */
export function pathIn(folder: string, written: string): string {
  const plain = written.replace(/^\$\{\w*PLUGIN_ROOT\}/, "").replace(/[^/]*[*?{].*/s, "");
  return cleanPath(posix.join(folder, cleanPath(plain)));
}

/** The paths that one field of a declaration names. Paths outside the plugin are dropped. */
export function pathsAt({ folder, data }: Declaration, key: string): string[] {
  return listIn(data[key])
    .flatMap((value) => textIn(value) ?? [])
    .map((written) => pathIn(folder, written))
    .filter((path) => isWithin(path, folder) && !isWithin(path, ".."));
}
