import { getOrAdd } from "../../base/collections.ts";
import { FULL_IMPACT, impactIn } from "../../search-index/postings.ts";
import type { SearchIndex } from "../../search-index/search-index.ts";
import { mentionsFor } from "../analyze.ts";
import { BREAK } from "../vocabulary.ts";
import { exampleMargin } from "./example-fit.ts";
import { measureProximity } from "./proximity.ts";
import type { Lookup, Query } from "./query.ts";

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
/** Puts the evidence of examples on the scale of the other fits. */
const EXAMPLE_SCALE = 2;
/** A skill with examples still comes up for its own text alone, when that fits by this much more. */
const TEXT_COST = 2;

/** The fit from which a prompt is answered. Without examples, it leaves 98% of unrelated prompts unanswered. */
export const MIN_FIT = 2.25;
export const HITS_JUDGED = 3;

/** By impact: the uses per million terms that it stands for. */
const COUNTS = Float64Array.from({ length: FULL_IMPACT + 1 }, (_, impact) => 1000 * mentionsFor(impact));

/** Gives a skill's fit. It may stop short of the whole fit once that is `enough`. */
type FitOf = (skillNumber: number, enough?: number) => number;

/**
 * A ranking says which skill is best, but not whether it is any good. A skill's fit says that: it is the log-odds that
 * the query's words come from someone who needs the skill, and not from any request at all.
 */
export function fitsFor(query: Query, lookup: Lookup): FitOf {
  const { index, examples } = lookup;
  const textFitOf = textFitsFor(query, lookup);
  return (skillNumber, enough) => {
    if (query.subject.size === 0 || examples.countOf(skillNumber) === 0) return textFitOf(skillNumber, enough);
    const margin = exampleMargin(query, skillNumber, lookup, (term) => {
      const number = index.numberOf(term) ?? BREAK;
      const own = countFor(impactIn(index.postings.at(number), skillNumber));
      return { own: SKILL_SHARE * own, total: SKILL_SHARE * Math.max(own, countInCatalog(index, number) * index.size) };
    });
    return Math.max(MIN_FIT + EXAMPLE_SCALE * margin, textFitOf(skillNumber) - TEXT_COST);
  };
}

/** The fit of a skill's own text, whether or not it has examples. */
export function textFitsFor(query: Query, { index, background }: Lookup): FitOf {
  const terms = Array.from(query.subject, ([term, number = BREAK]) => {
    const postings = index.postings.at(number);
    const inCatalog = countInCatalog(index, number);
    const shared = SHARED_WORD_SHARE * inCatalog * (postings.length / index.size);
    return { postings, inCatalog, inBackground: (background.get(term) ?? 0) + BACKGROUND_FLOOR + shared };
  });

  return (skillNumber, enough = Infinity) => {
    if (terms.length === 0) return -Infinity;
    // The more skills there are, the better the best of them matches by chance.
    let fit = -Math.log(index.size);
    for (const { postings, inCatalog, inBackground } of terms) {
      const impact = impactIn(postings, skillNumber);
      // A word that is much commoner here than in the background speaks for the skill, and one that the catalog lacks against it.
      fit += Math.log((SKILL_SHARE * countFor(impact) + CATALOG_SHARE * inCatalog) / inBackground + BACKGROUND_SHARE);
      fit += (COVERAGE_FIT * impact) / (terms.length + 1);
    }
    if (fit >= enough) return fit;
    const [proximity] = measureProximity(query, [], [index.sequences.at(skillNumber)]);
    return fit + PAIR_FIT * (proximity?.pairs.size ?? 0);
  };
}

const countFor = (impact: number) => COUNTS[Math.round(impact * FULL_IMPACT)] ?? 0;

/** By term number, each worked out when it is first needed. */
const countsByIndex = new WeakMap<SearchIndex, Float32Array>();

/** The mean of the term's counts in the catalog's skills. */
function countInCatalog(index: SearchIndex, term: number): number {
  const counts = getOrAdd(countsByIndex, index, () => new Float32Array(index.postings.length));
  counts[term] ||=
    index.postings.at(term).reduce((sum, posting) => sum + (COUNTS[posting & FULL_IMPACT] ?? 0), 0) / index.size;
  return counts[term] ?? 0;
}
