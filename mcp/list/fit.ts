import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { excerpt } from "../../catalog/base/text.ts";
import { bisect } from "../../catalog/search-index/lists.ts";
import { type Entry, listText, MAX_DESCRIPTION } from "./format.ts";

/** Below this, it is better to describe fewer skills. */
const MIN_DESCRIPTION = 100;
/** No token is longer than this on average, so a longer text is over the limit without being counted. */
const MAX_CHARACTERS_PER_TOKEN = 12;

/**
 * The fullest list of every entry that fits in `tokens`: all described, or else the first ones described and the rest
 * named. Undefined if not even the ids fit.
 */
export function fitAll(entries: readonly Entry[], tokens: number, subjects?: readonly string[]): string | undefined {
  const textOf = (described: number, length: number) =>
    listText(
      entries.slice(0, described).map(([id, description]) => [id, excerpt(description, length)]),
      entries.slice(described).map(([id]) => id),
      subjects,
    );
  return (
    fullest(MIN_DESCRIPTION, MAX_DESCRIPTION, tokens, (length) => textOf(entries.length, length)) ??
    fullest(0, entries.length, tokens, (described) => textOf(described, MIN_DESCRIPTION))
  );
}

/** For a catalog whose ids do not fit. The subjects get at most half, so that neither part crowds out the other. */
export function fitSome(prominent: readonly Entry[], subjects: readonly string[], tokens: number): string {
  const count = bisect(subjects.length, (last) => fits(listText([], [], subjects.slice(0, last + 1)), tokens / 2));
  const shown = subjects.slice(0, count);
  const ids = prominent.map(([id]) => id);
  return (
    fitAll(prominent, tokens, shown) ??
    fullest(0, ids.length, tokens, (named) => listText([], ids.slice(0, named), shown)) ??
    ""
  );
}

/** The text for the largest amount, from `least` to `most`, that fits in `tokens`. */
function fullest(least: number, most: number, tokens: number, textOf: (amount: number) => string): string | undefined {
  if (!fits(textOf(least), tokens)) return undefined;
  return textOf(least + bisect(most - least, (more) => fits(textOf(least + more + 1), tokens)));
}

function fits(text: string, tokens: number): boolean {
  if (text.length > tokens * MAX_CHARACTERS_PER_TOKEN) return false;
  // A description may spell one of the tokenizer's special tokens. It is only text here.
  return countTokens(text, { disallowedSpecial: new Set() }) <= tokens;
}
