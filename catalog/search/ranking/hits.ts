import type { Skill } from "../../../schema/manifest.ts";
import type { Catalog } from "../../model/catalog.ts";
import type { SearchIndex } from "../../search-index/search-index.ts";
import { numberOf, skillAt, skillsAt } from "../skill-numbers.ts";
import type { Corrections } from "../spelling.ts";
import { allWordsIn } from "../words.ts";
import { fitsFor, HITS_JUDGED, textFitsFor } from "./fit.ts";
import { type Lookup, lookupFor, type Query, queryOf, type RankOptions } from "./query.ts";
import { type Ranked, rank } from "./score.ts";

export interface Hit {
  skill: Skill;
  /** Comparable only among the hits of one query. */
  score: number;
  /** Near-identical skills that were folded into this hit. */
  copies: Skill[];
  /** The user's prompt starts it by name, so it may be loaded although it is manual-only. */
  isStarted?: boolean;
}

export interface Ranking {
  hits: Hit[];
  corrections: Corrections;
  /** The hits share words with the query, but probably none is about it. */
  isWeak: boolean;
}

/** Lower than a prompt needs, since whoever searches expects that there is a skill. */
const MIN_QUERY_FIT = 0;

/** The best skills for one query, of the whole catalog or `among` a part of it. */
export async function rankHits(
  catalog: Catalog,
  text: string,
  limit: number,
  { among, ...options }: RankOptions & { among?: ReadonlySet<Skill> } = {},
): Promise<Ranking> {
  const accepts = (skill: Skill) => among?.has(skill) ?? true;
  const words = allWordsIn(text);
  const lookup = await lookupFor(catalog, text, words, options);
  const { index, corrections } = lookup;
  const query = queryOf(words, lookup);
  const ranked = rank(lookup, query, limit, among && ((skillNumber) => accepts(skillAt(catalog, skillNumber))));
  const hits = ranked.map((entry) => preferringCurrent(hitAt(catalog, index, entry, accepts)));
  const named = namedBy(catalog, text);
  if (!named || !accepts(named))
    return { hits, corrections, isWeak: hits.length > 0 && !anyFits(ranked, query, lookup) };

  const top = { skillNumber: numberOf(catalog, named.id) ?? -1, score: (hits[0]?.score ?? 0) + 1 };
  const first = hitAt(catalog, index, top, accepts);
  const others = hits.filter(({ skill }) => skill !== named && !first.copies.includes(skill));
  return { hits: [first, ...others].slice(0, limit), corrections: new Map(), isWeak: false };
}

/** Examples raise the bar for a prompt in some ways, but never make a query's hit weak. */
function anyFits(ranked: readonly Ranked[], query: Query, lookup: Lookup): boolean {
  const first = ranked.slice(0, HITS_JUDGED);
  return (lookup.examples.skillCount > 0 ? [textFitsFor, fitsFor] : [textFitsFor]).some((fits) => {
    const fitOf = fits(query, lookup);
    return first.some(({ skillNumber }) => fitOf(skillNumber, MIN_QUERY_FIT) >= MIN_QUERY_FIT);
  });
}

function hitAt(
  catalog: Catalog,
  index: SearchIndex,
  { skillNumber, score }: Ranked,
  accepts: (copy: Skill) => boolean,
): Hit {
  const skill = skillAt(catalog, skillNumber);
  const copies = skillsAt(catalog, index.groupOf(skillNumber)).filter((copy) => copy !== skill && accepts(copy));
  return { skill, score, copies };
}

/** The skill whose id, or former id, the whole query is. It may be quoted, a /command or typed as words. */
function namedBy(catalog: Catalog, text: string): Skill | undefined {
  const typed = text
    .trim()
    .toLowerCase()
    .replace(/^["'`/$]|["'`]$/g, "");
  return (typed.includes(" ") ? undefined : catalog.find(typed)) ?? catalog.get(typed.replace(/[\s_]+/g, "-"));
}

function preferringCurrent(hit: Hit): Hit {
  const current = hit.skill.deprecated && hit.copies.find((copy) => !copy.deprecated);
  if (!current) return hit;
  return { ...hit, skill: current, copies: [hit.skill, ...hit.copies.filter((copy) => copy !== current)] };
}
