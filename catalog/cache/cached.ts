// The one cache of derived data. A value is stored under the function that derives it and the whole of that function's
// argument, so no input can be left out of its key. The function must be declared at the top of a module, where it has
// nothing else to look at. A test checks that.
import { deserialize, serialize } from "node:v8";
import { crc32 } from "node:zlib";
import { unicodeEscape } from "../base/text.ts";
import { BUILD } from "../base/version.ts";
import { entryName, readEntry, writeEntry } from "./entries.ts";

/**
 * A key is made from JSON, so this refuses a type that has something which JSON drops: a function, a Map, bytes. Such
 * a thing needs a `toJSON`. The functions of a lint rule pass, since its id and the build decide them.
 */
type Keyable<Input> = Input extends { toJSON(): unknown } | { id: string; severity: string }
  ? Input
  : Input extends (...args: never) => unknown
    ? never
    : { [Key in keyof Input]: Keyable<Input[Key]> };

type Derive<Input, Value> = (input: Input) => Value | Promise<Value>;

export type Unkeyed<Value> = { value: Value; toJSON(): null };

/** For what cannot change a result: a progress callback, or a reader of files whose digests are in the input. */
export function unkeyed<Value>(value: Value): Unkeyed<Value> {
  return { value, toJSON: () => null };
}

/** A file whose digest stands for its bytes. */
export function byDigest<File extends { digest: string; bytes: Uint8Array }>(file: File): File & { toJSON(): object } {
  return keyedBy(file, () => ({ ...file, bytes: undefined }));
}

/** For a part that many inputs share, so that it is hashed once. */
export function hashed<Part extends object>(part: Part & NoInfer<Keyable<Part>>): Part & { toJSON(): string } {
  let key: string | undefined;
  return keyedBy(part, () => (key ??= entryName(part)));
}

/** Lets what a part was derived from stand for it. A copy that is made by spreading loses that, since it may differ. */
export function keyedBy<Part extends object, Key>(part: Part, toJSON: () => Key) {
  return Object.defineProperty({ ...part }, "toJSON", { value: toJSON }) as Part & { toJSON(): Key };
}

/** One large value, of bytes or of plain data, in an entry of its own. */
export async function cached<Input, Value>(
  derive: Derive<NoInfer<Input>, Value>,
  input: Input & NoInfer<Keyable<Input>>,
) {
  const name = entryName([BUILD, derive.name, input]);
  const stored = readEntry("derived", name);
  const entry = stored ?? encode(await derive(input));
  if (!stored) writeEntry("derived", name, entry);
  const content = entry.subarray(0, -1);
  return (entry.at(-1) === IS_BYTES ? content : JSON.parse(content.toString("latin1"))) as Value;
}

/** An entry's last byte. At the end it leaves the bytes aligned, as the search index needs them. */
const IS_BYTES = 0;

/** JSON is stored as ASCII, which needs no decoding and takes half the memory to parse. */
function encode(value: unknown): Buffer {
  if (value instanceof Uint8Array) return Buffer.concat([value, Buffer.of(IS_BYTES)]);
  return Buffer.from(`${JSON.stringify(value).replace(/[^ -~]/g, unicodeEscape)}\n`, "latin1");
}

interface Conditions<Value> {
  /** Whether a new value may be written to disk. `undefined` never is. */
  isStorable?(value: Value): boolean;
  /** Whether a stored value still holds. */
  isReusable?(value: Value): boolean;
}

/** How many items share an entry, on average. An entry for each would slow a cold run by a tenth. */
const ITEMS_PER_ENTRY = 64;

/** The same for the many small values of a loop. An entry keeps only the values that the last run asked for. */
export class LoopCache {
  readonly #name: unknown;
  #item: string | undefined;
  #entry: string | undefined;
  #stored = new Map<string, unknown>();
  #used = new Map<string, unknown>();
  #hasNewValues = false;

  /** The name only keeps one loop from pushing out the values of another. */
  constructor(...name: unknown[]) {
    this.#name = name;
  }

  /** Call this before the work on each item, and `save` after the last. Until it is called, nothing is stored. */
  startItem(id: string): void {
    // The id alone decides where an entry starts, so adding or removing an item disturbs no other entry.
    const isSameEntry = this.#entry && (id === this.#item || crc32(id) % ITEMS_PER_ENTRY !== 0);
    this.#item = id;
    if (isSameEntry) return;
    this.save();
    this.#entry = entryName([BUILD, process.version, this.#name, id]);
    const bytes = readEntry("derived", this.#entry);
    this.#stored = bytes ? deserialize(bytes) : new Map();
  }

  async get<Input, Value>(
    derive: Derive<NoInfer<Input>, Value>,
    input: Input & NoInfer<Keyable<Input>>,
    { isStorable, isReusable }: NoInfer<Conditions<Value>> = {},
  ): Promise<Value> {
    if (!this.#entry) return derive(input);
    const key = entryName([derive.name, input]);
    let value = (this.#used.get(key) ?? this.#stored.get(key)) as Value | undefined;
    if (value === undefined || isReusable?.(value) === false) {
      value = await derive(input);
      if (value === undefined || isStorable?.(value) === false) return value;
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
