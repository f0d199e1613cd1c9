import { deserialize, serialize } from "node:v8";
import { crc32 } from "node:zlib";
import { BUILD } from "../base/version.ts";
import { entryName, readEntry, writeEntry } from "./entries.ts";

/** How many items share a cache entry, on average. An entry for each would slow a cold run by a tenth. */
const ITEMS_PER_ENTRY = 64;

/**
 * Remembers, from one run to the next, what a loop derives from each of its items. A value is found by all of its
 * inputs, so it is never out of date. An entry keeps only the values that the last run asked for.
 */
export class Memo {
  readonly #name: string;
  #entry: string | undefined;
  #stored = new Map<string, unknown>();
  #used = new Map<string, unknown>();
  #hasNewValues = false;

  constructor(name: string) {
    this.#name = name;
  }

  /** Call this before the work on each item, and `save` after the last. Until it is called, nothing is remembered. */
  startItem(id: string): void {
    // The id alone decides where an entry starts, so adding or removing an item disturbs no other entry.
    if (this.#entry && crc32(id) % ITEMS_PER_ENTRY !== 0) return;
    this.save();
    this.#entry = entryName([BUILD, process.version, this.#name, id]);
    const bytes = readEntry("derived", this.#entry);
    this.#stored = bytes ? deserialize(bytes) : new Map();
  }

  /** `isReusable` may turn down a remembered value, for reasons that `inputs` cannot hold. */
  async get<Value>(
    inputs: unknown,
    derive: () => Value | Promise<Value>,
    isReusable: (value: Value) => boolean = () => true,
  ): Promise<Value> {
    if (!this.#entry) return derive();
    const key = entryName(inputs);
    let value = (this.#used.get(key) ?? this.#stored.get(key)) as Value | undefined;
    if (value === undefined || !isReusable(value)) {
      value = await derive();
      this.#hasNewValues = true;
    }
    this.#used.set(key, value);
    return value;
  }

  save(): void {
    const hasChanged = this.#hasNewValues || this.#used.size < this.#stored.size;
    if (this.#entry && hasChanged) writeEntry("derived", this.#entry, serialize(this.#used));
    this.#entry = undefined;
    this.#stored = new Map();
    this.#used = new Map();
    this.#hasNewValues = false;
  }
}
