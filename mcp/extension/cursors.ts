import { ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/server";

const PREFIX = "after:";
const MIN_PAGE = 100;
/** The SDK's client gives up after 64 pages, so pages grow with the list. */
const MAX_PAGES = 50;

/**
 * A page of items that are in order of key. A cursor names the last key given, not a position, so a walk neither
 * repeats nor skips an item when the list changes beneath it, or when another replica answers.
 */
export function pageAfter<Item>(
  all: readonly Item[],
  keyOf: (item: Item) => string,
  cursor: string = PREFIX,
  length = Math.max(MIN_PAGE, Math.ceil(all.length / MAX_PAGES)),
): { items: Item[]; nextCursor?: string } {
  if (!cursor.startsWith(PREFIX)) {
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, "The cursor is not one of ours. Start again without it.");
  }
  const after = cursor.slice(PREFIX.length);
  const rest = all.filter((item) => keyOf(item) > after);
  const items = rest.slice(0, length);
  return { items, nextCursor: items.length < rest.length ? PREFIX + keyOf(items.at(-1) as Item) : undefined };
}
