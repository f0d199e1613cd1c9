import { nameOf } from "../../../schema/names.ts";
import { groupBy } from "../../base/collections.ts";
import { compareText, oneLine } from "../../base/text.ts";
import type { Vocabulary } from "../vocabulary.ts";
import { labelKey, termOf, wordsIn } from "../words.ts";
import { isFiller, isVague, MAX_TOPIC_SHARE, repeatsWord, rootsOf } from "./filler-words.ts";
import { descriptionReader, labelOf, type Word } from "./label.ts";
import { type FoundTopic, Members, type SkillFields } from "./members.ts";

export interface IndexParts {
  vocabulary: Vocabulary;
  /** By term: the number of skills that have it. */
  counts: Uint32Array;
  /** By skill number, strongest first. */
  keyTerms: readonly number[][];
}

interface Candidate {
  skillNumbers: number[];
  /** How surely it names a subject. */
  confidence: number;
  /** It stays a topic even when other topics have its skills. */
  mayOverlap?: boolean;
  /** Undefined when it turns out to name no subject. It is slow, so only likely candidates are asked. */
  topic(): FoundTopic | undefined;
}

const MAX_TOPICS = 48;
const MAX_CANDIDATES = 400;
const MAX_LABEL = 40;
const MAX_DESCRIPTIONS_READ = 24;
/** A few descriptions share a word by chance, and ids seldom do. */
const MIN_NAMED = 2;
const MIN_DESCRIBED = 4;
/** Such as "PayPal", "CRM" or "time series". Only these make a topic of skills whose ids do not name it. */
const NAME_OR_PHRASE = /^.+\p{Lu}| /u;
/** In a smaller catalog, half of the skills are a fair topic. */
const MIN_SIZE_FOR_SHARED = 8;

/** Few skills declare a category, so topics are also found among tags and the words of ids and descriptions. */
export function findTopics(fields: readonly SkillFields[], parts: IndexParts): FoundTopic[] {
  const members = new Members(fields, parts.vocabulary, parts.keyTerms);
  const written = declared(fields, ({ category }) => (category ? [category] : []));
  const categories = written.map((category) => members.addedTo(category));
  const categorized = written.flatMap(({ skillNumbers }) => skillNumbers).length;
  // Where most skills have a category, the categories are how the catalog is organized, however small they are.
  const isOrganized = categorized > fields.length / 2;
  const given = isOrganized ? categories.sort(largestFirst).slice(0, MAX_TOPICS) : [];
  const loose = isOrganized ? [] : categories.filter(({ skillNumbers }) => skillNumbers.length > 1);

  const isShared = sharedTerms(members.terms, parts.vocabulary);
  const candidates = [
    ...loose.map(({ label, skillNumbers }) => ({
      skillNumbers,
      confidence: 1,
      mayOverlap: true,
      topic: () => ({ label, skillNumbers }),
    })),
    ...fromTags(fields, members, parts, isShared),
    ...fromWords(fields, members, parts, isShared),
  ];
  return extend(given, candidates, fields.length).sort(largestFirst);
}

function largestFirst(a: FoundTopic, b: FoundTopic): number {
  return b.skillNumbers.length - a.skillNumbers.length || compareText(a.label, b.label);
}

function declared(fields: readonly SkillFields[], valuesOf: (skill: SkillFields) => readonly string[]): FoundTopic[] {
  const uses = fields.flatMap((skill, skillNumber) =>
    valuesOf(skill).map((value) => ({ label: oneLine(value), skillNumber })),
  );
  const fitting = uses.filter(({ label }) => label !== "" && label.length <= MAX_LABEL);
  return [...groupBy(fitting, ({ label }) => labelKey(label)).values()].map((group) => ({
    label: group[0].label,
    skillNumbers: [...new Set(group.map(({ skillNumber }) => skillNumber))],
  }));
}

type IsShared = (term: string) => boolean;

function sharedTerms(skills: Members["terms"], { terms }: Vocabulary): IsShared {
  const counts = new Uint32Array(terms.length);
  for (const { name, description } of skills) {
    for (const term of new Set([...name, ...description])) counts[term] = (counts[term] ?? 0) + 1;
  }
  const limit = Math.max(MIN_SIZE_FOR_SHARED, skills.length) * MAX_TOPIC_SHARE;
  const shared = new Set(terms.filter((_, term) => (counts[term] ?? 0) > limit));
  return (term) => shared.has(term);
}

function fromTags(
  fields: readonly SkillFields[],
  members: Members,
  { vocabulary, counts }: IndexParts,
  isShared: IsShared,
): Candidate[] {
  const limit = Math.max(MIN_SIZE_FOR_SHARED, fields.length) * MAX_TOPIC_SHARE;
  return declared(fields, ({ tags }) => tags).flatMap(({ label, skillNumbers }) => {
    const terms = wordsIn(label).map(termOf);
    const isEmpty =
      terms.every((term) => isFiller(term) || isShared(term)) || (terms.length === 1 && terms.some(isVague));
    if (isEmpty || skillNumbers.length < 2 || skillNumbers.length > limit) return [];
    const mentions = Math.min(...Array.from(vocabulary.read(label), (term) => counts[term] ?? 1));
    return {
      skillNumbers,
      confidence: confidenceOf(skillNumbers, mentions),
      topic: () => members.addedTo({ label, skillNumbers }),
    };
  });
}

function fromWords(fields: readonly SkillFields[], members: Members, parts: IndexParts, isShared: IsShared) {
  const ids = new Set(fields.map(({ id }) => nameOf(id)));
  const readDescription = descriptionReader((text) => ids.has(text));
  const descriptions: Word[][] = [];
  const wordsOfSkill = (skillNumber: number) => {
    descriptions[skillNumber] ??= readDescription(fields[skillNumber]?.description ?? "");
    return descriptions[skillNumber];
  };
  return [...members.byTerm].flatMap(([number, group]): Candidate | [] => {
    const term = parts.vocabulary.terms[number] ?? "";
    const named = group.filter(({ isNamed }) => isNamed).length;
    if ((named < MIN_NAMED && group.length < MIN_DESCRIBED) || isFiller(term) || isShared(term)) return [];
    const skillNumbers = group.map(({ skillNumber }) => skillNumber);
    const step = Math.ceil(skillNumbers.length / MAX_DESCRIPTIONS_READ);
    return {
      skillNumbers,
      // A skill that has the word only in its description counts half.
      confidence: (confidenceOf(skillNumbers, parts.counts[number] ?? 1) * (group.length + named)) / (2 * group.length),
      topic() {
        const label = labelOf(term, skillNumbers.filter((_, at) => at % step === 0).map(wordsOfSkill), isShared);
        if (!label || (named < MIN_NAMED && !NAME_OR_PHRASE.test(label))) return undefined;
        const topic = { label, skillNumbers: members.using(label, skillNumbers) };
        return topic.skillNumbers.length >= MIN_NAMED ? topic : undefined;
      },
    };
  });
}

/** A word names a subject to the degree that the skills which mention it are about it. */
function confidenceOf(about: readonly number[], mentions: number): number {
  return Math.sqrt(about.length / mentions);
}

/** Adds, in turn, the candidate that does most for the skills that no topic has yet. */
function extend(first: readonly FoundTopic[], candidates: readonly Candidate[], size: number): FoundTopic[] {
  const topics: FoundTopic[] = [];
  const covered = new Uint8Array(size);
  const add = (topic: FoundTopic) => {
    topics.push(topic);
    for (const skillNumber of topic.skillNumbers) covered[skillNumber] = 1;
  };
  first.forEach(add);

  const gainOf = ({ skillNumbers, confidence, mayOverlap }: Candidate) => {
    if (mayOverlap) return skillNumbers.length * confidence;
    const uncovered = skillNumbers.filter((skillNumber) => !covered[skillNumber]).length;
    return 2 * uncovered > skillNumbers.length ? uncovered * confidence : 0;
  };
  const queue = candidates.map((candidate) => ({ candidate, gain: gainOf(candidate) }));
  const byGain = (a: { gain: number }, b: { gain: number }) => b.gain - a.gain;
  queue.sort(byGain).splice(MAX_CANDIDATES);
  for (let next = queue[0]; next && next.gain > 0 && topics.length < MAX_TOPICS; next = queue.sort(byGain)[0]) {
    // Gains only fall, so one that has kept its value is still the highest.
    const gain = gainOf(next.candidate);
    if (gain < next.gain) {
      next.gain = gain;
      continue;
    }
    queue.shift();
    const topic = next.candidate.topic();
    if (topic && !repeatsWord(rootsOf(topic.label), rootsOf(topics.map(({ label }) => label).join(" ")))) add(topic);
  }
  return topics;
}
