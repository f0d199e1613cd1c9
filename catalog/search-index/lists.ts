/** Consecutive lists within one array. Ends that are out of range give short lists, never a read beyond it. */
export class Lists<Items extends Uint16Array | Uint32Array> {
  readonly length: number;
  readonly items: Items;
  readonly ends: Uint32Array;

  constructor(items: Items, ends: Uint32Array) {
    this.length = ends.length;
    this.items = items;
    this.ends = ends;
  }

  static of<Items extends Uint16Array | Uint32Array>(Type: new (length: number) => Items, lists: ArrayLike<number>[]) {
    const ends = endsOf(lists);
    const items = new Type(ends.at(-1) ?? 0);
    for (const [index, list] of lists.entries()) items.set(list, ends[index - 1]);
    return new Lists(items, ends);
  }

  at(index: number): Items {
    return this.items.subarray(this.ends[index - 1] ?? 0, this.ends[index] ?? 0) as Items;
  }
}

/** Consecutive strings within one run of UTF-8, whose ends count UTF-16 units. It is decoded when first needed. */
export class Strings {
  readonly items: Uint8Array;
  readonly ends: Uint32Array;
  #text: string | undefined;

  constructor(items: Uint8Array, ends: Uint32Array) {
    this.items = items;
    this.ends = ends;
  }

  static of(strings: readonly string[]): Strings {
    return new Strings(Buffer.from(strings.join("")), endsOf(strings));
  }

  at(index: number): string {
    this.#text ??= Buffer.from(this.items.buffer, this.items.byteOffset, this.items.length).toString();
    return this.#text.slice(this.ends[index - 1] ?? 0, this.ends[index] ?? 0);
  }
}

function endsOf(lists: readonly { length: number }[]): Uint32Array {
  let end = 0;
  return Uint32Array.from(lists, ({ length }) => (end += length));
}

/** Binary search: the first index for which `before` is false, or `length` if there is none. */
export function bisect(length: number, before: (index: number) => boolean): number {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (before(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Keeps the items with the highest scores, best first. Of two that tie, the one offered first wins. */
export class TopK {
  readonly items: number[] = [];
  readonly scores: number[] = [];
  /** An item must score above this to be kept. */
  threshold = 0;
  readonly #size: number;

  constructor(size: number) {
    this.#size = size;
  }

  offer(item: number, score: number): void {
    if (!(score > this.threshold)) return;
    const { items, scores } = this;
    let index = Math.min(items.length, this.#size - 1);
    for (; index > 0 && (scores[index - 1] ?? 0) < score; index--) {
      items[index] = items[index - 1] ?? 0;
      scores[index] = scores[index - 1] ?? 0;
    }
    items[index] = item;
    scores[index] = score;
    if (items.length === this.#size) this.threshold = scores[this.#size - 1] ?? 0;
  }
}
