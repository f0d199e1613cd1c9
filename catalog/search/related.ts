import type { Skill } from "../../schema/manifest.ts";
import type { Catalog } from "../model/catalog.ts";
import { impactIn } from "../search-index/postings.ts";
import { rarityOf } from "../search-index/search-index.ts";
import { bestOf, scoreAll } from "./ranking/score.ts";
import { numberOf, skillAt } from "./skill-numbers.ts";

/** A related skill scores at least this share of what the skill itself does for its key terms. */
const MIN_SIMILARITY = 0.125;

/** Skills on the same subject, closest first. Copies of the skill and deprecated skills are left out. */
export async function relatedSkills(catalog: Catalog, skill: Skill, limit: number): Promise<Skill[]> {
  const index = await catalog.searchIndex();
  const skillNumber = numberOf(catalog, skill.id);
  if (skillNumber === undefined || limit < 1) return [];
  const terms = Array.from(index.keyTerms.at(skillNumber), (term) => {
    const postings = index.postings.at(term);
    return { postings, weight: impactIn(postings, skillNumber) * rarityOf(postings.length, index.size) };
  });
  const scores = scoreAll(index, terms);
  const least = MIN_SIMILARITY * (scores[skillNumber] ?? 0);
  for (const same of [skillNumber, ...index.groupOf(skillNumber)]) scores[same] = 0;
  return bestOf(index, scores, limit, (other) => !skillAt(catalog, other).deprecated)
    .filter(({ score }) => score >= least)
    .map((related) => skillAt(catalog, related.skillNumber));
}
