import type { Skill } from "../../../schema/manifest.ts";
import type { Catalog } from "../../model/catalog.ts";
import { splitExclusions } from "../exclusions.ts";
import { type Filters, filterSkills } from "../filters.ts";
import { fitsFor, HITS_JUDGED, MIN_FIT } from "../ranking/fit.ts";
import type { Hit } from "../ranking/hits.ts";
import { type Lookup, lookupFor, type Query, queryOf, type RankOptions } from "../ranking/query.ts";
import { firstPass, type Ranked, rank } from "../ranking/score.ts";
import { skillAt } from "../skill-numbers.ts";
import { termsIn } from "../words.ts";
import { onlyApproves } from "./approval.ts";
import { readNames } from "./names.ts";
import { newSession, remember, type Session } from "./sessions.ts";
import { joined, type Passage, passagesOf, splitPrompt } from "./split.ts";

const MAX_SUGGESTIONS = 3;
/** Taken off the fit of a selection of passages, since the best part of any long text fits something by chance. */
const SELECTION_COST = 3;
/** The same when the selection has the last sentence, which is where the request usually is. */
const ENDING_COST = 2;
/** A hit that scores less than this share of the best one is left out. */
const MIN_SCORE_SHARE = 0.4;
/** So is one that fits less than this, if it has examples to judge it by. */
const MIN_RUNNER_UP_FIT = -3;

export interface SuggestOptions extends RankOptions {
  filters?: Filters;
  /** A skill is suggested once in it. */
  session?: Session;
}

/** The part of a prompt that fits best, with its first hits. */
interface Match {
  words: Passage;
  query: Query;
  /** Already taken off each fit. */
  cost: number;
  ranked: (Ranked & { fit: number })[];
  fit: number;
}

type Matcher = (words: Passage, cost?: number, ranker?: typeof rank) => Match;

/** The skills that a user's message calls for, best first. None when no skill fits. */
export async function suggestSkills(catalog: Catalog, prompt: string, options: SuggestOptions = {}): Promise<Hit[]> {
  return (await judgePrompt(catalog, prompt, options)).hits;
}

/** The same, with what the decision rests on. */
export async function judgePrompt(catalog: Catalog, prompt: string, options: SuggestOptions) {
  const { session = newSession() } = options;
  const among = await filterSkills(catalog, options.filters ?? {});
  const isAmong = (skill: Skill) => among?.has(skill) ?? true;
  const isOffered = (skill: Skill) => !skill.manualOnly && !skill.deprecated && isAmong(skill);
  const { text, pasted, hasNotice } = splitPrompt(prompt);
  const names = readNames(text, catalog);
  const written = passagesOf(names.rest);
  const lookup = await lookupFor(catalog, prompt, joined(written), options);

  const match = bestMatch(written, pasted, (words, cost = 0, ranker = rank) => {
    const query = queryOf(words, lookup);
    const fitOf = fitsFor(query, lookup);
    const ranked = ranker(lookup, query, HITS_JUDGED, (skillNumber) => isOffered(skillAt(catalog, skillNumber))).map(
      (hit) => ({ ...hit, fit: fitOf(hit.skillNumber) - cost }),
    );
    return { words, query, cost, ranked, fit: Math.max(...ranked.map(({ fit }) => fit)) };
  });

  const isApproval = pasted.length === 0 && onlyApproves(text);
  const notARequest = hasNotice && text === "" ? ("notice" as const) : isApproval ? ("approval" as const) : undefined;
  remember(session.refused, names.refused);
  const isNew = ({ id }: Skill) => !names.refusesAll && !session.suggested.includes(id);
  // Those that are left must fit by themselves, or a skill that may not be suggested would bring its weak neighbours.
  const left = (match.fit >= MIN_FIT && !isApproval ? match.ranked : []).filter(({ skillNumber }) => {
    const skill = skillAt(catalog, skillNumber);
    return isNew(skill) && !session.refused.includes(skill.id) && !isRuledOut(skill, skillNumber, match.query, lookup);
  });
  const best = match.ranked[0]?.score ?? 0;
  const fitting = (left.some(({ fit }) => fit >= MIN_FIT) ? left : [])
    .filter(({ score }) => score >= MIN_SCORE_SHARE * best)
    .filter(({ skillNumber, fit }) => fit >= MIN_RUNNER_UP_FIT || lookup.examples.countOf(skillNumber) === 0)
    .map(({ skillNumber, score }) => ({ skill: skillAt(catalog, skillNumber), score, copies: [] }));
  // A manual-only skill comes each time that the user starts it, and no other is offered in its place.
  const isStarted = (skill: Skill) => names.started.includes(skill) && isAmong(skill);
  const asked = names.asked.filter(
    (skill) => (isStarted(skill) || (isOffered(skill) && isNew(skill))) && !names.refused.has(skill),
  );
  const hits: Hit[] = [
    ...asked.map((skill) => ({ skill, score: best + 1, copies: [], isStarted: isStarted(skill) })),
    ...fitting.filter(({ skill }) => !asked.includes(skill) && !asked.some(isStarted)),
  ].slice(0, MAX_SUGGESTIONS);
  const suggested = hits.map(({ skill }) => skill);
  remember(session.suggested, suggested);
  return { hits, suggested, match, lookup, names, notARequest, among };
}

/** What the user wrote decides, whole or without its off-topic sentences. What they pasted counts only after that. */
function bestMatch(written: Passage[], pasted: Passage[], match: Matcher): Match {
  const better = (a: Match, b: Match) => (b.fit > a.fit ? b : a);
  const isOnTopic = (passage: Passage) => match(passage, 0, firstPass).fit > 0;
  const select = (passages: Passage[]) =>
    match(joined(passages), passages.at(-1) === written.at(-1) ? ENDING_COST : SELECTION_COST);

  let best = match(joined(written));
  const onTopic = written.length > 1 ? written.filter(isOnTopic) : written;
  if (onTopic.length < written.length) best = better(best, select(onTopic));
  if (best.fit < MIN_FIT && pasted.length > 0) best = better(best, select([...written, ...pasted.filter(isOnTopic)]));
  return best;
}

/** The uses per million from which a word says next to nothing, and those added for a word that the background lacks. */
const COMMONEST = 5000;
const RAREST = 20;

/** Whether the request has more in common with what the skill says it is not for than with what it is for. */
export function isRuledOut(skill: Skill, skillNumber: number, query: Query, { background }: Lookup): boolean {
  const { purpose, exclusions } = splitExclusions(skill);
  if (exclusions.length === 0) return false;
  const [wanted, unwanted] = [termsIn(`${skill.id} ${purpose}`), termsIn(exclusions.join(" "))];
  for (const { term, rates } of query.exampleTerms) if (rates.has(skillNumber)) wanted.add(term);
  let balance = 0;
  for (const term of query.subject.keys()) {
    const weight = Math.log1p(COMMONEST / ((background.get(term) ?? 0) + RAREST));
    balance += wanted.has(term) ? weight : unwanted.has(term) ? -weight : 0;
  }
  return balance < 0;
}
