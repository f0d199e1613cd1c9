import type { Plugin, Skill } from "../../../schema/manifest.ts";
import { isArchive, toValidName } from "../../../schema/names.ts";
import { groupBy, type JsonObject } from "../../base/collections.ts";
import { ancestorsOf, baseName, isWithin, joinPath, parentOf } from "../../base/paths.ts";
import { compareText } from "../../base/text.ts";
import { isMarker } from "../../model/markers.ts";
import { withoutSecrets } from "../../model/secret-patterns.ts";
import type { PublishedTree } from "../publishing/published-tree.ts";
import { type Declaration, declarationsIn, type PluginFile, pathsAt, readPluginFiles } from "./declarations.ts";
import { objectIn, textIn } from "./json-files.ts";
import { readParts } from "./parts.ts";

export interface FoundPlugin extends Omit<Plugin, "skills" | "parts"> {
  declarations: Declaration[];
  /** The folders that hold its skills. */
  skillFolders: string[];
}

/** The plugins of a tree. Whatever cannot be read of a manifest is passed over here, and reported by lint. */
export class Plugins {
  readonly files: readonly PluginFile[];
  readonly all: readonly FoundPlugin[];
  readonly #published: PublishedTree;
  readonly #byFolder: Map<string, FoundPlugin[]>;
  #linked?: { target: string; plugin: FoundPlugin }[];

  static async read(published: PublishedTree): Promise<Plugins> {
    return new Plugins(await readPluginFiles(published), published);
  }

  private constructor(files: PluginFile[], published: PublishedTree) {
    const declarations = files.flatMap((file) => declarationsIn(file, published));
    this.files = files;
    const found = [...groupBy(declarations, ({ folder }) => folder)]
      .sort(([a], [b]) => compareText(a, b))
      .flatMap(([folder, inFolder]) => splitByPlugin(inFolder).map((own) => pluginOf(folder, own, published)));
    this.all = withIds(found);
    this.#published = published;
    this.#byFolder = groupBy(this.all, ({ path }) => path);
  }

  /** The plugins that have the skill in this folder, nearest first. */
  containing(skillFolder: string): FoundPlugin[] {
    if (this.all.length === 0 || isArchive(skillFolder)) return [];
    return [skillFolder, ...ancestorsOf(skillFolder)]
      .flatMap((folder) => this.#byFolder.get(folder) ?? [])
      .filter(({ path, skillFolders }) => path === skillFolder || skillFolders.some((at) => isWithin(skillFolder, at)));
  }

  /** The ids of the plugins that list the skill in this folder: those that hold it, and those that link to it. */
  #idsListing(skillFolder: string): string[] {
    this.#linked ??= this.#linkedFolders();
    const linking = this.#linked.flatMap(({ target, plugin }) => (isWithin(skillFolder, target) ? plugin : []));
    return [...this.containing(skillFolder), ...linking].map(({ id }) => id);
  }

  /** The plugins as a manifest lists them, with their skills and their other parts. */
  async describe(skills: readonly Pick<Skill, "id" | "path" | "otherPaths">[]): Promise<Plugin[]> {
    const memberships = skills.flatMap(({ id, path, otherPaths = [] }) =>
      [...new Set([path, ...otherPaths].flatMap((folder) => this.#idsListing(folder)))].map((plugin) => ({
        plugin,
        id,
      })),
    );
    const members = groupBy(memberships, ({ plugin }) => plugin);
    const parts = await readParts(this.all, this.#published);
    return this.all.map(({ declarations, skillFolders, ...fields }, index) => ({
      ...fields,
      skills: members.get(fields.id)?.map(({ id }) => id) ?? [],
      parts: parts[index] ?? [],
    }));
  }

  /** A plugin may gather skills from elsewhere in the repository by links. They are its members, and share none of its files. */
  #linkedFolders(): { target: string; plugin: FoundPlugin }[] {
    const published = this.#published;
    return this.all.flatMap((plugin) => {
      const folder = joinPath(plugin.path, "skills");
      const paths = [folder, ...(published.namesIn(folder) ?? []).map((name) => joinPath(folder, name))];
      const targets = paths.flatMap((path) => (published.links.has(path) ? (published.resolve(path) ?? []) : []));
      return targets.map((target) => ({ target, plugin }));
    });
  }
}

/** A skill's own fields, with those that it lacks taken from its plugin. */
export function inPlugin<Fields extends Pick<Skill, "category" | "author" | "license">>(
  fields: Fields,
  plugin: FoundPlugin | undefined,
): Fields & Pick<Skill, "plugin"> {
  if (!plugin) return fields;
  const { category = plugin.category, author = plugin.author, license = plugin.license } = fields;
  return { ...fields, category, author, license, plugin: { name: plugin.name, path: plugin.path } };
}

/** One folder is one plugin, unless a marketplace lists it several times, each time with some of its skills. */
function splitByPlugin(declarations: Declaration[]): Declaration[][] {
  const entries = declarations.filter(({ source }) => source.kind === "marketplace");
  const isListedOnce = new Set(entries.map(({ source }) => source)).size === entries.length;
  return isListedOnce ? [declarations] : [...groupBy(declarations, ({ data }) => textIn(data.name)).values()];
}

/** Namesakes are numbered. */
function withIds(plugins: Omit<FoundPlugin, "id">[]): FoundPlugin[] {
  const ids = new Set<string>();
  return plugins.map((plugin) => {
    const name = toValidName(plugin.name) || "plugin";
    let id = name;
    for (let count = 2; ids.has(id); count++) id = `${name}-${count}`;
    ids.add(id);
    return { id, ...plugin };
  });
}

function pluginOf(path: string, declarations: Declaration[], published: PublishedTree): Omit<FoundPlugin, "id"> {
  const first = (read: (data: JsonObject) => unknown) => {
    const text = declarations.map(({ data }) => textIn(read(data))).find(Boolean);
    return text && withoutSecrets(text);
  };
  return {
    name: first(({ name }) => name) ?? (baseName(path) || "plugin"),
    path,
    description: first(({ description }) => description),
    version: first(({ version }) => version),
    author: first(({ author }) => objectIn(author).name ?? author),
    license: first(({ license }) => license),
    category: first((data) => data.category ?? objectIn(data.interface).category),
    marketplaces: declarations.flatMap(({ data, source }) => {
      const [name, entry] = [textIn(source.data.name), textIn(data.name)];
      const { kind, agent, folder } = source;
      return kind === "marketplace" && agent && name && entry ? { agent, name, path: folder, entry } : [];
    }),
    declarations,
    skillFolders: skillFoldersOf(path, declarations, published),
  };
}

/** A manifest adds folders to `skills/`. With no manifest, a marketplace that lists skills lists them all. */
function skillFoldersOf(folder: string, declarations: Declaration[], published: PublishedTree): string[] {
  const listed = declarations
    .flatMap((declaration) => pathsAt(declaration, "skills"))
    .map((path) => (isMarker(baseName(path)) ? parentOf(path) : path));
  const isComplete = listed.length > 0 && declarations.every(({ source }) => source.kind === "marketplace");
  const folders = isComplete ? listed : [joinPath(folder, "skills"), ...listed];
  return folders.map((path) => published.resolve(path) ?? path).filter((real) => isWithin(real, folder));
}
