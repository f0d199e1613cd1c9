import { groupBy } from "../catalog/base/collections.ts";
import { LoopCache } from "../catalog/cache/cached.ts";
import { type Catalog, type FileReader, keepingLastFiles } from "../catalog/model/catalog.ts";
import { requiredBy } from "../catalog/model/requirements.ts";
import { pluginNames } from "../catalog/publish/channels/marketplace.ts";
import { baseUrlOf, titleOf } from "../catalog/publish/channels/names.ts";
import type { Manifest, Skill } from "../schema/manifest.ts";
import type { Analysis } from "./content/analysis.ts";
import { type List, listsOf } from "./content/lists.ts";
import { type SharedPages, sharedPagesOf } from "./content/shared-files.ts";
import { type Assets, assetsFor } from "./render/assets.ts";
import type { Frame } from "./render/frame.ts";
import { type Repository, repositoryOf } from "./repository.ts";
import { type Directory, directoryOf } from "./search/directory.ts";
import { Snippets } from "./snippets/commands.ts";

/** What all pages of one catalog share. */
export interface Site {
  catalog: Catalog;
  manifest: Manifest;
  title: string;
  /** With a closing slash. */
  url: string | undefined;
  /** Served by `dev`, and so reloaded when the catalog changes. */
  isLive: boolean;
  frame: Frame;
  repository: Repository | undefined;
  assets: Assets;
  lists: List[];
  sharedPages: SharedPages;
  requiredBy: ReturnType<typeof requiredBy>;
  /** For each id, the packs that have it. */
  packs: Map<string, { pack: List }[]>;
  directory: Directory;
  snippets: Snippets;
  /** Keeps the slow parts of pages from one build to the next. */
  cache: LoopCache;
  /** Of each release of the skills that have several, since every page of changes needs two. */
  analyses: Map<string, Analysis>;
  /** For shared files, which the next skill is likely to have too. */
  readShared: FileReader;
  /** The skill that a source keeps in this folder. */
  skillAt(scope: string | undefined, folder: string): Skill | undefined;
}

export async function siteOf(catalog: Catalog, { isLive = false } = {}): Promise<Site> {
  const { manifest, skills } = catalog;
  const byFolder = new Map(skills.map((skill) => [`${skill.scope}:${skill.path}`, skill]));
  const lists = await listsOf(catalog);
  const members = lists.flatMap((pack) => (pack.kind === "pack" ? pack.skills.map(({ id }) => ({ id, pack })) : []));
  const site = {
    catalog,
    manifest,
    title: titleOf(manifest),
    url: baseUrlOf(manifest),
    isLive,
    repository: repositoryOf(manifest),
    assets: await assetsFor(catalog),
    lists,
    sharedPages: await sharedPagesOf(catalog),
    requiredBy: requiredBy(catalog, skills),
    packs: groupBy(members, ({ id }) => id),
    directory: directoryOf(catalog, lists),
    snippets: new Snippets(manifest, pluginNames(skills)),
    cache: new LoopCache("pages"),
    analyses: new Map(),
    readShared: keepingLastFiles((files) => catalog.readFiles(files)),
    skillAt: (scope, folder) => byFolder.get(`${scope}:${folder}`),
  } satisfies Omit<Site, "frame">;
  return { ...site, frame: frameOf(site) };
}

function frameOf(site: Omit<Site, "frame">): Frame {
  const { title, url, manifest, assets, repository } = site;
  return {
    title,
    description: manifest.description,
    url,
    revision: site.isLive ? site.catalog.revision : undefined,
    assets: assets.paths,
    hasLogo: assets.hasLogo,
    hasPackageUrl: Boolean(site.snippets.packageUrl),
    skillCount: manifest.skills.length,
    unavailableCount: manifest.unavailable.length,
    repositoryUrl: repository?.url,
    requestUrl: repository?.newIssue("Skill request: "),
  };
}
