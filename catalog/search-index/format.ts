import { crc32 } from "node:zlib";
import { UserError } from "../base/errors.ts";

/** Raised whenever the meaning of the bytes changes, the reading of words included. */
export const SEARCH_FORMAT = 2;

/**
 * The index is a header of 32-bit numbers (a checksum, the format, the length of each section) and then these arrays,
 * little-endian and each padded to four bytes. `xEnds` cuts `x` into consecutive lists.
 */
const SECTIONS = {
  /** By term number: its text. */
  terms: Uint8Array,
  termEnds: Uint32Array,
  /** Term numbers in order of text. */
  termOrder: Uint32Array,
  /** By term number: `skill << 8 | impact` for each skill that has the term, in order of number. */
  postings: Uint32Array,
  postingEnds: Uint32Array,
  /** By number: the skill's text as the low 16 bits of its term numbers, which is exact enough to find phrases. */
  sequences: Uint16Array,
  sequenceEnds: Uint32Array,
  /** By number: the terms that say most about the skill. */
  keyTerms: Uint32Array,
  keyTermEnds: Uint32Array,
  /** Words as they are spelled, and which letters each has. */
  spellings: Uint8Array,
  spellingEnds: Uint32Array,
  letterSets: Uint32Array,
  /** The skill numbers in each group of near-identical skills; and by number, its group counted from 1. */
  groups: Uint32Array,
  groupEnds: Uint32Array,
  groupNumbers: Uint32Array,
  /** By topic: its label, and the skill numbers of its skills. */
  labels: Uint8Array,
  labelEnds: Uint32Array,
  topics: Uint32Array,
  topicEnds: Uint32Array,
};

type Name = keyof typeof SECTIONS;
export type Sections = { [Key in Name]: (typeof SECTIONS)[Key]["prototype"] };
/** A section's content, in as many pieces as is convenient. */
export type Pieces = Record<Name, readonly ArrayLike<number>[]>;

const NAMES = Object.keys(SECTIONS) as Name[];
const HEADER_BYTES = 4 * (2 + NAMES.length);

/** Phrases are looked for in this many terms of a skill. Single terms are found anywhere. */
export const MAX_SEQUENCE = 8192;

export function pack(pieces: Pieces): Uint8Array {
  const lengths = NAMES.map((name) => endsOf(pieces[name]).at(-1) ?? 0);
  const bytes = new Uint8Array(offsetsOf(lengths).at(-1) ?? 0);
  const header = new Uint32Array(bytes.buffer, 0, HEADER_BYTES / 4);
  header.set([SEARCH_FORMAT, ...lengths], 1);
  const sections = viewsOf(bytes, lengths);
  for (const name of NAMES) {
    let filled = 0;
    for (const piece of pieces[name]) {
      sections[name].set(piece, filled);
      filled += piece.length;
    }
  }
  header[0] = crc32(bytes.subarray(4));
  return bytes;
}

export function unpack(packed: Uint8Array): Sections {
  const bytes = packed.byteOffset % 4 === 0 ? packed : new Uint8Array(packed);
  if (bytes.length < HEADER_BYTES) throw damagedIndex();
  const [checksum, format, ...lengths] = new Uint32Array(bytes.buffer, bytes.byteOffset, HEADER_BYTES / 4);
  const fits = format === SEARCH_FORMAT && offsetsOf(lengths).at(-1) === bytes.length;
  if (!fits || checksum !== crc32(bytes.subarray(4))) throw damagedIndex();
  return viewsOf(bytes, lengths);
}

export function damagedIndex(): UserError {
  return new UserError("The search index is damaged.", "Rebuild the catalog, or delete Skillquay's cache folder.");
}

export function endsOf(lists: readonly { length: number }[]): Uint32Array {
  const ends = new Uint32Array(lists.length);
  lists.forEach((list, index) => {
    ends[index] = (ends[index - 1] ?? 0) + list.length;
  });
  return ends;
}

/** Where each section starts, and then where the last one ends. */
function offsetsOf(lengths: readonly number[]): number[] {
  const offsets = [HEADER_BYTES];
  NAMES.forEach((name, index) => {
    const size = (lengths[index] ?? 0) * SECTIONS[name].BYTES_PER_ELEMENT;
    offsets.push((offsets[index] ?? 0) + 4 * Math.ceil(size / 4));
  });
  return offsets;
}

function viewsOf({ buffer, byteOffset }: Uint8Array, lengths: readonly number[]): Sections {
  const offsets = offsetsOf(lengths);
  const views = NAMES.map((name, index) => {
    const view = new SECTIONS[name](buffer as ArrayBuffer, byteOffset + (offsets[index] ?? 0), lengths[index]);
    return [name, view];
  });
  return Object.fromEntries(views);
}
