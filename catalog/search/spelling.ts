import type { SearchIndex } from "../search-index/search-index.ts";
import { termOf } from "./words.ts";

/** With fewer letters to go by, only a swap is taken for a typo. */
const MIN_TYPO_LENGTH = 5;
const SURE_LENGTH = 7;
const MAX_CANDIDATES = 100;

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

/** The commonest word of the catalog that is one typo from an unknown one, or else that begins with it. */
export function correctionOf(index: SearchIndex, typed: string): string | undefined {
  if (!isCorrectable(typed)) return undefined;
  const { letterSets, spellings } = index;
  const letters = letterSetOf(typed);
  const typos: string[] = [];
  const completions: string[] = [];
  for (let wordNumber = 0; wordNumber < letterSets.length; wordNumber++) {
    const missing = letters & ~(letterSets[wordNumber] ?? 0);
    if (hasSeveralBits(missing)) continue;
    const added = ~letters & (letterSets[wordNumber] ?? 0);
    if (hasSeveralBits(added) && (missing !== 0 || !spellings.mayStartWith(wordNumber, typed))) continue;
    const known = spellings.at(wordNumber);
    if (isOneTypoApart(typed, known)) typos.push(known);
    else if (typed.length >= MIN_TYPO_LENGTH && known.startsWith(typed)) completions.push(known);
  }
  return commonest(index, typos) ?? commonest(index, completions);
}

/** One other letter often makes a short word another word ("newer", "never"), and seldom a long one. */
export function isBeyondChance(typed: string, meant: string): boolean {
  const hasOtherLetter = (letterSetOf(typed) & ~letterSetOf(meant)) !== 0;
  return typed.length >= (hasOtherLetter ? SURE_LENGTH : MIN_TYPO_LENGTH);
}

function hasSeveralBits(set: number): boolean {
  return (set & (set - 1)) !== 0;
}

/** Two neighbours swapped, or one letter added, dropped or changed. */
function isOneTypoApart(typed: string, known: string): boolean {
  if (Math.abs(typed.length - known.length) > 1) return false;
  let at = 0;
  while (at < typed.length && typed[at] === known[at]) at++;
  const sameAfter = (inTyped: number, inKnown: number) => typed.slice(at + inTyped) === known.slice(at + inKnown);
  if (typed[at] === known[at + 1] && typed[at + 1] === known[at] && sameAfter(2, 2)) return true;
  const isLongEnough = Math.max(typed.length, known.length) >= MIN_TYPO_LENGTH;
  return isLongEnough && (sameAfter(1, 1) || sameAfter(1, 0) || sameAfter(0, 1));
}

function commonest(index: SearchIndex, words: readonly string[]): string | undefined {
  const candidates = words.slice(0, MAX_CANDIDATES);
  const counts = candidates.map((word) => index.postings.at(index.numberOf(termOf(word)) ?? 0).length);
  return candidates[counts.indexOf(Math.max(...counts))];
}
