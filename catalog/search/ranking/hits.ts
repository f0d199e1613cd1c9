import type { Skill } from "../../../schema/manifest.ts";
import type { Catalog } from "../../model/catalog.ts";
import { damagedIndex } from "../../search-index/format.ts";
import type { SearchIndex } from "../../search-index/search-index.ts";
import { loadBackground } from "../background/background.ts";
import { numberOf, skillAt, skillsAt } from "../skill-numbers.ts";
import { type Corrections, correctionsOf } from "../spelling.ts";
import { wordsIn } from "../words.ts";
import { bestFit } from "./fit.ts";
import { queryOf } from "./query.ts";
import { type Ranked, rank } from "./score.ts";

export interface Hit {
  skill: Skill;
  /** Comparable only among the hits of one query. */
  score: number;
  /** Near-identical skills that were folded into this hit. */
  copies: Skill[];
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
  among?: ReadonlySet<Skill>,
): Promise<Ranking> {
  const [index, background] = await Promise.all([indexOf(catalog), loadBackground()]);
  const accepts = (skill: Skill) => among?.has(skill) ?? true;
  const words = wordsIn(text);
  const corrections = await correctionsOf(words, index, background);
  const query = queryOf(words, index, corrections);
  const ranked = rank(index, query, limit, among && ((skillNumber) => accepts(skillAt(catalog, skillNumber))));
  const hits = ranked.map((entry) => preferringCurrent(hitAt(catalog, index, entry, accepts)));
  const named = namedBy(catalog, text);
  if (!named || !accepts(named)) {
    const isWeak = hits.length > 0 && bestFit(query, ranked, index, background, MIN_QUERY_FIT) < MIN_QUERY_FIT;
    return { hits, corrections, isWeak };
  }

  const top = { skillNumber: numberOf(catalog, named.id) ?? -1, score: (hits[0]?.score ?? 0) + 1 };
  const first = hitAt(catalog, index, top, accepts);
  const others = hits.filter(({ skill }) => skill !== named && !first.copies.includes(skill));
  return { hits: [first, ...others].slice(0, limit), corrections: new Map(), isWeak: false };
}

export async function indexOf(catalog: Catalog): Promise<SearchIndex> {
  const index = await catalog.searchIndex();
  if (index.size !== catalog.skills.length) throw damagedIndex();
  return index;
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
