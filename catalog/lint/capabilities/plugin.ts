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
import { readLocations } from "../../tree/index.ts";
import { isCode } from "./code.ts";
import { capabilitiesOf } from "./index.ts";

/** Agents load these though no manifest names them. */
const LOADED = /^(hooks\/[^/]*hooks[^/]*|settings)\.json$/i;

/** Where a command has a credential. The file that has it is not published, so its author may not have minded. */
const CREDENTIALS = [
  // --api-key VALUE, TOKEN=VALUE and ?sig=VALUE
  /(?<=(?:secret|token|pass\w{0,4}|pwd|key|auth|sig|credentials?)(?:=|(?<=--[\w-]{1,40}) )\\?["']?)(?![$[-])[^\s&,\]"'\\]+/gi,
  // Authorization: Bearer VALUE and "apiKey": "VALUE"
  /(?<=(?:secret|token|passw\w{0,3}|key|authorization|cookie)\\?"?: ?\\?"?(?:(?:bearer|basic|token) )?)(?![$[]|(?:bearer|basic|token) )[^\s"'\\]+/gi,
  // -u USER:VALUE, -pVALUE as MySQL takes it, and https://VALUE@host
  /(?<= (?:-u|--user) ["']?[^\s:]{0,64}:)(?!\$)[^\s"']+|(?<= -p)(?![a-z]{1,8}\b)[^\s$]+|(?<=https?:\/\/)[^\s/:@$]+(?=@)/g,
  // Anything that looks random, such as the key in a webhook's address, but not a pinned commit or image
  /(?<![a-z\d@#]|sha256:)(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{20,}|\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi,
];

const masked = (text: string) => CREDENTIALS.reduce((rest, pattern) => rest.replace(pattern, "[secret]"), text);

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
    const lists = Object.entries(capabilitiesOf({ files, marketplaceEntries }, { isPublic: true }));
    const paths = [...own.map(({ source }) => source.path), ...files.map(({ path }) => joinPath(plugin.path, path))];
    described.push({
      ...plugin,
      capabilities: Object.fromEntries(
        lists.flatMap(([kind, items]) => (items.length > 0 ? [[kind, items.map(masked)]] : [])),
      ),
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

  // At the top of a repository, bin/ and settings.json may be an application's.
  const isInPlugin = ({ inSource }: Candidate) => mayShare(inSource, { published, pluginRoot: plugin.path });

  function isNamedBy(namer: { path: string; text: string }, file: Candidate): boolean {
    const { path } = file;
    if (["_ROOT", "_ROOT}", '_ROOT}\\"'].some((variable) => namer.text.includes(`${variable}/${path}`))) return true;
    // An import has no extension.
    const name = parentOf(path) === parentOf(namer.path) ? baseName(path).replace(/(?<=.)\.\w+$/, "") : path;
    return namer.text.includes(name) && isInPlugin(file);
  }

  // A manifest is in `settings` already.
  const parts = new Set(plugin.parts.flatMap(({ file }) => (pluginFormatOf(file) ? [] : file)));
  const isPart = (file: Candidate) => parts.has(file.inSource) || (LOADED.test(file.path) && isInPlugin(file));
  const isOnlyListed = (file: Candidate) => file.path.startsWith("bin/") && !isInPlugin(file);
  const unread = new Set(candidates);
  const files = [];
  let namers = settings.map((text) => ({ path: "plugin/settings", text }));
  while (namers.length > 0) {
    const named = new Set([...unread].filter((file) => namers.some((namer) => isNamedBy(namer, file))));
    const next = [...unread].filter((file) => named.has(file) || (isPart(file) && !isOnlyListed(file)));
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
  const listed = [...unread]
    .filter(isPart)
    .map(({ path, executable }) => ({ path, executable, bytes: new Uint8Array() }));
  return [...files, ...listed];
}
