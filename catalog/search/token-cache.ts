import { deserialize, serialize } from "node:v8";
import { BUILD } from "../base/version.ts";
import { entryName, readEntry, writeEntry } from "../cache/entries.ts";
import type { Tokens } from "./analyze.ts";
import type { Vocabulary } from "./vocabulary.ts";

/** Tokens stay in memory until they are saved, so only this many are kept: those of some 3,000 skills. */
const MAX_TOKENS = 5_000_000;

/** Word numbers mean something only beside the vocabulary that gave them out, so the two are stored together. */
interface Stored extends Pick<Vocabulary, "words" | "terms" | "termNumbers"> {
  tokensByKey: Map<string, Tokens>;
}

/** Each skill's tokens from the last time that a catalog was indexed. Making them is most of the work of indexing. */
export class TokenCache {
  readonly #entry: string;
  readonly #last: Stored;
  /** For each word number of the last vocabulary, the word's number in this one, or 0 until the word is met. */
  readonly #newNumbers: Uint32Array;
  readonly #tokensByKey = new Map<string, Tokens>();
  #tokenCount = 0;

  /** `catalogName` stays the same when the catalog's skills change. */
  constructor(catalogName: unknown) {
    this.#entry = entryName([BUILD, process.version, "tokens", catalogName]);
    const bytes = readEntry("derived", this.#entry);
    this.#last = bytes ? deserialize(bytes) : { words: [], terms: [], termNumbers: [], tokensByKey: new Map() };
    this.#newNumbers = new Uint32Array(this.#last.words.length);
  }

  has(key: string): boolean {
    return this.#last.tokensByKey.has(key);
  }

  /** The vocabulary meets the words in the same order either way, so the index has the same bytes. */
  get(key: string, vocabulary: Vocabulary, tokenize: () => Tokens): Tokens {
    const cached = this.#last.tokensByKey.get(key);
    const tokens = cached ? (cached.map((field) => this.#renumber(field, vocabulary)) as Tokens) : tokenize();
    for (const field of tokens) this.#tokenCount += field.length;
    if (this.#tokenCount <= MAX_TOKENS) this.#tokensByKey.set(key, tokens);
    return tokens;
  }

  save({ words, terms, termNumbers }: Vocabulary): void {
    const stored: Stored = { words, terms, termNumbers, tokensByKey: this.#tokensByKey };
    writeEntry("derived", this.#entry, serialize(stored));
  }

  #renumber(field: Uint32Array, vocabulary: Vocabulary): Uint32Array {
    const { words, terms, termNumbers } = this.#last;
    const newNumbers = this.#newNumbers;
    const renumbered = new Uint32Array(field.length);
    for (let index = 0; index < field.length; index++) {
      const old = field[index] ?? 0;
      newNumbers[old] ||= vocabulary.numberOf(words[old] ?? "", terms[termNumbers[old] ?? 0]);
      renumbered[index] = newNumbers[old] ?? 0;
    }
    return renumbered;
  }
}
