import { rarityOf, type SearchIndex } from "../../search-index/search-index.ts";
import type { Corrections } from "../spelling.ts";
import { cachedTermOf } from "../term-cache.ts";
import { BREAK } from "../vocabulary.ts";
import { SMALL_TALK } from "../words.ts";

export interface QueryTerm {
  number: number;
  postings: Uint32Array;
  rarity: number;
  /** How much the query cares for it, whatever the catalog holds. */
  emphasis: number;
}

export interface Query {
  /** The terms that the catalog has. */
  terms: QueryTerm[];
  /** Term numbers in the order typed, with a break for each word that matches nothing. */
  sequence: number[];
  /** Each term that is not small talk, with its number if the catalog has it. */
  subject: Map<string, number | undefined>;
}

/** Of a longer query, the terms with the highest weight are used. */
export const MAX_TERMS = 255;
/** A request says what it wants first and its details later: a word this far in counts half. */
const HALF_EMPHASIS_AT = 12;
const GUESS_EMPHASIS = 0.7;
const SMALL_TALK_EMPHASIS = 0.25;

export function queryOf(words: readonly string[], index: SearchIndex, corrections: Corrections): Query {
  const terms = new Map<number, QueryTerm>();
  const sequence: number[] = [];
  const subject = new Map<string, number | undefined>();
  let position = 0;
  for (const word of words) {
    const term = cachedTermOf(corrections.get(word) ?? word);
    const number = index.numberOf(term);
    sequence.push(number ?? BREAK);

    const isSmallTalk = SMALL_TALK.has(word);
    const worth = isSmallTalk ? SMALL_TALK_EMPHASIS : corrections.has(word) ? GUESS_EMPHASIS : 1;
    const emphasis = worth / Math.sqrt(1 + (3 * position) / HALF_EMPHASIS_AT);
    if (!isSmallTalk) {
      subject.set(term, number);
      position++;
    }
    if (number === undefined || emphasis <= (terms.get(number)?.emphasis ?? 0)) continue;
    const postings = index.postings.at(number);
    terms.set(number, { number, postings, emphasis, rarity: rarityOf(postings.length, index.size) });
  }
  const byWeight = [...terms.values()].sort((a, b) => b.rarity * b.emphasis - a.rarity * a.emphasis);
  return { terms: byWeight.slice(0, MAX_TERMS), sequence, subject };
}
