import { groupBy } from "../../base/collections.ts";
import { impactIn } from "../../search-index/postings.ts";
import type { SearchIndex } from "../../search-index/search-index.ts";
import { measureProximity } from "./proximity.ts";
import type { Query, QueryTerm } from "./query.ts";

/** Rarity in the catalog chose the shortlist, so it counts for less within it. */
const SHORTLIST_BASE_RARITY = 6;
const SHARED_DISCOUNT = 0.375;
const PASSAGE_WEIGHT = 0.25;
const PAIR_WEIGHT = 0.6;
const NAME_WEIGHT = 0.6;

/** A score for each skill of the shortlist, from what tells it from the others and from where the terms stand. */
export function rescore(index: SearchIndex, query: Query, shortlist: readonly number[]) {
  const termScores = new Float64Array(shortlist.length);
  const impacts = new Float64Array(shortlist.length);
  const weights = query.terms.map((term) => {
    for (let skill = 0; skill < shortlist.length; skill++)
      impacts[skill] = impactIn(term.postings, shortlist[skill] ?? 0);
    const weight = weightOf(term, impacts);
    for (let skill = 0; skill < shortlist.length; skill++) {
      termScores[skill] = (termScores[skill] ?? 0) + weight * (impacts[skill] ?? 0);
    }
    return weight;
  });

  const sequences = shortlist.map((skillNumber) => index.sequences.at(skillNumber));
  const proximities = measureProximity(query, weights, sequences);
  const skillsWithPair = groupBy(
    proximities.flatMap(({ pairs }) => [...pairs.keys()]),
    (pair) => pair,
  );
  return proximities.map(({ passage, nameShare, pairs }, skill) => {
    let score = (termScores[skill] ?? 0) + PASSAGE_WEIGHT * passage + NAME_WEIGHT * nameShare * nameShare;
    for (const [pair, count] of pairs) {
      score += (PAIR_WEIGHT * distinction(skillsWithPair.get(pair)?.length ?? 0) * count) / (count + 1);
    }
    // Sums in another order differ in their last bits, which must not decide a tie.
    return { skillNumber: shortlist[skill] ?? 0, score: Math.fround(score) };
  });
}

/** A term weighs most when few of the shortlist have it, and those few are about it. */
function weightOf({ rarity, emphasis }: QueryTerm, impacts: Float64Array): number {
  let skills = 0;
  let total = 0;
  for (const impact of impacts) {
    if (impact > 0) skills++;
    total += impact;
  }
  return (SHORTLIST_BASE_RARITY + rarity) * emphasis * distinction(skills) * Math.sqrt(total / Math.max(1, skills));
}

function distinction(skillsThatShareIt: number): number {
  return (skillsThatShareIt + 1) ** -SHARED_DISCOUNT;
}
