import { rarityOf, type SearchIndex } from "../../search-index/search-index.ts";
import { correctionOf, isBeyondChance } from "../spelling.ts";
import { BREAK } from "../vocabulary.ts";
import { chunksOf, SMALL_TALK, termOf, wordsOf } from "../words.ts";

export interface QueryTerm {
  number: number;
  postings: Uint32Array;
  rarity: number;
  /** How much the query cares for it, whatever the catalog holds. */
  emphasis: number;
}

export interface Query {
  terms: QueryTerm[];
  /** Term numbers in the order typed, with a break for each word that matches nothing. */
  sequence: number[];
  /** Words that match nothing, and what is searched for in their position. */
  corrections: Map<string, string>;
}

/** Of a longer query, the terms with the highest weight are used. */
export const MAX_TERMS = 255;
const MAX_CORRECTIONS = 12;
/** A request says what it wants first and its details later: a word this far in counts half. */
const HALF_EMPHASIS_AT = 30;
const GUESS_EMPHASIS = 0.7;
const SMALL_TALK_EMPHASIS = 0.25;

export function readQuery(index: SearchIndex, text: string): Query {
  const words = chunksOf(text).flatMap(wordsOf);
  const numbers = new Map([...new Set(words)].map((word) => [word, index.numberOf(termOf(word))]));
  const unknown = [...numbers.keys()].filter((word) => numbers.get(word) === undefined && !SMALL_TALK.has(word));
  const corrections = correct(index, unknown);
  for (const [typed, meant] of corrections) numbers.set(typed, index.numberOf(termOf(meant)));

  const terms = new Map<number, QueryTerm>();
  let said = 0;
  for (const word of words) {
    const isSmallTalk = SMALL_TALK.has(word);
    const worth = isSmallTalk ? SMALL_TALK_EMPHASIS : corrections.has(word) ? GUESS_EMPHASIS : 1;
    const emphasis = worth / Math.sqrt(1 + (3 * said) / HALF_EMPHASIS_AT);
    if (!isSmallTalk) said++;
    const number = numbers.get(word);
    if (number === undefined || emphasis <= (terms.get(number)?.emphasis ?? 0)) continue;
    const postings = index.postings.at(number);
    terms.set(number, { number, postings, emphasis, rarity: rarityOf(postings.length, index.size) });
  }
  const byWeight = [...terms.values()].sort((a, b) => b.rarity * b.emphasis - a.rarity * a.emphasis);
  const sequence = words.map((word) => numbers.get(word) ?? BREAK);
  return { terms: byWeight.slice(0, MAX_TERMS), sequence, corrections };
}

function correct(index: SearchIndex, unknown: readonly string[]): Map<string, string> {
  const guesses = unknown.slice(0, MAX_CORRECTIONS).flatMap((typed) => {
    const meant = correctionOf(index, typed);
    return meant ? [[typed, meant] as const] : [];
  });
  // Of many words that a catalog lacks, nonsense or not, some are one typo from its own by chance.
  return new Map(guesses.length === unknown.length ? guesses : guesses.filter((guess) => isBeyondChance(...guess)));
}
