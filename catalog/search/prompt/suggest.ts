import type { Catalog } from "../../model/catalog.ts";
import { type Background, loadBackground } from "../background/background.ts";
import { type Filters, filterSkills } from "../filters.ts";
import { bestFit, MIN_FIT } from "../ranking/fit.ts";
import { type Hit, hitAt, indexOf } from "../ranking/hits.ts";
import { queryOf } from "../ranking/query.ts";
import { rank } from "../ranking/score.ts";
import { skillAt } from "../skill-numbers.ts";
import { correctionsOf } from "../spelling.ts";
import { passagesOf } from "./passages.ts";

export const MAX_SUGGESTIONS = 3;
/** A hit that scores less than this share of the best one is left out. */
const MIN_SCORE_SHARE = 0.5;
const PART_COST = 3;
const ON_TOPIC = 0;

export interface SuggestOptions {
  filters?: Filters;
  /** In place of the built-in table. The benchmark passes one that lacks the catalog's own words. */
  background?: Background;
}

/** The skills that a user's message calls for, best first. None when no skill fits. */
export async function suggestSkills(catalog: Catalog, prompt: string, options: SuggestOptions = {}): Promise<Hit[]> {
  const [index, background] = await Promise.all([indexOf(catalog), options.background ?? loadBackground()]);
  const among = await filterSkills(catalog, options.filters ?? {});
  const { sentences, pasted } = passagesOf(prompt);
  const corrections = correctionsOf(sentences.flat(), index, background);
  const isOffered = (skillNumber: number) => {
    const skill = skillAt(catalog, skillNumber);
    return !skill.manualOnly && !skill.deprecated && (among?.has(skill) ?? true);
  };
  const match = (words: string[], cost = 0) => {
    const query = queryOf(words, index, corrections);
    const ranked = rank(index, query, MAX_SUGGESTIONS, isOffered);
    return { ranked, fit: bestFit(query, ranked, index, background) - cost };
  };

  const matches = [match(sentences.flat())];
  if (sentences.length > 1) {
    const onTopic = sentences.filter((words) => match(words).fit > ON_TOPIC);
    matches.push(match(onTopic.flat(), PART_COST));
  }
  let [best] = matches.sort((a, b) => b.fit - a.fit);
  if (best && best.fit < MIN_FIT && pasted.length > 0) best = match([...sentences.flat(), ...pasted], PART_COST);
  if (!best || best.fit < MIN_FIT) return [];
  const least = MIN_SCORE_SHARE * (best.ranked[0]?.score ?? 0);
  return best.ranked.filter(({ score }) => score >= least).map((ranked) => hitAt(catalog, index, ranked, () => false));
}
