import { nameOf } from "../../schema/names.ts";
import { MAX_SEQUENCE } from "../search-index/format.ts";
import { FULL_IMPACT } from "../search-index/postings.ts";
import { splitExclusions } from "./exclusions.ts";
import { BREAK, type Vocabulary } from "./vocabulary.ts";

export interface IndexedSkill {
  id: string;
  description: string;
  whenToUse?: string;
  examples?: readonly string[];
  tags: readonly string[];
  category?: string;
  /** The instructions, without frontmatter. */
  body: string;
}

/** The numbers of the words in each of a skill's fields. */
export type Tokens = [
  name: Uint32Array,
  description: Uint32Array,
  labels: Uint32Array,
  prose: Uint32Array,
  code: Uint32Array,
];

/** What the index keeps of one skill. */
export interface Analysis {
  /** Each distinct term, and at the same index how strongly the skill is about it. */
  terms: Uint32Array;
  impacts: Uint8Array;
  /** The name, then the description, then the body, with a break after each. */
  sequence: Uint16Array;
  /** Parts of `sequence`. */
  description: Uint16Array;
  body: Uint16Array;
}

/** What one mention counts for, where one in a body of usual length counts 1. */
const HEAD_WEIGHT = 20;
/** A description opens with what the skill does, and goes on to examples and exceptions. */
export const OPENING_TERMS = 12;
const OPENING_WEIGHT = 50;
const CODE_WEIGHT = 0.25;
const USUAL_LENGTH = 1000;
const MIN_LENGTH = 100;
/** As in BM25F, impact grows with the mentions and levels off. This is the square root of those that give half of it. */
const SATURATION = 8;
const LENGTH_PENALTY = 0.2;
/** A very short skill can have an impact that no number of mentions gives one of usual length. */
const MAX_SHARE = 0.7;

const FENCE = /^[ \t]*(?:```|~~~)/m;

export class Analyzer {
  readonly #vocabulary: Vocabulary;
  /** By term number; all zero between skills. */
  #mentions = new Float64Array(0);

  constructor(vocabulary: Vocabulary) {
    this.#vocabulary = vocabulary;
  }

  tokenize(skill: IndexedSkill): Tokens {
    const read = (text: string) => this.#vocabulary.readWords(text);
    const scope = skill.id.slice(0, -nameOf(skill.id).length);
    // What a skill is not for counts as little as its body does.
    const { purpose, exclusions } = splitExclusions(skill);
    const blocks = skill.body.split(FENCE);
    return [
      read(nameOf(skill.id)),
      read(purpose),
      read([scope, skill.category, ...skill.tags].join(" ")),
      read([...exclusions, ...blocks.filter((_, index) => index % 2 === 0)].join("\n")),
      read(blocks.filter((_, index) => index % 2 === 1).join("\n")),
    ];
  }

  analyze(tokens: Tokens): Analysis {
    const [name, description, labels, prose, code] = tokens.map((words) => this.#vocabulary.termsOf(words)) as Tokens;
    const length = (MIN_LENGTH + prose.length + CODE_WEIGHT * code.length) / USUAL_LENGTH;
    const terms = this.#count([
      [name, HEAD_WEIGHT],
      [description.subarray(0, OPENING_TERMS), OPENING_WEIGHT],
      [description.subarray(OPENING_TERMS), HEAD_WEIGHT],
      [labels, HEAD_WEIGHT],
      [prose, 1 / length],
      [code, CODE_WEIGHT / length],
    ]);
    const sequence = joined([name, description, prose, code]);
    const bodyStart = name.length + description.length + 2;
    return {
      terms,
      impacts: this.#takeImpacts(terms, length),
      sequence,
      description: sequence.subarray(name.length + 1, bodyStart - 1),
      body: sequence.subarray(bodyStart),
    };
  }

  /** Adds up the mentions, and returns the distinct terms. */
  #count(fields: [terms: Uint32Array, weight: number][]): Uint32Array {
    const known = this.#vocabulary.terms.length;
    if (this.#mentions.length < known) this.#mentions = new Float64Array(2 * known);
    const mentions = this.#mentions;
    const distinct: number[] = [];
    for (const [terms, weight] of fields) {
      for (let at = 0; at < terms.length; at++) {
        const term = terms[at] ?? 0;
        if (mentions[term] === 0) distinct.push(term);
        mentions[term] = (mentions[term] ?? 0) + weight;
      }
    }
    return new Uint32Array(distinct);
  }

  /** A long skill touches on many things by chance, so all that it says counts a little less. */
  #takeImpacts(terms: Uint32Array, length: number): Uint8Array {
    const scale = FULL_IMPACT / (1 + LENGTH_PENALTY * Math.sqrt(length));
    const impacts = new Uint8Array(terms.length);
    for (let at = 0; at < terms.length; at++) {
      const term = terms[at] ?? 0;
      const strength = Math.sqrt(this.#mentions[term] ?? 0);
      impacts[at] = Math.ceil((scale * strength) / (strength + SATURATION));
      this.#mentions[term] = 0;
    }
    return impacts;
  }
}

/** The mentions that give this impact in a skill of usual length. */
export function mentionsFor(impact: number): number {
  const share = Math.min(MAX_SHARE, (impact / FULL_IMPACT) * (1 + LENGTH_PENALTY));
  return ((SATURATION * share) / (1 - share)) ** 2;
}

function joined(fields: Uint32Array[]): Uint16Array {
  const length = fields.reduce((sum, field) => sum + field.length + 1, 0);
  const sequence = new Uint16Array(length).fill(BREAK);
  let filled = 0;
  for (const field of fields) {
    sequence.set(field, filled);
    filled += field.length + 1;
  }
  return length > MAX_SEQUENCE ? sequence.slice(0, MAX_SEQUENCE) : sequence;
}
