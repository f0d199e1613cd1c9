import type { Skill } from "../../../schema/manifest.ts";
import { groupBy } from "../../base/collections.ts";
import type { Catalog } from "../../model/catalog.ts";
import { impactIn } from "../../search-index/postings.ts";
import { Examples } from "../examples.ts";
import { splitExclusions } from "../exclusions.ts";
import type { Filters } from "../filters.ts";
import { fitsFor, MIN_FIT } from "../ranking/fit.ts";
import type { Lookup } from "../ranking/query.ts";
import { rank } from "../ranking/score.ts";
import { DEFAULT_LIMIT, rankSkills } from "../search.ts";
import { skillAt } from "../skill-numbers.ts";
import { isFunctionWord, SMALL_TALK, termOf, termsIn } from "../words.ts";
import { isRuledOut, judgePrompt, suggestSkills } from "./suggest.ts";

const MAX_EXPLAINED = 5;

export type Verdict =
  "named" | "fits" | "runner-up" | "too weak" | "outranked" | "refused" | "ruled out" | "manual only" | "deprecated";

/** Where a skill has a word. Each word is listed under the first of these that has it. */
export type Place = "description" | "examples" | "exclusions" | "instructions" | "missing";

export interface Candidate {
  id: string;
  verdict: Verdict;
  /** Null when the prompt has no word to judge by. */
  fit: number | null;
  words: Partial<Record<Place, string[]>>;
  exampleCount: number;
  /** Set when the prompt is one of its examples: what happens without that one, as the gate tests it. */
  withoutExample?: { isSuggested: boolean; hits: string[] };
}

export interface Explanation {
  suggested: string[];
  minFit: number;
  candidates: Candidate[];
  /** The words that were judged. */
  words: string[];
  /** Those that no skill has. */
  unknownWords: string[];
  corrections: Record<string, string>;
  /** Set when the prompt asks for nothing: an agent's own notice, or a user's thanks. */
  notARequest?: "notice" | "approval";
}

/** Why a prompt brings up what it does, and which other skills came close. */
export async function explainPrompt(catalog: Catalog, prompt: string, filters?: Filters): Promise<Explanation> {
  const { suggested, match, lookup, names, notARequest, among } = await judgePrompt(catalog, prompt, { filters });
  const { index, examples } = lookup;
  const words = [...new Set(match.words)].filter((word) => !isFunctionWord(word) && !SMALL_TALK.has(word));
  const ranked = rank(lookup, match.query, MAX_EXPLAINED, (number) => among?.has(skillAt(catalog, number)) ?? true);
  const fitOf = fitsFor(match.query, lookup);
  ranked.sort((a, b) => fitOf(b.skillNumber) - fitOf(a.skillNumber) || 0);
  const closest = ranked.map(({ skillNumber }) => skillAt(catalog, skillNumber));

  function verdictOf(skill: Skill, skillNumber: number, fit: number): Verdict {
    if (names.refusesAll || names.refused.has(skill)) return "refused";
    if (suggested.includes(skill)) return names.asked.includes(skill) ? "named" : fit >= MIN_FIT ? "fits" : "runner-up";
    if (skill.manualOnly) return "manual only";
    if (skill.deprecated) return "deprecated";
    if (isRuledOut(skill, skillNumber, match.query, lookup)) return "ruled out";
    return fit >= MIN_FIT ? "outranked" : "too weak";
  }

  const candidates: Candidate[] = [];
  for (const skill of new Set([...suggested, ...names.asked, ...names.refused, ...closest])) {
    const { id } = skill;
    const skillNumber = catalog.skills.indexOf(skill);
    const fit = fitOf(skillNumber) - match.cost;
    const exampleCount = examples.countOf(skillNumber);
    const isExample = new Examples(index, { skillNumber, text: prompt }).countOf(skillNumber) < exampleCount;
    candidates.push({
      id,
      verdict: verdictOf(skill, skillNumber, fit),
      fit: Number.isFinite(fit) ? Number(fit.toFixed(2)) : null,
      words: placesOf(words, skill, skillNumber, lookup),
      exampleCount,
      withoutExample: isExample ? await withoutExample(catalog, prompt, id) : undefined,
    });
  }
  const isKnown = (term: string) => index.numberOf(term) !== undefined || examples.ratesOf(term).size > 0;
  return {
    suggested: suggested.map(({ id }) => id),
    minFit: MIN_FIT,
    candidates,
    words,
    unknownWords: words.filter((word) => !isKnown(termMeantBy(word, lookup))),
    corrections: Object.fromEntries(lookup.corrections),
    notARequest: suggested.length === 0 ? notARequest : undefined,
  };
}

async function withoutExample(catalog: Catalog, prompt: string, id: string): Promise<Candidate["withoutExample"]> {
  const suggested = await suggestSkills(catalog, prompt, { withoutExampleOf: id });
  const hits = await rankSkills(catalog, prompt, DEFAULT_LIMIT, { withoutExampleOf: id });
  return { isSuggested: suggested.some(({ skill }) => skill.id === id), hits: hits.map((hit) => hit.id) };
}

const termMeantBy = (word: string, { corrections }: Lookup) => termOf(corrections.get(word) ?? word);

function placesOf(words: readonly string[], skill: Skill, skillNumber: number, lookup: Lookup): Candidate["words"] {
  const { index, examples } = lookup;
  const { purpose, exclusions } = splitExclusions(skill);
  const described = termsIn([skill.id, purpose, skill.category, ...skill.tags].join(" "));
  const excluded = termsIn(exclusions.join(" "));
  function placeOf(term: string): Place {
    if (described.has(term)) return "description";
    if (examples.ratesOf(term).has(skillNumber)) return "examples";
    if (excluded.has(term)) return "exclusions";
    return impactIn(index.postings.at(index.numberOf(term) ?? 0), skillNumber) > 0 ? "instructions" : "missing";
  }
  return Object.fromEntries(groupBy(words, (word) => placeOf(termMeantBy(word, lookup))));
}
