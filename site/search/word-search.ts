// Runs in the browser. Pagefind finds only the pages that have every word of a query, and few have every word of a
// sentence. So each word is searched alone, and the scores are added up.
import { isLikelyTypo } from "../../catalog/search/typos.ts";
import { fetchJson, WORDS_FILE } from "./files.ts";
import type { Match, PagefindSearch } from "./pagefind-client.ts";
import { CORRECTABLE, wordsOf } from "./words.ts";

export interface Correction {
  typed: string;
  meant: string;
}

export interface WordResult {
  word: string;
  matches: Match[];
  /** Some skill has a word with the same stem. */
  isKnown: boolean;
  correction?: Correction;
}

export interface RankedMatch extends Match {
  missingWords: number;
}

const MAX_WORDS = 48;
/** People say the main thing first: a word this far into a query counts half. */
const HALF_WEIGHT_AT = 25;
const MIN_STEM = 5;

export class WordSearch {
  readonly #search: PagefindSearch;
  readonly #root: URL;
  readonly #results = new Map<string, WordResult>();
  #vocabulary: Promise<string[]> | undefined;

  constructor(search: PagefindSearch, root: URL) {
    this.#search = search;
    this.#root = root;
  }

  /** A result for each word of the query that is worth searching for. */
  lookUp(query: string): Promise<WordResult[]> {
    const keywords = [...new Set(wordsOf(query))].slice(0, MAX_WORDS);
    // "in" may be the start of "invoice".
    const words = keywords.length > 0 ? keywords : (query.toLowerCase().match(/\w+/g) ?? []).slice(-1);
    return Promise.all(
      words.map(async (word) => {
        const result = this.#results.get(word) ?? { word, ...(await this.#lookUpWord(word)) };
        this.#results.set(word, result);
        return result;
      }),
    );
  }

  /** Whether the catalog has each word just as it was typed. "marke" has the stem of "mark", but is no word. */
  async areSpeltRight(words: readonly WordResult[]): Promise<boolean> {
    if (!words.every(({ isKnown }) => isKnown)) return false;
    const vocabulary = await this.#loadVocabulary();
    return words.every(({ word }) => !CORRECTABLE.test(word) || vocabulary.includes(word));
  }

  async #lookUpWord(word: string): Promise<Omit<WordResult, "word">> {
    const matches = await this.#search(word);
    if ((await this.#search(`"${word}"`)).length > 0) return { matches, isKnown: true };

    // For a word that it lacks, Pagefind answers with the longest beginning that it has, even a single letter.
    const bestText = ` ${(await matches[0]?.data())?.content ?? ""}`;
    if (bestText.includes(` ${word}`)) return { matches, isKnown: false };
    const meant = await this.#correct(word);
    if (meant) return { matches: await this.#search(meant), isKnown: false, correction: { typed: word, meant } };
    const sharesStem = bestText.includes(` ${word.slice(0, Math.max(MIN_STEM, word.length - 3))}`);
    return { matches: sharesStem ? matches : [], isKnown: false };
  }

  async #correct(word: string): Promise<string | undefined> {
    if (!CORRECTABLE.test(word)) return undefined;
    return (await this.#loadVocabulary()).find((known) => isLikelyTypo(word, known));
  }

  #loadVocabulary(): Promise<string[]> {
    this.#vocabulary ??= fetchJson(WORDS_FILE, this.#root);
    return this.#vocabulary;
  }
}

/** The pages that have any of the words, best first. */
export function rank(words: readonly WordResult[]): RankedMatch[] {
  const totals = new Map<string, RankedMatch>();
  for (const [index, { matches }] of words.entries()) {
    const weight = HALF_WEIGHT_AT / (HALF_WEIGHT_AT + index);
    for (const match of matches) {
      const { score = 0, missingWords = words.length } = totals.get(match.id) ?? {};
      totals.set(match.id, { ...match, score: score + weight * match.score, missingWords: missingWords - 1 });
    }
  }
  return [...totals.values()].sort((a, b) => b.score - a.score);
}
