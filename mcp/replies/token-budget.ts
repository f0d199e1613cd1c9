import { someOf } from "../../catalog/base/text.ts";
import type { Background } from "../../catalog/search/background/background.ts";
import { termOf } from "../../catalog/search/words.ts";

/** A word with the space or hyphen before it, which tokenizers mostly take with the word. */
const WORD = /[ -]?([A-Z]?[a-z]{2,})/g;
/** A word is common from this many uses per million. A common word is one token, or two when it is long. */
const COMMON = 2;
const LONG_WORD = 9;

/** As many of the items as fit in `tokens`, joined by commas, and how many more there are. The first always fits. */
export function listWithin(items: readonly string[], tokens: number, background?: Background): string {
  return someOf(items, countWithin(items, tokens, background));
}

export function countWithin(items: readonly string[], tokens: number, background?: Background): number {
  let spent = 0;
  const over = items.findIndex((item) => {
    spent += estimateTokens(item, background) + 1;
    return spent > tokens;
  });
  return over === -1 ? items.length : Math.max(1, over);
}

/**
 * No tokenizer is bundled, so this errs high: letters go two to a token, and any other byte may be a token. With the
 * background it comes much closer, since it can then tell common words.
 */
export function estimateTokens(text: string, background?: Background): number {
  const onePerToken = text.replace(WORD, (match, word: string) => {
    const isCommon = (background?.get(termOf(word.toLowerCase())) ?? 0) >= COMMON;
    if (isCommon) return word.length < LONG_WORD ? "." : "..";
    return ".".repeat(Math.ceil(match.length / 2));
  });
  return Buffer.byteLength(onePerToken);
}
