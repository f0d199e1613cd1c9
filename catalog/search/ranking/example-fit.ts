// How well a request fits a skill that has examples.
import type { ExampleTerm, Lookup, Query } from "./query.ts";

/** The share of a request's words that come from the skill's examples. */
const EXAMPLE_SHARE = 0.5;
/** Added to each count of the background, which was counted in skills and so lacks much of everyday speech. */
const EVERYDAY_FLOOR = 30;
/** The background has no word of another script, so each is taken to be as common as a usual English word. */
const OTHER_SCRIPT_COUNT = 170;
/** Added to the number of skills, so that a few do not stand for all requests. */
const SIZE_SMOOTHING = 10;
const PAIR_EVIDENCE = 1.5;
/** Each word past this many costs `WORD_COST`, or a long message would add up to a fit by chance. */
const USUAL_WORDS = 5;
const WORD_COST = 0.5;
/** Times the logarithm of the number of skills, since the best of many matches better by chance. */
const SIZE_COST = 0.7;
/** The terms of five short examples. With twice as many, a skill needs twice the odds, so more of them add no noise. */
const USUAL_LENGTH = 23;
/** The evidence from which a prompt is answered. It leaves about 94% of unrelated everyday prompts unanswered. */
const MIN_EVIDENCE = 3.3;

/** A term's uses per million in the own text of one skill, and in that of all the skills together. */
export interface TextRates {
  own: number;
  total: number;
}

const NO_TEXT: TextRates = { own: 0, total: 0 };

/** The logarithm of how much commoner the term is in this skill than in the other skills and in any request. */
function evidenceOf(term: ExampleTerm, skillNumber: number, lookup: Lookup, text: TextRates): number {
  const rate = term.rates.get(skillNumber) ?? 0;
  const inOthers =
    (text.total - text.own) / (lookup.index.size + SIZE_SMOOTHING) +
    (EXAMPLE_SHARE * (term.total - rate)) / (lookup.examples.skillCount + SIZE_SMOOTHING);
  const inBackground = lookup.background.get(term.term) ?? (term.term > "\x7f" ? OTHER_SCRIPT_COUNT : 0);
  const elsewhere = inBackground + EVERYDAY_FLOOR + inOthers;
  return term.emphasis * Math.log1p((text.own + EXAMPLE_SHARE * rate) / elsewhere);
}

/** What its examples add to the score of each skill that has a term of the query in them. */
export function exampleScores({ exampleTerms, examplePairs }: Query, lookup: Lookup): Map<number, number> {
  const scores = new Map(Array.from(examplePairs, ([skillNumber, pairs]) => [skillNumber, PAIR_EVIDENCE * pairs]));
  for (const term of exampleTerms) {
    for (const skillNumber of term.rates.keys()) {
      scores.set(skillNumber, (scores.get(skillNumber) ?? 0) + evidenceOf(term, skillNumber, lookup, NO_TEXT));
    }
  }
  return scores;
}

/** How far the evidence for a skill is above what a suggestion needs. */
export function exampleMargin(query: Query, skillNumber: number, lookup: Lookup, inText: (term: string) => TextRates) {
  let evidence = PAIR_EVIDENCE * (query.examplePairs.get(skillNumber) ?? 0);
  for (const term of query.exampleTerms) evidence += evidenceOf(term, skillNumber, lookup, inText(term.term));
  const lengthCost = WORD_COST * Math.max(0, query.exampleTerms.length - USUAL_WORDS);
  const sizeCost = SIZE_COST * Math.log(lookup.index.size);
  const examplesCost = Math.log(Math.max(1, lookup.examples.lengthOf(skillNumber) / USUAL_LENGTH));
  return evidence - lengthCost - sizeCost - examplesCost - MIN_EVIDENCE;
}
