import { FULL_IMPACT, impactIn } from "../../search-index/postings.ts";
import type { SearchIndex } from "../../search-index/search-index.ts";
import { mentionsFor } from "../analyze.ts";
import type { Background } from "../background/background.ts";
import { BREAK } from "../vocabulary.ts";
import { measureProximity } from "./proximity.ts";
import type { Query } from "./query.ts";
import type { Ranked } from "./score.ts";

/** Where the words of someone who needs a skill come from: the skill, its catalog, and language at large. */
const SKILL_SHARE = 0.15;
const CATALOG_SHARE = 0.15;
const BACKGROUND_SHARE = 0.15;
/** Added to each count of the background, which lacks rare words. */
const BACKGROUND_FLOOR = 2;
/** A word that all the skills use, such as the company's name, is also in requests that need none of them. */
const SHARED_WORD_SHARE = 0.04;
/** For each two words that are neighbours in both the query and the skill. */
const PAIR_FIT = 1.5;
/** Times the mean impact of the query's words. A short query has few words to add up, but can match with them all. */
const COVERAGE_FIT = 10;
const HITS_JUDGED = 3;

/** By impact: the uses per million terms that it stands for. */
const COUNTS = Float64Array.from({ length: FULL_IMPACT + 1 }, (_, impact) => 1000 * mentionsFor(impact));

/**
 * A ranking says which skill is best, but not whether it is any good. A skill's fit says that: it is the log-odds that
 * the query's words come from someone who needs the skill, and not from any request at all. This gives the highest fit
 * among the first hits, or the first that is `enough`. docs/search.md explains each part.
 */
export function bestFit(
  query: Query,
  ranked: readonly Ranked[],
  index: SearchIndex,
  background: Background,
  enough = Infinity,
): number {
  if (query.subject.size === 0) return -Infinity;
  const terms = Array.from(query.subject, ([term, number = BREAK]) => {
    const postings = index.postings.at(number);
    const inCatalog = countInCatalog(index, number);
    const shared = SHARED_WORD_SHARE * inCatalog * (postings.length / index.size);
    return { postings, inCatalog, inBackground: (background.get(term) ?? 0) + BACKGROUND_FLOOR + shared };
  });

  let best = -Infinity;
  for (const { skillNumber } of ranked.slice(0, HITS_JUDGED)) {
    // The more skills there are, the better the best of them matches by chance.
    let fit = -Math.log(index.size);
    for (const { postings, inCatalog, inBackground } of terms) {
      const impact = impactIn(postings, skillNumber);
      const inSkill = COUNTS[Math.round(impact * FULL_IMPACT)] ?? 0;
      fit += Math.log((SKILL_SHARE * inSkill + CATALOG_SHARE * inCatalog) / inBackground + BACKGROUND_SHARE);
      fit += (COVERAGE_FIT * impact) / (terms.length + 1);
    }
    if (fit >= enough) return fit;
    const [proximity] = measureProximity(query, [], [index.sequences.at(skillNumber)]);
    best = Math.max(best, fit + PAIR_FIT * (proximity?.pairs.size ?? 0));
  }
  return best;
}

/** By term number, each worked out when it is first needed. */
const countsByIndex = new WeakMap<SearchIndex, Float32Array>();

/** The mean of the term's counts in the catalog's skills. */
function countInCatalog(index: SearchIndex, term: number): number {
  const counts = countsByIndex.get(index) ?? new Float32Array(index.postings.length);
  countsByIndex.set(index, counts);
  counts[term] ||=
    index.postings.at(term).reduce((sum, posting) => sum + (COUNTS[posting & FULL_IMPACT] ?? 0), 0) / index.size;
  return counts[term] ?? 0;
}
