import { getOrAdd, groupBy } from "../../base/collections.ts";
import { termOf, wordsOf } from "../words.ts";
import { isFiller, isVague } from "./filler-words.ts";

/** A word of a description, as it is written. */
export interface Word {
  text: string;
  /** Undefined for a stop word. */
  term: string | undefined;
  /** What stands between it and the next word. */
  gap: string;
}

/** One use of a term, alone or with a neighbour. */
interface Use {
  text: string;
  key: string;
  /** Which of the descriptions it is in. */
  description: number;
  isNoun: boolean;
  isSentenceStart: boolean;
  isInCompound: boolean;
}

/** A phrase is the label when this share of the topic's skills use it. */
const PHRASE_SHARE = 0.6;
/** A word is a noun when this share of its uses look like one. */
const NOUN_SHARE = 0.3;
/** A word that has a hyphen beside it this often is no word by itself, such as "seq". */
const FRAGMENT_SHARE = 0.8;

const WRITTEN_WORD = /((?:(?<![\p{L}\p{N}])\.(?=NET\b))?[\p{L}\p{N}][\p{L}\p{N}\p{M}]{0,39}(?:\+\+|#)?)/u;
const HYPHENATED = /(?<![\w-])[a-z0-9]+(?:-[a-z0-9]+)+/g;
const ABSTRACT_NOUN = /^[a-z]{3,}(?:ity|tion|sion|ment|ance|ence|ness|ogy|ics|ure)s?$/;
const VERB_OR_ADJECTIVE = /^[a-z]{2,}(?:ed|ly|ful|less|ous|able|ible|ize|ise|ify)$/;

/** Descriptions point to other skills by id. Those are left out, since an id is no phrase. */
export function descriptionReader(isId: (text: string) => boolean): (description: string) => Word[] {
  const terms = new Map<string, Word["term"]>();
  return (description) => {
    // Words are at the odd indexes, and what stands between them at the even ones.
    const parts = description.replace(HYPHENATED, (text) => (isId(text) ? ";" : text)).split(WRITTEN_WORD);
    const words: Word[] = [];
    for (let index = 1; index < parts.length; index += 2) {
      const text = parts[index] ?? "";
      words.push({ text, term: getOrAdd(terms, text, () => onlyTermOf(text)), gap: parts[index + 1] ?? "" });
    }
    return words;
  };
}

function onlyTermOf(text: string): string | undefined {
  const [word, ...more] = wordsOf(text);
  return word && more.length === 0 ? termOf(word) : undefined;
}

/**
 * A term as a topic's descriptions write it: "AWS" for "aws", "migration" for "migrate", and "single-cell" where "cell"
 * seldom stands alone. Undefined when they do not use it as the name of a thing.
 */
export function labelOf(term: string, descriptions: readonly Word[][], isShared: (term: string) => boolean) {
  const { words, phrases } = usesOf(term, descriptions, isShared);
  const [phrase = []] = [...groupBy(phrases, ({ key }) => key).values()].sort((a, b) => reach(b) - reach(a));
  const isUsual = reach(phrase) >= Math.max(2, PHRASE_SHARE * descriptions.length);
  const isFragment = words.filter(({ isInCompound }) => isInCompound).length > FRAGMENT_SHARE * words.length;
  if (isFragment || (isUsual && (reach(phrase) > 2 || isVague(term)))) {
    const label = phrase[0]?.text.includes("-") && reach(phrase) > 2 ? usualSpelling(phrase) : nounOf(phrase);
    if (label || isFragment) return label;
  }
  return isVague(term) ? undefined : nounOf(words);
}

/** Each use of the term alone, and each with a neighbour that could be part of a label. */
function usesOf(term: string, descriptions: readonly Word[][], isShared: (term: string) => boolean) {
  const canJoin = (word: Word | undefined) => word?.term && !isShared(word.term) && !isFiller(word.term);
  const isPhrase = (before?: Word, left?: Word, right?: Word) => {
    if (!canJoin(left) || before?.gap === "-") return false;
    // A single letter counts after a hyphen, as in "Hi-C".
    return left?.gap === "-"
      ? canJoin(right) || /^[A-Z]$/.test(right?.text ?? "")
      : left?.gap === " " && canJoin(right);
  };
  const words: Use[] = [];
  const phrases: Use[] = [];
  descriptions.forEach((all, description) => {
    all.forEach((word, at) => {
      if (word.term !== term) return;
      words.push({ ...useOf(all, at, at), description });
      for (const first of [at - 1, at]) {
        if (isPhrase(all[first - 1], all[first], all[first + 1]))
          phrases.push({ ...useOf(all, first, first + 1), description });
      }
    });
  });
  return { words, phrases };
}

/** No tagger is bundled. A noun is taken to be a name, or a word that ends a phrase and does not begin one. */
function useOf(words: readonly Word[], first: number, last: number): Omit<Use, "description"> {
  const span = words.slice(first, last + 1);
  const text = span.map((word, at) => word.text + (at < span.length - 1 ? word.gap : "")).join("");
  const [before, end, after] = [words[first - 1], words[last], words[last + 1]];
  const isSentenceStart = !before || /[.!?:\n]\s|["“'(]$/.test(before.gap);
  const isName = (isSentenceStart ? /^.+[\p{Lu}\d#+]/u : /[\p{Lu}#+]/u).test(span[0]?.text ?? "");
  const startsPhrase = isSentenceStart || before.text === "to" || (/,/.test(before.gap) && end?.gap === " ");
  const endsPhrase = !/^[ -]$/.test(end?.gap ?? "") || (end?.gap === " " && after?.term === undefined);
  const isVerbLike = VERB_OR_ADJECTIVE.test(end?.text ?? "");
  const isNoun = isName || ABSTRACT_NOUN.test(end?.text ?? "") || (endsPhrase && !startsPhrase && !isVerbLike);
  const isInCompound = before?.gap === "-" || end?.gap === "-";
  return { text, key: span.map(({ term }) => term).join(" "), isNoun, isSentenceStart, isInCompound };
}

function nounOf(uses: readonly Use[]): string | undefined {
  const nouns = uses.filter(({ isNoun }) => isNoun);
  return reach(nouns) >= 2 && nouns.length >= NOUN_SHARE * uses.length ? usualSpelling(nouns) : undefined;
}

/** How many descriptions have one of these uses. */
function reach(uses: readonly Use[]): number {
  return new Set(uses.map(({ description }) => description)).size;
}

function usualSpelling(uses: readonly Use[]): string | undefined {
  const midSentence = uses.filter(({ isSentenceStart }) => !isSentenceStart);
  const spellings = groupBy(midSentence.length > 0 ? midSentence : uses, ({ text }) => text);
  return [...spellings].sort(([, a], [, b]) => b.length - a.length)[0]?.[0];
}
