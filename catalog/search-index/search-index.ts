import { SectionReader } from "./format.ts";
import { bisect } from "./lists.ts";

export { SEARCH_FORMAT } from "./format.ts";

/**
 * Views of an index's bytes: nothing is parsed. The fields are its sections, in the order in which `buildIndex` packs
 * them. A skill is known by its number in the catalog.
 */
export class SearchIndex extends SectionReader {
  /** By term number: its text. */
  readonly #terms = this.readStrings();
  /** Term numbers in order of text. */
  readonly #termOrder = this.readArray(Uint32Array);
  /** By term number: `skill << 8 | impact` for each skill that has the term, in order of skill. */
  readonly postings = this.readLists(Uint32Array);
  /** By skill: its text as the low 16 bits of its term numbers, which is exact enough to find phrases. */
  readonly sequences = this.readLists(Uint16Array);
  /** By skill: the terms that say most about it. */
  readonly keyTerms = this.readLists(Uint32Array);
  /** Words as they are spelled, and which letters each has. */
  readonly spellings = this.readStrings();
  readonly letterSets = this.readArray(Uint32Array);
  /** The skills in each group of near-identical skills; and by skill, its group counted from 1. */
  readonly groups = this.readLists(Uint32Array);
  readonly #groupNumbers = this.readArray(Uint32Array);
  /** By topic: its label, and its skills. */
  readonly labels = this.readStrings();
  readonly topics = this.readLists(Uint32Array);
  /** The terms and pairs of words that examples have, in order; and for each, the numbers of those examples. */
  readonly exampleKeys = this.readStrings();
  readonly examplePostings = this.readLists(Uint32Array);
  /** By example: its skill, and how many terms it has. */
  readonly exampleSkills = this.readArray(Uint32Array);
  readonly exampleLengths = this.readArray(Uint32Array);
  /** By skill: a hash of each of its examples. */
  readonly exampleHashes = this.readLists(Uint32Array);
  readonly skillsWithExamples = new Set(this.exampleSkills).size;
  /** The number of skills. */
  readonly size = this.sequences.length;

  /** The terms that have been looked up and found. */
  readonly #found = new Map<string, number>();

  numberOf(term: string): number | undefined {
    if (this.#found.has(term)) return this.#found.get(term);
    const order = this.#termOrder;
    const number = order[bisect(order.length, (at) => this.#terms.at(order[at] ?? 0) < term)];
    if (number === undefined || this.#terms.at(number) !== term) return undefined;
    this.#found.set(term, number);
    return number;
  }

  /** The group of near-identical skills that this one is in, itself included. Empty when it has no copy. */
  groupOf(skillNumber: number): Uint32Array {
    return this.groups.at((this.#groupNumbers[skillNumber] ?? 0) - 1);
  }

  hasCopies(skillNumber: number): boolean {
    return this.#groupNumbers[skillNumber] !== 0;
  }
}

/** Inverse document frequency, rounded so that no platform's logarithm can change a ranking. */
export function rarityOf(skillsWithTerm: number, skills: number): number {
  return Math.ceil(64 * Math.log((skills + 1) / (skillsWithTerm + 0.5))) / 64;
}
