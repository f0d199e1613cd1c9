import type { Skill } from "../../../schema/manifest.ts";
import type { Catalog } from "../../model/catalog.ts";
import { damagedIndex } from "../../search-index/format.ts";
import { numberOf, skillAt, skillsAt } from "../skill-numbers.ts";
import { readQuery } from "./query.ts";
import { rank } from "./score.ts";

export interface Hit {
  skill: Skill;
  /** Comparable only among the hits of one query. */
  score: number;
  /** Near-identical skills that were folded into this hit. */
  copies: Skill[];
}

export interface Ranking {
  hits: Hit[];
  /** Words that match nothing, and what was searched for in their position. */
  corrections: Map<string, string>;
}

/** The best skills for one query, of the whole catalog or `among` a part of it. */
export async function rankHits(
  catalog: Catalog,
  text: string,
  limit: number,
  among?: ReadonlySet<Skill>,
): Promise<Ranking> {
  const index = await catalog.searchIndex();
  if (index.size !== catalog.skills.length) throw damagedIndex();
  const accepts = (skill: Skill) => among?.has(skill) ?? true;
  const hitAt = (skillNumber: number, score: number): Hit => {
    const skill = skillAt(catalog, skillNumber);
    const copies = skillsAt(catalog, index.groupOf(skillNumber)).filter((copy) => copy !== skill && accepts(copy));
    return { skill, score, copies };
  };

  const query = readQuery(index, text);
  const ranked = rank(index, query, limit, among && ((skillNumber) => accepts(skillAt(catalog, skillNumber))));
  const hits = ranked.map(({ skillNumber, score }) => preferringCurrent(hitAt(skillNumber, score)));
  const named = namedBy(catalog, text);
  if (!named || !accepts(named)) return { hits, corrections: query.corrections };

  const first = hitAt(numberOf(catalog, named.id) ?? -1, (hits[0]?.score ?? 0) + 1);
  const others = hits.filter(({ skill }) => skill !== named && !first.copies.includes(skill));
  return { hits: [first, ...others].slice(0, limit), corrections: new Map() };
}

/** The skill whose id, or former id, the whole query is. It may be quoted, a /command or typed as words. */
function namedBy(catalog: Catalog, text: string): Skill | undefined {
  const typed = text
    .trim()
    .toLowerCase()
    .replace(/^["'`/$]|["'`]$/g, "");
  const present = catalog.get(typed) ?? catalog.get(typed.replace(/[\s_]+/g, "-"));
  if (present || typed.includes(" ")) return present;
  return catalog.skills.find(({ formerIds }) => formerIds?.includes(typed));
}

function preferringCurrent(hit: Hit): Hit {
  const current = hit.skill.deprecated && hit.copies.find((copy) => !copy.deprecated);
  if (!current) return hit;
  return { ...hit, skill: current, copies: [hit.skill, ...hit.copies.filter((copy) => copy !== current)] };
}
