// Runs in the browser. Finds the skills whose name a query is, starts or misspells.
import { distance } from "fastest-levenshtein";
import { isLikelyTypo } from "../../catalog/search/typos.ts";
import { nameOf } from "../../schema/names.ts";
import type { Directory } from "./directory.ts";

/** The ways in which a query can match a name, best first. */
export const NAME_MATCHES = [
  "id",
  "name",
  "first words",
  "first letters",
  "joined letters",
  "missing letter",
  "typo",
] as const;

export interface NameMatch {
  skillNumber: number;
  name: string;
  kind: (typeof NAME_MATCHES)[number];
}

const MIN_LETTERS = 2;
/** A shorter word is often one letter from an unrelated one: "grpc" and "trpc". */
const MIN_MISSPELT_WORD = 5;

/** "Drill 7" and "drill_7" are both "drill-7". */
export const hyphenated = (text: string) =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "-");

const joined = (text: string) => hyphenated(text).replaceAll("-", "");

export class Names {
  readonly #names: { skillNumber: number; name: string; words: string; letters: string }[];

  /** A skill answers to its id, to the last part of that, and to its former ids. */
  constructor({ ids, formerIds }: Directory) {
    const all = [...ids.map((id, index) => [id, index] as const), ...formerIds];
    this.#names = all.flatMap(([id, skillNumber]) =>
      [...new Set([id, nameOf(id)])].map((name) => ({
        skillNumber,
        name,
        words: hyphenated(name),
        letters: joined(name),
      })),
    );
  }

  /** A word of some name that is one edit from this one. */
  wordNear(typed: string): string | undefined {
    const all = this.#names.flatMap(({ words }) => words.split("-"));
    return all.find((word) => word.length >= MIN_MISSPELT_WORD && typoBetween(typed, word));
  }

  matching(query: string): NameMatch[] {
    const typed = { name: query.toLowerCase(), words: hyphenated(query), letters: joined(query) };
    return this.#names.flatMap(({ skillNumber, name, words, letters }): NameMatch[] => {
      const match = (kind: NameMatch["kind"]) => [{ skillNumber, name, kind }];
      if (name === typed.name) return match("id");
      if (letters === typed.letters) return match("name");
      if (typed.letters.length < MIN_LETTERS) return [];
      if (words.startsWith(`${typed.words}-`)) return match("first words");
      if (words.startsWith(typed.words)) return match("first letters");
      if (letters.startsWith(typed.letters)) return match("joined letters");
      const kind = typoBetween(typed.letters, letters);
      return kind ? match(kind) : [];
    });
  }
}

/** A catalog has far fewer names than words, so more is forgiven in a name than in a word. */
function typoBetween(typed: string, name: string): NameMatch["kind"] | undefined {
  if (Math.abs(typed.length - name.length) > 1) return undefined;
  const isOneLetterOff = distance(typed, name) === 1;
  if (isOneLetterOff && typed.length < name.length) return "missing letter";
  return (isOneLetterOff && typed.length > MIN_LETTERS) || isLikelyTypo(typed, name) ? "typo" : undefined;
}

/** The start of `name`, up to the end of the word in which the query stops. */
export function completionOf(query: string, name: string): string {
  const ends = Array.from(name.matchAll(/[^\p{L}\p{N}]|$/gu), ({ index }) => name.slice(0, index));
  return ends.find((start) => joined(start).length >= joined(query).length) ?? name;
}
