import { TopK } from "../../search-index/lists.ts";
import { addImpacts, FULL_IMPACT } from "../../search-index/postings.ts";
import type { SearchIndex } from "../../search-index/search-index.ts";
import { exampleScores } from "./example-fit.ts";
import type { Lookup, Query } from "./query.ts";
import { rescore } from "./rescore.ts";

export interface Ranked {
  skillNumber: number;
  score: number;
}

type SkillFilter = (skillNumber: number) => boolean;

/** How many skills the second pass scores again. */
const SHORTLIST = 32;
/** Matching a word at all is worth this much rarity. */
const BASE_RARITY = 1;
/** Weights are rounded to whole steps, so that sums are quick and exact. */
const WEIGHT_STEPS = 256;
/** What the evidence of examples is worth beside the score of a skill's own text. */
const EXAMPLE_WEIGHT = 0.2;

/** The best skills, one for each group of copies. The order does not depend on `limit`; ties go by id. */
export function rank(lookup: Lookup, query: Query, limit: number, accepts?: SkillFilter): Ranked[] {
  const fromExamples = exampleScores(query, lookup);
  const found = firstPass(lookup, query, Math.max(limit, SHORTLIST), accepts, fromExamples);
  const shortlist = found.slice(0, SHORTLIST);
  const rescored = rescore(
    lookup.index,
    query,
    shortlist.map(({ skillNumber }) => skillNumber),
  );
  for (const hit of rescored) hit.score += EXAMPLE_WEIGHT * (fromExamples.get(hit.skillNumber) ?? 0);
  rescored.sort((a, b) => b.score - a.score || a.skillNumber - b.skillNumber);
  // The rest keep their order, with scores that carry on from the shortlist's.
  const scale = (rescored.at(-1)?.score ?? 0) / (shortlist.at(-1)?.score ?? 1);
  const rest = found.slice(SHORTLIST).map(({ skillNumber, score }) => ({ skillNumber, score: score * scale }));
  return [...rescored, ...rest].slice(0, limit);
}

/** A rougher and quicker `rank`, by the terms alone and not by where they stand. */
export function firstPass(
  lookup: Lookup,
  query: Query,
  limit: number,
  accepts?: SkillFilter,
  fromExamples = exampleScores(query, lookup),
): Ranked[] {
  const weighted = query.terms.map(({ postings, rarity, emphasis }) => ({
    postings,
    weight: (BASE_RARITY + rarity) * emphasis,
  }));
  const scores = scoreAll(lookup.index, weighted);
  for (const [skillNumber, score] of fromExamples) {
    scores[skillNumber] = (scores[skillNumber] ?? 0) + Math.ceil(EXAMPLE_WEIGHT * WEIGHT_STEPS * FULL_IMPACT * score);
  }
  return bestOf(lookup.index, scores, limit, accepts);
}

let scratch = new Int32Array(0);

/** Every skill's sum of impacts times weights, by number. The next call overwrites it. */
export function scoreAll(index: SearchIndex, terms: readonly { postings: Uint32Array; weight: number }[]): Int32Array {
  if (scratch.length !== index.size) scratch = new Int32Array(index.size);
  scratch.fill(0);
  for (const { postings, weight } of terms) addImpacts(scratch, postings, Math.ceil(weight * WEIGHT_STEPS));
  return scratch;
}

/** The highest of the scores. A skill gives way to an accepted copy of itself that scores higher. */
export function bestOf(index: SearchIndex, scores: Int32Array, limit: number, accepts?: SkillFilter): Ranked[] {
  const best = new TopK(limit);
  let threshold = 0;
  for (let skillNumber = 0; skillNumber < scores.length; skillNumber++) {
    if ((scores[skillNumber] ?? 0) <= threshold || accepts?.(skillNumber) === false) continue;
    const winner = index.hasCopies(skillNumber)
      ? keepBestOfGroup(index.groupOf(skillNumber), skillNumber, scores, accepts)
      : skillNumber;
    // A later winner is offered when its own turn comes.
    if (winner === skillNumber) best.offer(skillNumber, scores[skillNumber] ?? 0);
    threshold = best.threshold;
  }
  return best.items.map((skillNumber, at) => ({ skillNumber, score: best.scores[at] ?? 0 }));
}

/** The best of a group. The scores of the others are cleared. */
function keepBestOfGroup(group: Uint32Array, first: number, scores: Int32Array, accepts?: SkillFilter): number {
  let winner = first;
  for (const skillNumber of group) {
    if (skillNumber === winner) continue;
    const wins = (scores[skillNumber] ?? 0) > (scores[winner] ?? 0) && accepts?.(skillNumber) !== false;
    scores[wins ? winner : skillNumber] = 0;
    if (wins) winner = skillNumber;
  }
  return winner;
}
