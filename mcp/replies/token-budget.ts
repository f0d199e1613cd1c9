import { someOf } from "../../catalog/base/text.ts";
import type { Background } from "../../catalog/search/background/background.ts";
import { termOf } from "../../catalog/search/words.ts";

/** A word with the space or hyphen before it, which tokenizers mostly take with the word. */
const WORD = /[ -]?([A-Z]?[a-z]{2,})/g;
/** Uses per million, in the background, from which a word is taken to be common or at least known. */
const COMMON = 100;
const KNOWN = 2;

/** As many of the items as fit in `tokens`, joined by commas, and how many more there are. The first always fits. */
export function listWithin(items: readonly string[], tokens: number): string {
  return someOf(items, countWithin(items, tokens));
}

export function countWithin(items: readonly string[], tokens: number, background?: Background): number {
  let spent = 0;
  const over = items.findIndex((item) => {
    spent += estimateTokensByWord(item, background) + 1;
    return spent > tokens;
  });
  return over === -1 ? items.length : Math.max(1, over);
}

/**
 * The tokenizer takes too long to load for a reply. This errs high: any byte that is in no word may be a token. On the
 * ids of 23 public catalogs, the true o200k count was 0.8 of this at the median, and 1.06 at most.
 */
export function estimateTokensByWord(text: string, background?: Background): number {
  const onePerToken = text.replace(WORD, (match, word: string) =>
    ".".repeat(tokensOf(match, background?.get(termOf(word.toLowerCase())) ?? 0)),
  );
  return Buffer.byteLength(onePerToken);
}

function tokensOf(word: string, count: number): number {
  if (count < COMMON) return Math.ceil(word.length / (count < KNOWN ? 2 : 3));
  return word.length > (word.startsWith("-") ? 7 : 12) ? 2 : 1;
}
