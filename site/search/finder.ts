// Runs in the browser. Pagefind finds only pages with every word of a query, which no sentence survives, so each word
// is searched alone and the scores are added up.
import type { Facet } from "./facets.ts";
import { nameKey, wordsOf } from "./words.ts";

export type Filters = Partial<Record<Facet, string>>;

export interface Match {
  id: string;
  score: number;
  data(): Promise<{ content: string; meta: { title: string; description?: string; note?: string } }>;
}

interface Total extends Match {
  missingWords: number;
}

/** The part of Pagefind's browser API that is used. */
interface Pagefind {
  options(options: object): Promise<void>;
  search(term: string | null, options?: object): Promise<{ results: Match[] }>;
}

const RANKING = { termSaturation: 2, termSimilarity: 3, metaWeights: { title: 1, description: 0.5, note: 0 } };
const MAX_WORDS = 48;
/** People say the main thing first: a word this far into a query counts half. */
const HALF_WEIGHT_AT = 25;
/** A match that lacks a word of the query, and scores less than this share of the best one, is noise. */
const FLOOR = 0.2;
const MIN_STEM = 5;

export class Finder {
  readonly #pagefind: Pagefind;
  readonly #matchesByWord = new Map<string, Match[]>();

  private constructor(pagefind: Pagefind) {
    this.#pagefind = pagefind;
  }

  static async load(root: URL): Promise<Finder> {
    const pagefind: Pagefind = await import(new URL("pagefind/pagefind.js", root).href);
    await pagefind.options({ basePath: `${root.pathname}pagefind/`, ranking: RANKING });
    return new Finder(pagefind);
  }

  /** Best first, or in order of id when there are only filters. */
  async find(query: string, filters: Filters): Promise<Match[]> {
    const everything = async () => (await this.#pagefind.search(null, { filters, sort: { id: "asc" } })).results;
    if (query.trim() === "") return everything();
    const isFiltered = Object.keys(filters).length > 0;
    const [ranked, named, allowed] = await Promise.all([
      this.#rank(query),
      this.#named(query),
      isFiltered ? everything().then((matches) => new Set(matches.map(({ id }) => id))) : undefined,
    ]);
    const isAllowed = ({ id }: Match) => allowed?.has(id) ?? true;
    const others = ranked.filter((match) => isAllowed(match) && !named.some(({ id }) => id === match.id));
    const floor = FLOOR * (others[0]?.score ?? 0);
    return [
      ...named.filter(isAllowed),
      ...others.filter(({ score, missingWords }) => score >= floor || missingWords === 0),
    ];
  }

  /** The skills that are called just this, the closest spelling first. */
  async #named(query: string): Promise<Match[]> {
    const { results } = await this.#pagefind.search(`"${nameKey(query)}"`);
    const titles = await Promise.all(results.map(async (match) => (await match.data()).meta.title));
    const exact = results.filter((_, index) => titles[index] === query.trim().toLowerCase());
    return [...new Set([...exact, ...results])];
  }

  async #rank(query: string): Promise<Total[]> {
    const keywords = [...new Set(wordsOf(query))].slice(0, MAX_WORDS);
    // "in" may be the start of "invoice".
    const words = keywords.length > 0 ? keywords : (query.toLowerCase().match(/\w+/g) ?? []).slice(-1);
    const totals = new Map<string, Total>();
    for (const [index, matches] of (await Promise.all(words.map((word) => this.#matchesOf(word)))).entries()) {
      const weight = HALF_WEIGHT_AT / (HALF_WEIGHT_AT + index);
      for (const match of matches) {
        const { score = 0, missingWords = words.length } = totals.get(match.id) ?? {};
        totals.set(match.id, { ...match, score: score + weight * match.score, missingWords: missingWords - 1 });
      }
    }
    return [...totals.values()].sort((a, b) => b.score - a.score);
  }

  async #matchesOf(word: string): Promise<Match[]> {
    const known = this.#matchesByWord.get(word);
    if (known) return known;
    const { results } = await this.#pagefind.search(word);
    const matches = results[0] && (await this.#isReal(word, results[0])) ? results : [];
    this.#matchesByWord.set(word, matches);
    return matches;
  }

  /** For a word that it lacks, Pagefind answers with the longest beginning that it has, even a single letter. */
  async #isReal(word: string, best: Match): Promise<boolean> {
    if ((await this.#pagefind.search(`"${word}"`)).results.length > 0) return true;
    const { content } = await best.data();
    return ` ${content}`.includes(` ${word.slice(0, Math.max(MIN_STEM, word.length - 3))}`);
  }
}
