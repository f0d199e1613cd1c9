import { FULL_IMPACT, impactIn } from "../../search-index/postings.ts";
import type { SearchIndex } from "../../search-index/search-index.ts";
import { mentionsFor } from "../analyze.ts";
import type { Background } from "../background/background.ts";
import { measureProximity } from "./proximity.ts";
import type { Query } from "./query.ts";
import type { Ranked } from "./score.ts";

/**
 * A ranking says which skill is best, and not whether it is any good. This compares two explanations of a query's
 * words: they come from someone who needs the skill, or from any request at all. docs/search.md gives the reasons.
 */
export const MIN_FIT = 5.2;

/** Where the words of someone who needs a skill come from: the skill, its catalog, and language at large. */
const SKILL_SHARE = 0.2;
const CATALOG_SHARE = 0.2;
const BACKGROUND_SHARE = 0.15;
/** Added to each count of the background, which lacks rare words. */
const BACKGROUND_FLOOR = 2;
/** For each two words that are neighbours in both the query and the skill. */
const PAIR_FIT = 1.5;
/** Times the mean impact of the query's words. A short query has few words to add up, but can match with them all. */
const COVERAGE_FIT = 20;
const HITS_JUDGED = 3;

/** By impact: the uses per million terms that it stands for. */
const COUNTS = Float64Array.from({ length: FULL_IMPACT + 1 }, (_, impact) => 1000 * mentionsFor(impact));

/** The log-odds that the query calls for the skill, for the first hits' best. From `MIN_FIT` up, that skill fits. */
export function bestFit(query: Query, ranked: readonly Ranked[], index: SearchIndex, background: Background): number {
  const skillNumbers = ranked.slice(0, HITS_JUDGED).map(({ skillNumber }) => skillNumber);
  const terms = Array.from(query.subject, ([term, postings]) => ({
    postings,
    inCatalog: totalCount(postings) / index.size,
    inBackground: (background.get(term) ?? 0) + BACKGROUND_FLOOR,
  }));
  const sequences = skillNumbers.map((skillNumber) => index.sequences.at(skillNumber));
  const proximities = measureProximity(query, [], sequences);

  const fits = skillNumbers.map((skillNumber, at) => {
    // The more skills there are, the better the best of them matches by chance.
    let fit = -Math.log(index.size) + PAIR_FIT * (proximities[at]?.pairs.size ?? 0);
    for (const { postings, inCatalog, inBackground } of terms) {
      const impact = impactIn(postings, skillNumber);
      const inSkill = COUNTS[Math.round(impact * FULL_IMPACT)] ?? 0;
      fit += Math.log((SKILL_SHARE * inSkill + CATALOG_SHARE * inCatalog) / inBackground + BACKGROUND_SHARE);
      fit += (COVERAGE_FIT * impact) / (terms.length + 1);
    }
    return fit;
  });
  return Math.max(...fits);
}

function totalCount(postings: Uint32Array): number {
  let total = 0;
  for (let at = 0; at < postings.length; at++) total += COUNTS[(postings[at] ?? 0) & FULL_IMPACT] ?? 0;
  return total;
}
