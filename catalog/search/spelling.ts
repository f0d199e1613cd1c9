import type { SearchIndex } from "../search-index/search-index.ts";
import type { Background } from "./background/background.ts";
import type { Examples } from "./examples.ts";
import { cachedTermOf } from "./term-cache.ts";
import { isLikelyTypo } from "./typos.ts";
import { SMALL_TALK, STOP_WORDS, termOf } from "./words.ts";

/** What to search for in place of words that match nothing: the word meant, by the word typed. */
export type Corrections = ReadonlyMap<string, string>;

/** Each word that is looked up costs a pass over the catalog's vocabulary. */
const MAX_LOOKUPS = 6;
const MAX_CANDIDATES = 100;
const MIN_PREFIX = 5;
/** A shorter word that is in common use begins other words by chance, as "again" does "against". */
const LONG_PREFIX = 8;
/** "postgres" and "mongo" each lack two letters. */
const MAX_ABBREVIATED = 2;

export async function correctionsOf(
  words: readonly string[],
  { index, examples, background }: { index: SearchIndex; examples: Examples; background: Background },
): Promise<Corrections> {
  const corrections = new Map<string, string>();
  let lookups = 0;
  for (const typed of new Set(words)) {
    if (!isCorrectable(typed) || SMALL_TALK.has(typed) || STOP_WORDS.has(typed)) continue;
    const term = cachedTermOf(typed);
    const count = background.get(term);
    const isOrdinary = count !== undefined && count > 0 && typed.length < LONG_PREFIX;
    if (isOrdinary || index.numberOf(term) !== undefined || examples.ratesOf(term).size > 0) continue;
    if (++lookups > MAX_LOOKUPS) break;

    const { typos, completions } = candidatesFor(typed, index);
    // A word that other catalogs use is no typo, though it may be short for a commoner word.
    const meant =
      count === undefined
        ? (commonest(index, typos) ?? commonest(index, completions))
        : completions.find((word) => (background.get(termOf(word)) ?? 0) > count);
    // The stemmer keeps "walrus" and "walruses" apart.
    if (meant && (meant === `${typed}es` || !(await isEnglish(typed)))) corrections.set(typed, meant);
  }
  return corrections;
}

/** Few queries have a word to correct, so the dictionary is loaded only then. */
async function isEnglish(word: string): Promise<boolean> {
  return (await import("./english.ts")).ENGLISH_WORDS.has(word);
}

/** Among shorter words, and among numbers, nearly everything is one typo from something else. */
export function isCorrectable(word: string): boolean {
  return word.length >= 4 && !/\d/.test(word);
}

/** One bit for each letter, which rules out most words without reading them. */
export function letterSetOf(word: string): number {
  let set = 0;
  for (let at = 0; at < word.length; at++) set |= 1 << (word.charCodeAt(at) & 31);
  return set;
}

/** The catalog's words that `typed` is a typo of, and those that it begins. */
function candidatesFor(typed: string, { letterSets, spellings }: SearchIndex) {
  const letters = letterSetOf(typed);
  const typos: string[] = [];
  const completions: string[] = [];
  for (let wordNumber = 0; wordNumber < letterSets.length; wordNumber++) {
    const missing = letters & ~(letterSets[wordNumber] ?? 0);
    if (hasSeveralBits(missing)) continue;
    const added = ~letters & (letterSets[wordNumber] ?? 0);
    if (hasSeveralBits(added) && missing !== 0) continue;
    const known = spellings.at(wordNumber);
    if (!hasSeveralBits(added) && isLikelyTypo(typed, known)) typos.push(known);
    const isShortFor = known.startsWith(typed) && known.length <= typed.length + MAX_ABBREVIATED;
    if (isShortFor && typed.length >= MIN_PREFIX) completions.push(known);
  }
  return { typos, completions };
}

function hasSeveralBits(set: number): boolean {
  return (set & (set - 1)) !== 0;
}

function commonest(index: SearchIndex, words: readonly string[]): string | undefined {
  const candidates = words.slice(0, MAX_CANDIDATES);
  const counts = candidates.map((word) => index.postings.at(index.numberOf(termOf(word)) ?? 0).length);
  return candidates[counts.indexOf(Math.max(...counts))];
}
