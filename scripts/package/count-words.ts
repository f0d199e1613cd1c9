import { groupBy } from "../../catalog/base/collections.ts";
import type { Catalog } from "../../catalog/model/catalog.ts";
import { bodyOf } from "../../catalog/read/frontmatter/parse.ts";
import { Vocabulary } from "../../catalog/search/vocabulary.ts";

/** Uses per million terms, by term. */
export type WordCounts = Map<string, number>;

/** A term that only one catalog has is that catalog's own, such as the name of its product. */
const MIN_CATALOGS = 2;
/** Longer strings, and those with many digits, are identifiers and hashes. */
const WORD = /^(?:[a-z]{1,16}|[a-z0-9]{1,4})$/;
const LINE_WIDTH = 120;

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
 * The text that `parseBackground` reads. Catalogs are averaged by their square roots, so that a word which every
 * catalog uses stays common, and one that is the subject of a single catalog does not become so.
 */
export function backgroundTable(catalogs: readonly WordCounts[]): string {
  const terms = [...new Set(catalogs.flatMap((counts) => [...counts.keys()]))].sort();
  const entries = terms.flatMap((term) => {
    const roots = catalogs.flatMap((counts) => counts.get(term) ?? []).map(Math.sqrt);
    const mean = roots.reduce((sum, root) => sum + root) / catalogs.length;
    return roots.length < MIN_CATALOGS ? [] : { term, count: rounded(mean ** 2) };
  });
  const groups = [...groupBy(entries, ({ count }) => count)].sort(([a], [b]) => b - a);
  return groups.flatMap(([count, group]) => linesOf(`${count}:`, group)).join("\n");
}

/** Two digits at most, since small differences between counts mean nothing. */
function rounded(count: number): number {
  return Number(Math.round(count).toPrecision(2));
}

function linesOf(label: string, entries: readonly { term: string }[]): string[] {
  const lines = [label];
  for (const { term } of entries) {
    if (`${lines.at(-1)} ${term}`.length > LINE_WIDTH) lines.push(label);
    lines[lines.length - 1] += ` ${term}`;
  }
  return lines;
}
