// What a plugin can do besides its skills, for its page. The gate reads all of a plugin's files. This is published, so
// it reads only those that are not hidden and that an agent loads or runs.
import { limits } from "../../../schema/limits.ts";
import type { Plugin } from "../../../schema/manifest.ts";
import { baseName, isWithin, joinPath, parentOf, pathBelow } from "../../base/paths.ts";
import { compareText, isText, unixTextOf } from "../../base/text.ts";
import { pluginFormatOf } from "../../model/plugins/file-names.ts";
import { declarationsIn, type PluginFile } from "../../read/plugins/declarations.ts";
import type { PublishedTree } from "../../read/publishing/published-tree.ts";
import { mayShare } from "../../read/shared/destinations.ts";
import { readLocations } from "../../tree/read-files.ts";
import { isCode } from "./code.ts";
import { capabilitiesOf } from "./index.ts";

/** Agents load these though no manifest names them. */
const LOADED = /^(hooks\/.*(?<!\.md)|settings\.json)$/i;
/** A value that is written out after `--api-key` or `?token=`. The file that has it is not published. */
const CREDENTIAL = /(?<=(?:secret|token|passw\w{0,3}|key|auth|sig)(?:=|(?<=--[\w-]{1,40}) ))(?![$[-])[^\s&,\]"']+/gi;

interface Source {
  published: PublishedTree;
  pluginFiles: readonly PluginFile[];
}

export async function withCapabilities(plugins: readonly Plugin[], source: Source): Promise<Plugin[]> {
  const { published, pluginFiles } = source;
  const declarations = pluginFiles.flatMap((file) => declarationsIn(file, published));
  const described: Plugin[] = [];
  for (const plugin of plugins) {
    const own = declarations.filter(({ folder }) => folder === plugin.path);
    const marketplaceEntries = own.map(({ data }) => JSON.stringify({ ...data, source: undefined }));
    const others = plugins.map(({ path }) => path).filter((path) => !isWithin(plugin.path, path));
    const files = await readUsedFiles(plugin, marketplaceEntries, published, others);
    const lists = Object.entries(capabilitiesOf({ files, marketplaceEntries })).filter(([, items]) => items.length > 0);
    const masked = lists.map(([kind, items]) => [
      kind,
      items.map((item: string) => item.replace(CREDENTIAL, "[secret]")),
    ]);
    const paths = [...own.map(({ source }) => source.path), ...files.map(({ path }) => joinPath(plugin.path, path))];
    described.push({
      ...plugin,
      capabilities: Object.fromEntries(masked),
      capabilityFiles: [...new Set(paths)].sort(compareText),
    });
  }
  return described;
}

/** Its parts, the code that those name, and the code that this names in turn. Paths are from the plugin's folder. */
async function readUsedFiles(plugin: Plugin, settings: string[], published: PublishedTree, otherPlugins: string[]) {
  const isOwn = (path: string) =>
    !otherPlugins.some((other) => isWithin(path, other)) &&
    [path, published.resolve(path) ?? path].every((at) => isWithin(plugin.path, published.skillFolderOf(at) ?? ""));
  const candidates = published.filesBelow(plugin.path).flatMap((inSource) => {
    const file = published.fileAt(inSource);
    const path = pathBelow(inSource, plugin.path);
    return file && file.size <= limits.fileBytes && isOwn(inSource) ? { ...file, path, inSource } : [];
  });
  type Candidate = (typeof candidates)[number];

  function isNamedBy(namer: { path: string; text: string }, { path, inSource }: Candidate): boolean {
    if (["_ROOT", "_ROOT}", '_ROOT}\\"'].some((variable) => namer.text.includes(`${variable}/${path}`))) return true;
    // An import has no extension.
    const name = parentOf(path) === parentOf(namer.path) ? baseName(path).replace(/(?<=.)\.\w+$/, "") : path;
    return namer.text.includes(name) && mayShare(inSource, { published, pluginRoot: plugin.path });
  }

  // A manifest is in `settings` already.
  const parts = new Set(plugin.parts.flatMap(({ file }) => (pluginFormatOf(file) ? [] : file)));
  const isPart = ({ path, inSource }: Candidate) => parts.has(inSource) || LOADED.test(path);
  const unread = new Set(candidates);
  const files = [];
  let namers = settings.map((text) => ({ path: "plugin/settings", text }));
  while (namers.length > 0) {
    const next = [...unread].filter((file) => isPart(file) || namers.some((namer) => isNamedBy(namer, file)));
    const contents = await readLocations(next.map(({ locator }) => locator));
    namers = [];
    for (const [index, file] of next.entries()) {
      unread.delete(file);
      const bytes = contents[index];
      if (!(bytes instanceof Uint8Array)) continue;
      const text = isText(bytes) ? unixTextOf(bytes) : undefined;
      if (!isPart(file) && !(text === undefined ? file.executable : isCode({ ...file, text }))) continue;
      files.push({ path: file.path, executable: file.executable, bytes });
      if (text !== undefined) namers.push({ path: file.path, text });
    }
  }
  return files;
}
