import { ideographsOf, termOf, wordsOf } from "./words.ts";

/** The number of no term. It stands between fields, so that no phrase spans two. */
export const BREAK = 0;

/** Normalizing a run of accents takes quadratic time. */
const MAX_CHUNK = 1024;
const SLOT_BITS = 17;

/** For each byte of UTF-8 that can be part of a word, its lower case. */
const IN_WORD = Uint8Array.from({ length: 256 }, (_, byte) => {
  if (byte >= 0x80) return byte;
  const character = String.fromCharCode(byte).toLowerCase();
  return /[a-z0-9+#]/.test(character) ? character.charCodeAt(0) : 0;
});

/** Numbers words, and the terms that they stem to, in the order in which they are first met. Both start at 1. */
export class Vocabulary {
  readonly terms: string[] = [""];
  /** Every word as it was spelled. */
  readonly words: string[] = [""];
  /** For each word, the number of its term. */
  readonly termNumbers: number[] = [BREAK];
  readonly #wordNumbers = new Map<string, number>();
  readonly #numbers = new Map<string, number>();
  /** Pairs of a check and a word's number, for the chunks met lately. A newer chunk takes over its slot. */
  readonly #recent = new Int32Array(2 << SLOT_BITS);
  #bytes = Buffer.alloc(0);
  #found = new Uint32Array(0);

  /** The terms of a text, in order. */
  read(text: string): Uint32Array {
    return this.termsOf(this.readWords(text));
  }

  termsOf(words: Uint32Array): Uint32Array {
    const terms = new Uint32Array(words.length);
    for (let at = 0; at < words.length; at++) terms[at] = this.termNumbers[words[at] ?? 0] ?? BREAK;
    return terms;
  }

  /**
   * The words of a text, in order. This is most of the work of indexing, so it cuts as `wordsIn` does but makes
   * no strings: a chunk that was met before is known by two hashes.
   */
  readWords(text: string): Uint32Array {
    if (this.#bytes.length < 3 * text.length) {
      this.#bytes = Buffer.alloc(6 * text.length);
      this.#found = new Uint32Array(6 * text.length);
    }
    const bytes = this.#bytes;
    const length = bytes.write(text);
    const found = this.#found;
    const recent = this.#recent;
    let count = 0;
    for (let start = 0, end = 0; start < length; start = Math.max(end, start + 1)) {
      const limit = Math.min(length, start + MAX_CHUNK);
      let hash = 0;
      let check = 1;
      for (end = start; end < limit; end++) {
        const byte = IN_WORD[bytes[end] ?? 0] ?? 0;
        if (byte === 0) break;
        hash = Math.imul(hash ^ byte, 0x9e3779b1);
        check = (Math.imul(check ^ (check >>> 15), 0x85ebca6b) + byte) | 0;
      }
      if (end === start) continue;

      const slot = (hash >>> (32 - SLOT_BITS)) * 2;
      if (recent[slot] !== check) {
        const numbers = this.#wordsOf(bytes.toString("utf8", start, end));
        if (numbers.length > 1) {
          for (const number of numbers) found[count++] = number;
          continue;
        }
        recent[slot] = check;
        recent[slot + 1] = numbers[0] ?? BREAK;
      }
      const number = recent[slot + 1] ?? BREAK;
      if (number !== BREAK) found[count++] = number;
    }
    return found.slice(0, count);
  }

  /** The numbers of the terms, in order of their text. */
  inOrder(): number[] {
    return this.terms.toSorted().map((term) => this.#numbers.get(term) ?? BREAK);
  }

  /** Adds the word if it is new. A caller that knows its term saves the stemming. */
  numberOf(word: string, knownTerm?: string): number {
    const known = this.#wordNumbers.get(word);
    if (known) return known;
    const term = knownTerm ?? termOf(word);
    const termNumber = this.#numbers.get(term) ?? this.terms.push(term) - 1;
    this.#numbers.set(term, termNumber);
    this.termNumbers.push(termNumber);
    this.#wordNumbers.set(word, this.words.length);
    return this.words.push(word) - 1;
  }

  #wordsOf(chunk: string): number[] {
    const words = wordsOf(chunk);
    if (chunk.length > 1) words.push(...ideographsOf(chunk));
    return words.map((word) => this.numberOf(word));
  }
}
