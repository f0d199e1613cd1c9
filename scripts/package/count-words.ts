import type { Catalog } from "../../catalog/model/catalog.ts";
import { bodyOf } from "../../catalog/read/frontmatter/parse.ts";
import type { Background } from "../../catalog/search/background/background.ts";
import { Vocabulary } from "../../catalog/search/vocabulary.ts";

/** Uses per million terms, by term. */
export type WordCounts = Map<string, number>;

/** A term that only one catalog has is that catalog's own, such as the name of its product. */
const MIN_CATALOGS = 2;
/** Longer strings, and those with many digits, are identifiers and hashes. */
const WORD = /^(?:[a-z]{1,16}|[a-z0-9]{1,4})$/;

/** Each skill weighs the same, however long it is. */
export async function countWords(catalog: Catalog): Promise<WordCounts> {
  const vocabulary = new Vocabulary();
  const counts: number[] = [];
  for (const skill of catalog.skills) {
    const body = bodyOf(await catalog.readInstructions(skill));
    const terms = vocabulary.read(`${skill.id} ${skill.description} ${body}`);
    for (const term of terms) counts[term] = (counts[term] ?? 0) + 1e6 / terms.length / catalog.skills.length;
  }
  return new Map(vocabulary.terms.flatMap((term, number) => (WORD.test(term) ? [[term, counts[number] ?? 0]] : [])));
}

/**
 * Catalogs are averaged by their square roots, so that a word which every catalog uses stays common, and one that is
 * the subject of a single catalog does not become so. Two digits are kept, since small differences mean nothing.
 */
export function backgroundOf(catalogs: readonly WordCounts[]): Background {
  const background = new Map<string, number>();
  for (const term of new Set(catalogs.flatMap((counts) => [...counts.keys()]))) {
    const roots = catalogs.flatMap((counts) => counts.get(term) ?? []).map(Math.sqrt);
    const mean = roots.reduce((sum, root) => sum + root) / catalogs.length;
    if (roots.length >= MIN_CATALOGS) background.set(term, Number(Math.round(mean ** 2).toPrecision(2)));
  }
  return background;
}
