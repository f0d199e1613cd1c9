import { groupBy } from "../base/collections.ts";
import { termOf, wordsOf } from "./words.ts";

const MAX_READ = 24;
/** A longer wording is the label when this share of the topic's skills use it. */
const USUAL_SHARE = 0.65;
const WRITTEN_WORD = /([\p{L}\p{N}][\p{L}\p{N}\p{M}]{0,39}(?:\+\+|#)?)/u;

/** Words that name what kind of text a skill is, and not what it is about. */
const GENERIC = new Set(
  wordsOf(`skill use user create generate make build add get set run write helper guide pattern best practice tool
  toolkit expert advisor senior pro basic advanced workflow new check utility see manage builder creator specialist
  strategist architect auditor`).map(termOf),
);

/** A pair of characters with hiragana in it is rarely a whole word. */
export function canNameTopic(term: string): boolean {
  return term.length > 1 && !/^\d+$|\p{sc=Hiragana}/u.test(term) && !GENERIC.has(term);
}

/** A term as the topic's skills write it: "AWS" for "aws", and "single-cell" where "cell" seldom stands alone. */
export function labelOf(term: string, skills: readonly { id: string; description: string }[]): string {
  const step = Math.ceil(skills.length / MAX_READ);
  const sample = skills.filter((_, index) => index % step === 0);
  const described = sample.map(({ description }) => wordingsIn(description, term));
  const phrases = commonest(described.flatMap(({ phrases }) => phrases));
  if (phrases.length > 2 && phrases.length >= USUAL_SHARE * sample.length) return usualCase(phrases);
  const written = described.flatMap(({ words }) => words);
  const words = commonest(written.length > 0 ? written : sample.flatMap(({ id }) => wordingsIn(id, term).words));
  return words.length > 0 ? usualCase(words) : term;
}

/** Each way in which a text writes the term, alone and with a neighbour. */
function wordingsIn(text: string, term: string): { words: string[]; phrases: string[] } {
  // Words are at the odd indexes, and what stands between them at the even ones.
  const parts = text.split(WRITTEN_WORD);
  const words = new Set<string>();
  const phrases = new Set<string>();
  for (let index = 1; index < parts.length; index += 2) {
    const written = parts[index] ?? "";
    if (!isWritingOf(term, written)) continue;
    words.add(written);
    for (const first of [index - 2, index]) {
      const phrase = parts.slice(Math.max(0, first), first + 3).join("");
      const isJoined = /^[ -]$/.test(parts[first + 1] ?? "");
      if (isJoined && wordsOf(phrase).map(termOf).filter(canNameTopic).length === 2) phrases.add(phrase);
    }
  }
  return { words: [...words], phrases: [...phrases] };
}

function isWritingOf(term: string, written: string): boolean {
  const [word = "", ...more] = wordsOf(written);
  return word[0] === term[0] && more.length === 0 && termOf(word) === term;
}

/** Every use of the commonest wording, whatever its case. */
function commonest(wordings: string[], keyOf = (wording: string) => wording.toLowerCase()): string[] {
  return [...groupBy(wordings, keyOf).values()].sort((a, b) => b.length - a.length)[0] ?? [];
}

function usualCase(wordings: string[]): string {
  return commonest(wordings, (wording) => wording)[0] ?? "";
}
