// An agent installs a plugin whole, from the repository, so all its files are checked, even those that the catalog hides.
// Only lint reads them: nothing here may go into a catalog.

import { limits } from "../../schema/limits.ts";
import { groupBy } from "../base/collections.ts";
import { ancestorsOf, baseName, isWithin, joinPath, pathBelow } from "../base/paths.ts";
import { isSkippedName } from "../base/skipped-names.ts";
import { isInFixtures } from "../read/discover/in-folders.ts";
import { type ListedFile, listSkillFiles } from "../read/discover/skill-files.ts";
import type { LoadedTree } from "../read/load-tree.ts";
import { OpenFile } from "../read/open-file.ts";
import {
  type Declaration,
  declarationsIn,
  localFoldersOf,
  type PluginFile,
  readPluginFiles,
} from "../read/plugins/declarations.ts";
import { listIn, objectIn, textIn } from "../read/plugins/json-files.ts";
import { PublishedTree } from "../read/publishing/published-tree.ts";
import { readEach, type Tree } from "../tree/index.ts";
import type { OpenPlugin } from "./rule.ts";

export interface PluginFolder extends Omit<OpenPlugin, "files"> {
  /** A marketplace counts as one for the plugins that it lists from other repositories. */
  kind: "plugin" | "marketplace";
  name: string;
  path: string;
  files: ListedFile[];
  /** The limit that it is past. Then only its small files are listed. */
  limitPassed?: string;
}

/** The manifests of agents whose plugins the catalog does not list, such as Gemini CLI and Copilot. */
const OTHER_MANIFEST = /(?:^|\/)(?:gemini-extension|\.(?:[\w-]*plugin|github\/plugin)\/plugin)\.json$/;
/** Any project may have these, so they make a plugin only beside skills or agents. Claude Code needs no manifest. */
const WEAK_MARKER = /(?:^|\/)(?:hooks\/hooks|plugin)\.json$/;
/** What an agent loads or runs, and a build never writes. */
const PLUGIN_PART = /(hooks|mcp|lsp|plugin)\.json$|\.(sh|py|[cm]js|ts)$|(^|\/)(agents|commands|bin)\/[^/]+(?<!\.html)$/;
const HIDDEN_FOLDER = /(^|\/)\.[^/]*$/;
const AGENT_OR_COMMAND = /^(agents|commands)\/(?!.*\bSKILL\.md$).*\.md$/i;

export const isSkippedPath = (path: string) => path.split("/").some(isSkippedName);

/** `skillFolders` are those of the skills that are checked by themselves. */
export async function listPluginFolders(
  cloned: PublishedTree,
  published: PublishedTree,
  skillFolders: readonly string[],
): Promise<PluginFolder[]> {
  const pluginFiles = (await readPluginFiles(cloned)).filter(({ path }) => !isSkippedPath(path));
  const skills = new Set(skillFolders);
  const declared = groupBy(
    pluginFiles.flatMap((file) => declarationsIn(file, cloned)),
    ({ folder }) => folder,
  );
  const folders = new Set([...declared.keys(), ...undeclaredPlugins(cloned, skills)]);
  const ownerOf = (file: string) =>
    [file, ...ancestorsOf(file)].find(
      (above) => (skills.has(above) && published.resolve(file) !== undefined) || folders.has(above),
    );
  // A link can lead into a skill too. And a skill in commands/ does not keep its other files from being commands.
  const isSkipped = (plugin: string, { path, sourcePath }: ListedFile) =>
    published.files.has(sourcePath) && skills.has(ownerOf(sourcePath) ?? plugin)
      ? skills.has(plugin) || !AGENT_OR_COMMAND.test(path)
      : ownerOf(joinPath(plugin, path)) !== plugin;

  const plugins = Array.from(folders, (path) =>
    pluginAt(path, declared.get(path) ?? [], cloned, (file) => isSkipped(path, file)),
  );
  return [...plugins, ...pluginFiles.filter(({ kind }) => kind === "marketplace").map(marketplaceOf)];
}

/** The tree as a clone has it. A build's output and the copies in agents' own folders are no part of a plugin. */
export function asCloned(tree: Tree, { published, rules }: Pick<LoadedTree, "published" | "rules">): PublishedTree {
  if (published.files.size + published.links.size === tree.files.length + tree.links.length) return published;
  const { folder, hiddenFolders } = rules.settings;
  const parts = tree.files.filter(({ path }) => PLUGIN_PART.test(path)).map(({ path }) => joinPath(folder, path));
  // A build is known only by its shape, which a folder of a plugin could be given too.
  const isOnlyOutput = (built: string) => !parts.some((part) => isWithin(part, built));
  const kept = [...hiddenFolders].filter(([path, { cause }]) =>
    cause === "skipped" ? isOnlyOutput(path) : cause === "installed" && /(^|\/)\./.test(pathBelow(path, folder)),
  );
  const hidden = new Map(kept.map(([path, why]) => [path.normalize(), why]));
  const foldersOf = (path: string) => ancestorsOf(`${joinPath(folder, path).normalize()}/`);
  return new PublishedTree(tree, (path) => Array.from(foldersOf(path), (above) => hidden.get(above)).find(Boolean));
}

function undeclaredPlugins(published: PublishedTree, skills: ReadonlySet<string>): string[] {
  return [...published.files.keys()].flatMap((path) => {
    const marker = [OTHER_MANIFEST, WEAK_MARKER].find((pattern) => path.endsWith(".json") && pattern.test(path));
    if (!marker || isInFixtures(path) || isSkippedPath(path)) return [];
    if ([...ancestorsOf(path)].some((above) => skills.has(above))) return [];
    const folder = path.replace(marker, "");
    const hasParts = ["skills", "agents"].some((name) => published.namesIn(joinPath(folder, name)));
    return (marker === OTHER_MANIFEST || hasParts) && !HIDDEN_FOLDER.test(folder) ? folder : [];
  });
}

function pluginAt(
  path: string,
  declarations: Declaration[],
  published: PublishedTree,
  isSkipped: (file: ListedFile) => boolean,
): PluginFolder {
  const { files, refusal } = listSkillFiles(published, path);
  const skipped = new Set(files.filter(isSkipped).map((file) => file.path));
  // A manifest can point to a JSON file in a skill's folder.
  const needed = files.filter((file) => !skipped.has(file.path) || file.path.endsWith(".json"));
  const names = new Set(declarations.flatMap(({ data }) => textIn(data.name) ?? []));
  const entries = declarations.filter(({ source }) => source.kind === "marketplace");
  return {
    kind: "plugin",
    name: [...names].join(", ") || baseName(path) || "plugin",
    path,
    files: refusal ? needed.filter(({ size }) => size <= limits.configBytes) : needed,
    limitPassed: refusal,
    skips: (file) => skipped.has(file),
    marketplaceEntries: entries.map(({ data }) => JSON.stringify({ ...data, source: undefined })),
  };
}

function marketplaceOf(file: PluginFile): PluginFolder {
  const elsewhere = listIn(file.data.plugins).filter((entry) => localFoldersOf(objectIn(entry), file).length === 0);
  const marketplaceEntries = elsewhere.map((entry) => JSON.stringify(entry));
  return { kind: "marketplace", name: file.path, path: file.path, files: [], skips: () => false, marketplaceEntries };
}

/** A file that cannot be read is left out, as it would be from a clone. */
export async function openPlugin({ files, skips, marketplaceEntries }: PluginFolder): Promise<OpenPlugin> {
  const opened: OpenFile[] = [];
  for await (const [file, bytes] of readEach(files))
    if (bytes instanceof Uint8Array) opened.push(new OpenFile(file, bytes));
  return { files: opened, skips, marketplaceEntries };
}
