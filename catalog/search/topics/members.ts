// Which skills belong under a label.
import { nameOf } from "../../../schema/names.ts";
import { groupBy } from "../../base/collections.ts";
import { type IndexedSkill, OPENING_TERMS } from "../analyze.ts";
import type { Vocabulary } from "../vocabulary.ts";
import { labelKey, termsIn, wordsIn } from "../words.ts";
import { isSpecific } from "./filler-words.ts";

export type SkillFields = Omit<IndexedSkill, "body">;

export interface FoundTopic {
  label: string;
  skillNumbers: number[];
}

export class Members {
  /** By skill number. */
  readonly terms: Record<"name" | "description", Uint32Array>[];
  /** For each term, the skills that are about it: it is in their name, or a key term of their opening words. */
  readonly byTerm: Map<number, { skillNumber: number; isNamed: boolean }[]>;
  readonly #byTag: Map<string, { skillNumber: number }[]>;
  readonly #fields: readonly SkillFields[];
  readonly #vocabulary: Vocabulary;

  constructor(fields: readonly SkillFields[], vocabulary: Vocabulary, keyTerms: readonly number[][]) {
    this.#fields = fields;
    this.#vocabulary = vocabulary;
    this.terms = fields.map(({ id, description }) => ({
      name: vocabulary.read(nameOf(id)),
      description: vocabulary.read(description),
    }));
    const uses = this.terms.flatMap(({ name, description }, skillNumber) => {
      const opening = description.subarray(0, OPENING_TERMS);
      const described = keyTerms[skillNumber]?.filter((term) => opening.includes(term)) ?? [];
      const terms = new Set([...name, ...described]);
      return Array.from(terms, (term) => ({ term, skillNumber, isNamed: name.includes(term) }));
    });
    this.byTerm = groupBy(uses, ({ term }) => term);
    const tags = fields.flatMap(({ tags }, skillNumber) => tags.map((tag) => ({ tag, skillNumber })));
    this.#byTag = groupBy(tags, ({ tag }) => labelKey(tag));
  }

  /** The skills that have every word of the label. A stem is not enough: an "account" is not "accounting". */
  using(label: string, skillNumbers: readonly number[]): number[] {
    const wanted = wordsIn(label).map(singularAndPlural);
    return skillNumbers.filter((skillNumber) => {
      const { id, description } = this.#fields[skillNumber] as SkillFields;
      const words = this.#vocabulary.readWords(`${id} ${description}`);
      return wanted.every((forms) => words.some((word) => forms.has(this.#vocabulary.words[word] ?? "")));
    });
  }

  /** A category or a tag, with the other skills that are about it. One whose own source files it elsewhere stays out. */
  addedTo({ label, skillNumbers }: FoundTopic): FoundTopic {
    if (![...termsIn(label)].some(isSpecific)) return { label, skillNumbers };
    const scopeOf = (skillNumber: number) => this.#fields[skillNumber]?.id.match(/^[^/]*\//)?.[0];
    const scopes = new Set(skillNumbers.map(scopeOf));
    const about = [...this.#vocabulary.read(label)].flatMap((term) => this.byTerm.get(term) ?? []);
    const tagged = this.#byTag.get(labelKey(label)) ?? [];
    const others = [...this.using(label, about.map(numberOf)), ...tagged.map(numberOf)].filter(
      (skillNumber) => !this.#fields[skillNumber]?.category || !scopes.has(scopeOf(skillNumber)),
    );
    return { label, skillNumbers: [...new Set([...skillNumbers, ...others])].sort((a, b) => a - b) };
  }
}

const numberOf = ({ skillNumber }: { skillNumber: number }) => skillNumber;

function singularAndPlural(word: string): Set<string> {
  const singulars = [word.replace(/s$/, ""), word.replace(/es$/, ""), word.replace(/ies$/, "y")];
  return new Set([word, ...singulars, `${word}s`, `${word}es`, word.replace(/y$/, "ies")]);
}
