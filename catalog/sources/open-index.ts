import type { Skill } from "../../schema/manifest.ts";
import { UserError } from "../base/errors.ts";
import { decodeText } from "../base/text.ts";
import { cached, type Unkeyed, unkeyed } from "../cache/cached.ts";
import { entryName } from "../cache/entries.ts";
import { type Catalog, entryOf } from "../model/catalog.ts";
import { examplesFileOf } from "../model/evals-file.ts";
import { SEARCH_FORMAT, SearchIndex } from "../search-index/search-index.ts";

/** The index that the source published if this release can read it, else one built once for this content. */
export async function openIndex(catalog: Catalog): Promise<SearchIndex> {
  const published = catalog.manifest.search;
  if (published?.format === SEARCH_FORMAT) {
    return publishedIndex(await catalog.readFile({ ...published, path: "The search index" }), catalog.skills.length);
  }
  return new SearchIndex(await cached(indexOf, { skills: catalog.skills.map(indexedPartOf), from: unkeyed(catalog) }));
}

function indexedPartOf(skill: Skill) {
  const { id, description, whenToUse, tags, category } = skill;
  return { id, description, whenToUse, tags, category, entry: entryOf(skill), evals: examplesFileOf(skill) };
}

export function publishedIndex(bytes: Uint8Array, skillCount: number): SearchIndex {
  const index = new SearchIndex(bytes);
  if (index.size === skillCount) return index;
  throw new UserError("The manifest's search index is that of another catalog.", "Rebuild the catalog.");
}

async function indexOf(input: { skills: ReturnType<typeof indexedPartOf>[]; from: Unkeyed<Catalog> }) {
  const catalog = input.from.value;
  const [{ buildIndex }, { TokenCache }, { bodyOf }, { examplesIn }] = await Promise.all([
    import("../search/build-index.ts"),
    import("../search/token-cache.ts"),
    import("../read/frontmatter/parse.ts"),
    import("../read/evals.ts"),
  ]);
  const sources = catalog.manifest.sources.map(({ scope, repository, path }) => [scope, repository, path]);
  const cache = new TokenCache([catalog.folders, sources]);
  const skills = input.skills.map((skill) => ({ ...skill, key: entryName(skill) }));
  const filesOf = ({ key, entry, evals }: (typeof skills)[number]) => [evals ?? [], cache.has(key) ? [] : entry].flat();
  async function* documents() {
    for await (const [skill, files] of catalog.stream(skills, filesOf)) {
      const [entry, evals] = [skill.entry, skill.evals].map((wanted) =>
        files.find(({ path }) => path === wanted?.path),
      );
      yield { ...skill, body: entry ? bodyOf(decodeText(entry.bytes)) : "", examples: examplesIn(evals) };
    }
  }
  return buildIndex(documents(), cache);
}
