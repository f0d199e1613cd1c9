// Runs in the browser. Pagefind finds only the pages that have every word of a query, and few have every word of a
// sentence. So each word is searched alone, and the scores are added up.
import { stemmer } from "stemmer";
import { getOrAdd } from "../../catalog/base/collections.ts";
import { isLikelyTypo } from "../../catalog/search/typos.ts";
import { dictionaryFileOf, fetchJson, WORDS_FILE } from "./files.ts";
import type { Names } from "./names.ts";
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
/** "postgres" and "mongo" each lack two letters. */
const MAX_ABBREVIATED = 2;
/** Below 1, one rare word cannot outweigh all the others. */
const RARITY_POWER = 0.7;
const EVERY_WORD_BONUS = 1.5;

export class WordSearch {
  readonly #search: PagefindSearch;
  readonly #root: URL;
  readonly #results = new Map<string, WordResult>();
  readonly #names: Names;
  readonly #wordLists = new Map<string, Promise<string[]>>();

  constructor(search: PagefindSearch, names: Names, root: URL) {
    this.#search = search;
    this.#names = names;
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
    const vocabulary = await this.#load(WORDS_FILE);
    return words.every(({ word }) => !CORRECTABLE.test(word) || vocabulary.includes(word));
  }

  async isEnglish(word: string): Promise<boolean> {
    return /^[a-z]+$/.test(word) && (await this.#load(dictionaryFileOf(word))).includes(word);
  }

  async #lookUpWord(word: string): Promise<Omit<WordResult, "word">> {
    const matches = await this.#search(word);
    const sameStem = new Set((await this.#search(`"${word}"`)).map(({ id }) => id));
    const isKnown = sameStem.size > 0;
    const isEnglish = await this.isEnglish(word);
    // Pagefind takes a stem for the start of any word, so "cooking" would find "cookies".
    if (isEnglish && stemmer(word) !== word) return { matches: matches.filter(({ id }) => sameStem.has(id)), isKnown };
    if (isKnown) return { matches: isEnglish ? matches : await this.#withFullForm(word, matches), isKnown };

    // For a word that it lacks, Pagefind answers with the longest beginning that it has, even a single letter.
    const bestText = ` ${(await matches[0]?.data())?.content ?? ""}`;
    if (bestText.includes(` ${word}`)) return { matches, isKnown };
    if (isEnglish) return { matches: [], isKnown };
    const meant = await this.#correct(word);
    if (meant) return { matches: await this.#search(meant), isKnown, correction: { typed: word, meant } };
    const sharesStem = bestText.includes(` ${word.slice(0, Math.max(MIN_STEM, word.length - 3))}`);
    return { matches: sharesStem ? matches : [], isKnown };
  }

  /** Pagefind scores a longer word low, even where the typed one is its usual short form. */
  async #withFullForm(word: string, matches: Match[]): Promise<Match[]> {
    if (word.length < MIN_STEM || !CORRECTABLE.test(word)) return matches;
    const isShortFor = (known: string) => known.startsWith(word) && known.length === word.length + MAX_ABBREVIATED;
    const full = (await this.#load(WORDS_FILE)).find(isShortFor);
    return full ? bestOfEach([...matches, ...(await this.#search(full))]) : matches;
  }

  async #correct(word: string): Promise<string | undefined> {
    if (!CORRECTABLE.test(word)) return undefined;
    const vocabulary = await this.#load(WORDS_FILE);
    return (
      vocabulary.find((known) => isLikelyTypo(word, known)) ??
      this.#names.wordNear(word) ??
      vocabulary.find((known) => withoutDoubles(known) === withoutDoubles(word))
    );
  }

  #load(path: string): Promise<string[]> {
    return getOrAdd(this.#wordLists, path, () => fetchJson<string[]>(path, this.#root));
  }
}

/** People double the wrong letter: "refferal". */
const withoutDoubles = (word: string) => word.replace(/(.)\1+/g, "$1");

/** Each page once, with its higher score. Best first. */
function bestOfEach(matches: readonly Match[]): Match[] {
  const worstFirst = matches.toSorted((a, b) => a.score - b.score);
  return [...new Map(worstFirst.map((match) => [match.id, match])).values()].sort((a, b) => b.score - a.score);
}

/** The pages that have any of the words, best first. */
export function rank(words: readonly WordResult[]): RankedMatch[] {
  const totals = new Map<string, RankedMatch>();
  for (const [index, { matches }] of words.entries()) {
    const weight = (HALF_WEIGHT_AT / (HALF_WEIGHT_AT + index)) * (matches[0]?.score || 1) ** (RARITY_POWER - 1);
    for (const match of matches) {
      const { score = 0, missingWords = words.length } = totals.get(match.id) ?? {};
      totals.set(match.id, { ...match, score: score + weight * match.score, missingWords: missingWords - 1 });
    }
  }
  for (const total of totals.values()) if (total.missingWords === 0) total.score *= EVERY_WORD_BONUS;
  return [...totals.values()].sort((a, b) => b.score - a.score);
}
