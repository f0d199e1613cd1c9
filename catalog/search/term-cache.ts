import QuickLRU from "quick-lru";
import { detached } from "../base/text.ts";
import { termOf } from "./words.ts";

const terms = new QuickLRU<string, string>({ maxSize: 10_000 });

/** `termOf`, for queries and descriptions. Stemming is slow, and they repeat their words. */
export function cachedTermOf(word: string): string {
  let term = terms.get(word);
  if (term === undefined) {
    const key = detached(word);
    term = termOf(key);
    terms.set(key, term);
  }
  return term;
}
