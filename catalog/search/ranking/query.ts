import type { Catalog } from "../../model/catalog.ts";
import { damagedIndex } from "../../search-index/format.ts";
import { rarityOf, type SearchIndex } from "../../search-index/search-index.ts";
import { type Background, loadBackground } from "../background/background.ts";
import { Examples, keysOf } from "../examples.ts";
import { numberOf } from "../skill-numbers.ts";
import { type Corrections, correctionsOf } from "../spelling.ts";
import { cachedTermOf } from "../term-cache.ts";
import { BREAK } from "../vocabulary.ts";
import { SMALL_TALK, STOP_WORDS } from "../words.ts";

export interface RankOptions {
  /** In place of the built-in table. The benchmark passes one that was counted without the catalog. */
  background?: Background;
  /** A skill's id. If the text is one of its examples, the search runs as if the index lacked that example. */
  withoutExampleOf?: string;
}

/** All that the words of one request are looked up in. */
export interface Lookup {
  index: SearchIndex;
  examples: Examples;
  background: Background;
  corrections: Corrections;
}

export interface QueryTerm {
  number: number;
  postings: Uint32Array;
  rarity: number;
  /** How much the query cares for it, whatever the catalog holds. */
  emphasis: number;
}

export interface ExampleTerm {
  term: string;
  emphasis: number;
  /** By skill number, as `Examples.ratesOf` gives them. */
  rates: Map<number, number>;
  total: number;
}

export interface Query {
  /** The terms that the skills' own texts have. */
  terms: QueryTerm[];
  /** Term numbers in the order typed, with a break for each word that matches nothing. */
  sequence: number[];
  /** Each term that is not small talk, with its number if the catalog has it. */
  subject: Map<string, number | undefined>;
  /** Every term, matched or not. Empty when the catalog has no examples. */
  exampleTerms: ExampleTerm[];
  /** By skill number: the pairs of words that its examples have too. A pair that several skills have is split among them. */
  examplePairs: Map<number, number>;
}

/** Of a longer query, the terms with the highest weight are used. */
export const MAX_TERMS = 255;
/** A request says what it wants first and its details later: a word this far in counts half. */
const HALF_EMPHASIS_AT = 12;
const GUESS_EMPHASIS = 0.7;
const SMALL_TALK_EMPHASIS = 0.25;

const emphasisAt = (position: number) => 1 / Math.sqrt(1 + (3 * position) / HALF_EMPHASIS_AT);

/** `words` are those of `text` in which typos are corrected. */
export async function lookupFor(catalog: Catalog, text: string, words: readonly string[], options: RankOptions) {
  const [index, background] = await Promise.all([catalog.searchIndex(), options.background ?? loadBackground()]);
  if (index.size !== catalog.skills.length) throw damagedIndex();
  const skillNumber = options.withoutExampleOf ? numberOf(catalog, options.withoutExampleOf) : undefined;
  const examples = new Examples(index, skillNumber === undefined ? undefined : { skillNumber, text });
  const corrections = await correctionsOf(words, { index, examples, background });
  return { index, examples, background, corrections } satisfies Lookup;
}

/** `words` include stop words, which count only in a pair that an example has too. */
export function queryOf(words: readonly string[], lookup: Lookup): Query {
  const { index, corrections } = lookup;
  const terms = new Map<number, QueryTerm>();
  const sequence: number[] = [];
  const subject = new Map<string, number | undefined>();
  let position = 0;
  for (const word of words) {
    if (STOP_WORDS.has(word)) continue;
    const term = cachedTermOf(corrections.get(word) ?? word);
    const number = index.numberOf(term);
    sequence.push(number ?? BREAK);

    const isSmallTalk = SMALL_TALK.has(word);
    const emphasis =
      emphasisAt(position) * (isSmallTalk ? SMALL_TALK_EMPHASIS : corrections.has(word) ? GUESS_EMPHASIS : 1);
    if (!isSmallTalk) {
      subject.set(term, number);
      position++;
    }
    if (number === undefined || emphasis <= (terms.get(number)?.emphasis ?? 0)) continue;
    const postings = index.postings.at(number);
    terms.set(number, { number, postings, emphasis, rarity: rarityOf(postings.length, index.size) });
  }
  const byWeight = [...terms.values()].sort((a, b) => b.rarity * b.emphasis - a.rarity * a.emphasis);
  return { terms: byWeight.slice(0, MAX_TERMS), sequence, subject, ...matchExamples(words, lookup) };
}

function matchExamples(words: readonly string[], { examples, corrections }: Lookup) {
  const { terms, pairs } = keysOf(examples.skillCount > 0 ? words.map((word) => corrections.get(word) ?? word) : []);
  const exampleTerms = terms.slice(0, MAX_TERMS).map((term, position): ExampleTerm => {
    const rates = examples.ratesOf(term);
    const total = [...rates.values()].reduce((sum, rate) => sum + rate, 0);
    return { term, emphasis: Math.sqrt(emphasisAt(position)), rates, total };
  });
  const examplePairs = new Map<number, number>();
  for (const pair of pairs.slice(0, MAX_TERMS)) {
    const rates = examples.ratesOf(pair);
    for (const skill of rates.keys()) examplePairs.set(skill, (examplePairs.get(skill) ?? 0) + 1 / rates.size);
  }
  return { exampleTerms, examplePairs };
}
