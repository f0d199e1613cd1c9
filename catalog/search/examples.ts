// A skill's examples are indexed apart from its own text, each as a short text of its own. So they can be averaged,
// which keeps a skill with many from matching more by chance, and any one of them can be left out of a search.

import { crc32 } from "node:zlib";
import { getOrAdd } from "../base/collections.ts";
import { bisect, Lists, Strings } from "../search-index/lists.ts";
import type { SearchIndex } from "../search-index/search-index.ts";
import { cachedTermOf } from "./term-cache.ts";
import { allWordsIn, ideographsOf, isFunctionWord, isUnspaced } from "./words.ts";

/** Of a longer example, the start is indexed. The rest is detail that no other request will share. */
const MAX_WORDS = 96;
const MAX_CHARACTERS = 2000;
/** Added to an example's length and to a skill's number of examples, so that one short example does not dominate. */
const SMOOTHING = 2;

/** What an example and a request are compared by. */
export interface Keys {
  /** Distinct, in order. Small talk is among them, since examples show how people ask. */
  terms: string[];
  /** Neighbouring words, one of which may be a function word: "ship it". */
  pairs: string[];
}

export function keysOf(words: readonly string[]): Keys {
  const terms = new Set<string>();
  const pairs = new Set<string>();
  const stems = words.map(cachedTermOf);
  const hasMeaning = words.map((word) => !isFunctionWord(word));
  for (const [at, stem] of stems.entries()) {
    if (hasMeaning[at]) terms.add(stem);
    // The words of a script without spaces are pairs already.
    if (at > 0 && (hasMeaning[at] || hasMeaning[at - 1]) && !isUnspaced(stem)) pairs.add(`${stems[at - 1]} ${stem}`);
  }
  return { terms: [...terms], pairs: [...pairs] };
}

const wordsOfExample = (text: string) => allWordsIn(text.slice(0, MAX_CHARACTERS)).slice(0, MAX_WORDS);

/** Examples that differ only in case or punctuation are one example. */
const hashOf = (words: readonly string[]) => crc32(words.join(" "));

/** The example sections of `SearchIndex`, from each skill's examples. */
export function indexExamples(bySkill: readonly (readonly string[])[]) {
  const postings = new Map<string, number[]>();
  const skillNumbers: number[] = [];
  const lengths: number[] = [];
  const hashes = bySkill.map((texts, skillNumber) => {
    const seen = new Set<number>();
    for (const words of texts.map(wordsOfExample)) {
      const { terms, pairs } = keysOf(words);
      if (terms.length === 0 || seen.has(hashOf(words))) continue;
      seen.add(hashOf(words));
      for (const key of new Set([...terms, ...pairs, ...ideographsOf(terms.join(""))])) {
        getOrAdd(postings, key, () => []).push(lengths.length);
      }
      skillNumbers.push(skillNumber);
      lengths.push(terms.length);
    }
    return [...seen];
  });
  const keys = [...postings.keys()].sort();
  const lists = keys.map((key) => postings.get(key) ?? []);
  return [
    Strings.of(keys),
    Lists.of(Uint32Array, lists),
    Uint32Array.from(skillNumbers),
    Uint32Array.from(lengths),
    Lists.of(Uint32Array, hashes),
  ];
}

/** An index's examples. With `without`, they answer as if that skill lacked that example. */
export class Examples {
  /** How many skills have any. */
  readonly skillCount: number;
  readonly #index: SearchIndex;
  readonly #leftOut: { example: number; skillNumber: number } | undefined;

  constructor(index: SearchIndex, without?: { skillNumber: number; text: string }) {
    this.#index = index;
    this.skillCount = index.skillsWithExamples;
    if (!without) return;
    const { skillNumber, text } = without;
    const position = index.exampleHashes.at(skillNumber).indexOf(hashOf(wordsOfExample(text)));
    if (position < 0) return;
    this.#leftOut = { skillNumber, example: (index.exampleHashes.ends[skillNumber - 1] ?? 0) + position };
    if (this.countOf(skillNumber) === 0) this.skillCount--;
  }

  countOf(skillNumber: number): number {
    const count = this.#index.exampleHashes.at(skillNumber).length;
    return skillNumber === this.#leftOut?.skillNumber ? count - 1 : count;
  }

  /** How many terms a skill's examples have together. */
  lengthOf(skillNumber: number): number {
    const { exampleHashes, exampleLengths } = this.#index;
    const lengths = exampleLengths.subarray(exampleHashes.ends[skillNumber - 1] ?? 0, exampleHashes.ends[skillNumber]);
    const leftOut = skillNumber === this.#leftOut?.skillNumber ? exampleLengths[this.#leftOut.example] : 0;
    return lengths.reduce((sum, length) => sum + length, 0) - (leftOut ?? 0);
  }

  /** For each skill whose examples have the key: the mean share of their words that it makes up, per million. */
  ratesOf(key: string): Map<number, number> {
    const { exampleKeys, examplePostings, exampleSkills, exampleLengths } = this.#index;
    const rates = new Map<number, number>();
    const number = bisect(examplePostings.length, (at) => exampleKeys.at(at) < key);
    if (exampleKeys.at(number) !== key) return rates;
    for (const example of examplePostings.at(number)) {
      if (example === this.#leftOut?.example) continue;
      const skillNumber = exampleSkills[example] ?? 0;
      const rate = 1e6 / ((exampleLengths[example] ?? 0) + SMOOTHING) / (this.countOf(skillNumber) + SMOOTHING);
      rates.set(skillNumber, (rates.get(skillNumber) ?? 0) + rate);
    }
    return rates;
  }
}
