import { crc32 } from "node:zlib";
import { UserError } from "../base/errors.ts";
import { Lists, Strings } from "./lists.ts";

/** Raised whenever the meaning of the bytes changes, the reading of words included. */
export const SEARCH_FORMAT = 3;

/** Phrases are looked for in this many terms of a skill. Single terms are found anywhere. */
export const MAX_SEQUENCE = 8192;

const ARRAY_COUNT = 27;
const HEADER_BYTES = 4 * (2 + ARRAY_COUNT);

const padded = (bytes: number) => 4 * Math.ceil(bytes / 4);

/**
 * An index is a header of 32-bit numbers (a checksum, the format, the length of each array) and then the arrays,
 * little-endian and each padded to four bytes. `Lists` and `Strings` are two arrays: the items, and where each ends.
 */
export function pack(sections: readonly (Uint32Array | Lists<Uint16Array | Uint32Array> | Strings)[]): Uint8Array {
  const arrays = sections.flatMap((section) => ("ends" in section ? [section.items, section.ends] : [section]));
  const bytes = new Uint8Array(arrays.reduce((size, array) => size + padded(array.byteLength), HEADER_BYTES));
  const header = new Uint32Array(bytes.buffer, 0, HEADER_BYTES / 4);
  header.set([SEARCH_FORMAT, ...arrays.map(({ length }) => length)], 1);
  let offset = HEADER_BYTES;
  for (const { buffer, byteOffset, byteLength } of arrays) {
    bytes.set(new Uint8Array(buffer, byteOffset, byteLength), offset);
    offset += padded(byteLength);
  }
  header[0] = crc32(bytes.subarray(4));
  return bytes;
}

interface ArrayType<Items> {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): Items;
  BYTES_PER_ELEMENT: number;
}

/** Gives views of the sections that `pack` wrote, in order. */
export class SectionReader {
  readonly bytes: Uint8Array;
  readonly #lengths: number[];
  #offset = HEADER_BYTES;

  constructor(packed: Uint8Array) {
    const bytes = packed.byteOffset % 4 === 0 ? packed : new Uint8Array(packed);
    if (bytes.length < HEADER_BYTES) throw damagedIndex();
    const [checksum, format, ...lengths] = new Uint32Array(bytes.buffer, bytes.byteOffset, HEADER_BYTES / 4);
    if (format !== SEARCH_FORMAT || checksum !== crc32(bytes.subarray(4))) throw damagedIndex();
    this.bytes = bytes;
    this.#lengths = lengths;
  }

  protected readArray<Items>(Type: ArrayType<Items>): Items {
    const [start, length] = [this.#offset, this.#lengths.shift() ?? 0];
    this.#offset += padded(length * Type.BYTES_PER_ELEMENT);
    if (this.#offset > this.bytes.length) throw damagedIndex();
    return new Type(this.bytes.buffer as ArrayBuffer, this.bytes.byteOffset + start, length);
  }

  protected readLists<Items extends Uint16Array | Uint32Array>(Type: ArrayType<Items>): Lists<Items> {
    return new Lists(this.readArray(Type), this.readArray(Uint32Array));
  }

  protected readStrings(): Strings {
    return new Strings(this.readArray(Uint8Array), this.readArray(Uint32Array));
  }
}

export function damagedIndex(): UserError {
  return new UserError("The search index is damaged.", "Rebuild the catalog, or delete Skillquay's cache folder.");
}
