import { someOf } from "../../catalog/base/text.ts";

/**
 * As many of the items as surely fit in `tokens`, joined by commas, and how many more there are. The first is always
 * given.
 */
export function listWithin(items: readonly string[], tokens: number): string {
  return someOf(items, countWithin(items, tokens));
}

export function countWithin(items: readonly string[], tokens: number): number {
  let spent = 0;
  const over = items.findIndex((item) => {
    spent += maxTokens(item) + 1;
    return spent > tokens;
  });
  return over === -1 ? items.length : Math.max(1, over);
}

/** No tokenizer ships, so this errs high: random letters go nearly two to a token, and any other byte may be one. */
function maxTokens(text: string): number {
  return Buffer.byteLength(text.replace(/[a-z]{2}/g, "."));
}
