import { groupBy } from "../catalog/base/collections.ts";
import { LoopCache } from "../catalog/cache/cached.ts";
import { type Catalog, keepingLastFiles } from "../catalog/model/catalog.ts";
import { requiredBy } from "../catalog/model/requirements.ts";
import { baseUrlOf, titleOf } from "../catalog/publish/channels/names.ts";
import type { Analysis } from "./content/analysis.ts";
import { listsOf } from "./content/lists.ts";
import { sharedPagesOf } from "./content/shared-files.ts";
import { assetsFor } from "./render/assets.ts";
import { repositoryOf } from "./repository.ts";
import { directoryOf } from "./search/directory.ts";
import { snippetsFor } from "./snippets/commands.ts";

/** What all pages of one catalog share. */
export type Site = Awaited<ReturnType<typeof siteOf>>;

/** `isLive` is for `dev`, whose pages reload when the catalog changes. */
export async function siteOf(catalog: Catalog, { isLive = false } = {}) {
  const { manifest, skills } = catalog;
  const byFolder = new Map(skills.map((skill) => [`${skill.scope}:${skill.path}`, skill]));
  const lists = await listsOf(catalog);
  const members = lists.flatMap((pack) => (pack.kind === "pack" ? pack.skills.map(({ id }) => ({ id, pack })) : []));
  return {
    catalog,
    manifest,
    title: titleOf(manifest),
    /** With a closing slash. */
    url: baseUrlOf(manifest),
    isLive,
    repository: repositoryOf(manifest),
    assets: await assetsFor(catalog),
    lists,
    sharedPages: await sharedPagesOf(catalog),
    requiredBy: requiredBy(catalog, skills),
    /** For each id, the packs that have it. */
    packs: groupBy(members, ({ id }) => id),
    directory: directoryOf(catalog, lists),
    snippets: snippetsFor(manifest),
    /** Keeps the slow parts of pages from one build to the next. */
    cache: new LoopCache("pages"),
    /** Of each release of the skills that have several, since every page of changes needs two. */
    analyses: new Map<string, Analysis>(),
    /** For shared files, which the next skill is likely to have too. */
    readShared: keepingLastFiles((files) => catalog.readFiles(files)),
    /** The skill that a source keeps in this folder. */
    skillAt: (scope: string | undefined, folder: string) => byFolder.get(`${scope}:${folder}`),
  };
}
