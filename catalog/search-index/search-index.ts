import { unpack } from "./format.ts";
import { bisect, Lists, Strings } from "./lists.ts";

export { SEARCH_FORMAT } from "./format.ts";

/** Views of an index's bytes: nothing is parsed. A skill is known by its number in the catalog. */
export class SearchIndex {
  readonly bytes: Uint8Array;
  /** The number of skills. */
  readonly size: number;
  readonly postings: Lists<Uint32Array>;
  readonly sequences: Lists<Uint16Array>;
  readonly keyTerms: Lists<Uint32Array>;
  readonly spellings: Strings;
  readonly letterSets: Uint32Array;
  readonly groups: Lists<Uint32Array>;
  readonly labels: Strings;
  readonly topics: Lists<Uint32Array>;
  readonly #terms: Strings;
  readonly #termOrder: Uint32Array;
  readonly #groupNumbers: Uint32Array;

  constructor(bytes: Uint8Array) {
    const sections = unpack(bytes);
    this.bytes = bytes;
    this.size = sections.sequenceEnds.length;
    this.postings = new Lists(sections.postings, sections.postingEnds);
    this.sequences = new Lists(sections.sequences, sections.sequenceEnds);
    this.keyTerms = new Lists(sections.keyTerms, sections.keyTermEnds);
    this.spellings = new Strings(sections.spellings, sections.spellingEnds);
    this.letterSets = sections.letterSets;
    this.groups = new Lists(sections.groups, sections.groupEnds);
    this.labels = new Strings(sections.labels, sections.labelEnds);
    this.topics = new Lists(sections.topics, sections.topicEnds);
    this.#terms = new Strings(sections.terms, sections.termEnds);
    this.#termOrder = sections.termOrder;
    this.#groupNumbers = sections.groupNumbers;
  }

  numberOf(term: string): number | undefined {
    const order = this.#termOrder;
    const number = order[bisect(order.length, (skillNumber) => this.#terms.isBefore(order[skillNumber] ?? 0, term))];
    return number !== undefined && this.#terms.at(number) === term ? number : undefined;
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
