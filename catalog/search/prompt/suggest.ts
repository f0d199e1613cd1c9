import type { Skill } from "../../../schema/manifest.ts";
import type { Catalog } from "../../model/catalog.ts";
import { type Background, loadBackground } from "../background/background.ts";
import { type Filters, filterSkills } from "../filters.ts";
import { bestFit } from "../ranking/fit.ts";
import { type Hit, indexOf } from "../ranking/hits.ts";
import { queryOf } from "../ranking/query.ts";
import { firstPass, type Ranked, rank } from "../ranking/score.ts";
import { skillAt } from "../skill-numbers.ts";
import { correctionsOf } from "../spelling.ts";
import { joined, type Passage, splitPrompt } from "./split.ts";

const MAX_SUGGESTIONS = 3;
/** The fit from which a prompt is answered. It leaves 98% of the benchmark's unrelated prompts unanswered. */
const MIN_FIT = 2.25;
/** Taken off the fit of a selection of passages, since the best part of any long text fits something by chance. */
const SELECTION_COST = 3;
/** The same when the selection has the last sentence, which is where the request usually is. */
const ENDING_COST = 2;
/** A hit that scores less than this share of the best one is left out. */
const MIN_SCORE_SHARE = 0.4;

/** An id that cannot be an ordinary word: `/tdd` at the start, `$tdd`, "the tdd skill", or one with a hyphen. */
const NAMED = /^\/([\w/-]+)|\$([\w/-]+)|(?<![\w/.-])([\w/-]+)(?=`? skill\b)|(?<![\w/.-])(\w+-[\w-]+)(?![\w/-]|\.\w)/g;

export interface SuggestOptions {
  filters?: Filters;
  /** In place of the built-in table. The benchmark passes one that was counted without the catalog. */
  background?: Background;
}

type Matcher = (words: Passage, ranker?: typeof rank) => { ranked: Ranked[]; fit: number };

/** The skills that a user's message calls for, best first. None when no skill fits. */
export async function suggestSkills(catalog: Catalog, prompt: string, options: SuggestOptions = {}): Promise<Hit[]> {
  const [index, background] = await Promise.all([indexOf(catalog), options.background ?? loadBackground()]);
  const among = await filterSkills(catalog, options.filters ?? {});
  const isOffered = (skill: Skill) => !skill.manualOnly && !skill.deprecated && (among?.has(skill) ?? true);
  const { text, written, pasted } = splitPrompt(prompt);
  const corrections = await correctionsOf(joined(written), index, background);

  const accepts = (skillNumber: number) => isOffered(skillAt(catalog, skillNumber));
  const match: Matcher = (words, ranker = rank) => {
    const query = queryOf(words, index, corrections);
    const ranked = ranker(index, query, MAX_SUGGESTIONS, accepts);
    return { ranked, fit: bestFit(query, ranked, index, background) };
  };

  const hits = matchingSkills(written, pasted, match).map(({ skillNumber, score }) => ({
    skill: skillAt(catalog, skillNumber),
    score,
    copies: [],
  }));
  const named = skillsNamedIn(text, catalog).filter(isOffered);
  return [
    ...named.map((skill) => ({ skill, score: (hits[0]?.score ?? 0) + 1, copies: [] })),
    ...hits.filter(({ skill }) => !named.includes(skill)),
  ].slice(0, MAX_SUGGESTIONS);
}

/** What the user wrote decides, whole or without its off-topic sentences. What they pasted counts only after that. */
function matchingSkills(written: Passage[], pasted: Passage[], match: Matcher): Ranked[] {
  const whole = match(joined(written));
  const isOnTopic = (passage: Passage) => match(passage, firstPass).fit > 0;
  const select = (passages: Passage[]) => {
    const { ranked, fit } = match(joined(passages));
    return { ranked, fit: fit - (passages.at(-1) === written.at(-1) ? ENDING_COST : SELECTION_COST) };
  };

  const onTopic = written.length > 1 ? written.filter(isOnTopic) : written;
  const selection = onTopic.length < written.length ? select(onTopic) : whole;
  let best = selection.fit > whole.fit ? selection : whole;
  if (best.fit < MIN_FIT && pasted.length > 0) best = select([...written, ...pasted.filter(isOnTopic)]);
  if (best.fit < MIN_FIT) return [];
  const least = MIN_SCORE_SHARE * (best.ranked[0]?.score ?? 0);
  return best.ranked.filter(({ score }) => score >= least);
}

function skillsNamedIn(text: string, catalog: Catalog): Skill[] {
  const names = Array.from(text.toLowerCase().matchAll(NAMED), (groups) => groups.slice(1).join(""));
  return [...new Set(names)].flatMap((name) => catalog.get(name) ?? []);
}
