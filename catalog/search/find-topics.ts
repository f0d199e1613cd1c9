import { nameOf } from "../../schema/names.ts";
import { groupBy } from "../base/collections.ts";
import { compareText, oneLine } from "../base/text.ts";
import type { IndexedSkill } from "./analyze.ts";
import { canNameTopic, labelOf } from "./topic-label.ts";
import type { Vocabulary } from "./vocabulary.ts";

export type Head = Omit<IndexedSkill, "body">;

export interface FoundTopic {
  label: string;
  skillNumbers: number[];
}

export interface Evidence {
  vocabulary: Vocabulary;
  /** By term: the number of skills that have it. */
  counts: Uint32Array;
  /** By number, strongest first. */
  keyTerms: readonly number[][];
}

interface Candidate {
  skillNumbers: number[];
  /** How surely it names a subject. */
  worth: number;
  /** It stays a topic even when other topics have its skills. */
  firm?: boolean;
  label(): string;
}

const MAX_TOPICS = 48;
const MAX_CANDIDATES = 1000;
const MAX_LABEL = 40;
const LEADING_KEY_TERMS = 8;
/** A few descriptions share a word by chance, and ids seldom do. */
const MIN_NAMED = 2;
const MIN_DESCRIBED = 6;

/** Few skills declare a category, so topics are also found among the words of ids and descriptions. */
export function findTopics(heads: readonly Head[], evidence: Evidence): FoundTopic[] {
  const candidates = [
    ...declared(heads, ({ category }) => (category ? [category] : [])).map((category) => ({ ...category, firm: true })),
    ...declared(heads, ({ tags }) => tags).filter(({ skillNumbers }) => skillNumbers.length > 1),
    ...inferred(heads, evidence),
  ];
  const topics = new Map<string, FoundTopic>();
  for (const { label, skillNumbers } of cover(candidates, heads.length)) {
    const topic = { label: label(), skillNumbers };
    const key = topic.label.toLowerCase();
    const namesake = topics.get(key);
    if (namesake)
      namesake.skillNumbers = [...new Set([...namesake.skillNumbers, ...skillNumbers])].sort((a, b) => a - b);
    else topics.set(key, topic);
  }
  return [...topics.values()].sort(
    (a, b) => b.skillNumbers.length - a.skillNumbers.length || compareText(a.label, b.label),
  );
}

/** The more skills declare such labels, the more surely they are how the catalog is organized. */
function declared(heads: readonly Head[], valuesOf: (head: Head) => readonly string[]): Candidate[] {
  const uses = heads.flatMap((head, skillNumber) =>
    valuesOf(head).map((value) => ({ label: oneLine(value), skillNumber })),
  );
  const fitting = uses.filter(({ label }) => label !== "" && label.length <= MAX_LABEL);
  const worth = 0.5 + new Set(fitting.map(({ skillNumber }) => skillNumber)).size / heads.length;
  return [...groupBy(fitting, ({ label }) => label.toLowerCase()).values()].map((group) => ({
    skillNumbers: [...new Set(group.map(({ skillNumber }) => skillNumber))],
    worth,
    label: () => group[0].label,
  }));
}

/** A word names a subject to the degree that the skills which mention it are about it. */
function inferred(heads: readonly Head[], { vocabulary, counts, keyTerms }: Evidence): Candidate[] {
  const uses = heads.flatMap(({ id, description }, skillNumber) => {
    const described = vocabulary.read(description);
    const leading = keyTerms[skillNumber]?.slice(0, LEADING_KEY_TERMS).filter((term) => described.includes(term)) ?? [];
    const name = vocabulary.read(nameOf(id));
    return [...new Set([...name, ...leading])].map((term) => ({ term, skillNumber, named: name.includes(term) }));
  });
  return [...groupBy(uses, ({ term }) => term)].flatMap(([number, group]) => {
    const term = vocabulary.terms[number] ?? "";
    const isSure = group.length >= MIN_DESCRIBED || group.filter(({ named }) => named).length >= MIN_NAMED;
    if (!isSure || !canNameTopic(term)) return [];
    const skillNumbers = group.map(({ skillNumber }) => skillNumber);
    const members = skillNumbers.flatMap((skillNumber) => heads[skillNumber] ?? []);
    return {
      skillNumbers,
      worth: Math.sqrt(skillNumbers.length / (counts[number] ?? 1)),
      label: () => labelOf(term, members),
    };
  });
}

/** Takes, in turn, the candidate that is worth most for the skills that no topic has yet. */
function cover(all: readonly Candidate[], size: number): Candidate[] {
  const covered = new Uint8Array(size);
  const gainOf = ({ skillNumbers, worth, firm }: Candidate) => {
    if (firm) return skillNumbers.length * worth;
    const fresh = skillNumbers.reduce((count, skillNumber) => count + 1 - (covered[skillNumber] ?? 0), 0);
    return 2 * fresh > skillNumbers.length ? fresh * worth : 0;
  };
  const queue = all.map((candidate) => ({ candidate, gain: gainOf(candidate) }));
  const byGain = (a: { gain: number }, b: { gain: number }) => b.gain - a.gain;
  queue.sort(byGain).splice(MAX_CANDIDATES);

  const chosen: Candidate[] = [];
  for (let first = queue[0]; first && first.gain > 0 && chosen.length < MAX_TOPICS; first = queue.sort(byGain)[0]) {
    // Gains only fall, so one that has kept its value is still the highest.
    const gain = gainOf(first.candidate);
    if (gain < first.gain) {
      first.gain = gain;
      continue;
    }
    chosen.push(first.candidate);
    for (const skillNumber of first.candidate.skillNumbers) covered[skillNumber] = 1;
    queue.shift();
  }
  return chosen;
}
