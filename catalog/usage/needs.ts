import { compareText } from "../base/text.ts";
import { termOf, termsIn, wordsIn } from "../search/words.ts";
import type { Need } from "./tally.ts";

export interface NeedTopic {
  topic: string;
  count: number;
  /** Most frequent first. */
  needs: { text: string; count: number; sketches: string[] }[];
}

/** Words that say that something is wanted, but not what. */
const REQUEST_WORDS = termsIn(
  "add build create find fix generate get help make need new please run set skill tool use using want write",
);

/** The cosine between two sets of terms: one word of two in common is enough, and one of three is not. */
const MIN_SIMILARITY = 0.4;
const LABEL_WORDS = 3;

/** A need's terms, each with a word as it was typed. */
type Terms = Map<string, string>;

interface Group {
  /** The terms of its first need. New needs are compared with these alone, so the topic does not drift. */
  terms: Terms;
  members: { need: Need; terms: Terms }[];
}

/** Unmet needs that share their words, largest group first. */
export function groupNeeds(needs: Iterable<Need>): NeedTopic[] {
  const groups: Group[] = [];
  const groupsWith = new Map<string, Set<Group>>();
  const ordered = [...needs].sort(
    (a, b) => b.count - a.count || a.text.length - b.text.length || compareText(a.text, b.text),
  );
  for (const need of ordered) {
    const terms = termsOf(need.text);
    const group = closest(terms, groupsWith) ?? { terms, members: [] };
    if (group.members.length === 0) {
      groups.push(group);
      for (const term of terms.keys()) groupsWith.set(term, (groupsWith.get(term) ?? new Set<Group>()).add(group));
    }
    group.members.push({ need, terms });
  }
  return groups.map(topicOf).sort((a, b) => b.count - a.count || compareText(a.topic, b.topic));
}

function termsOf(text: string): Terms {
  const words = wordsIn(text).filter((word) => !REQUEST_WORDS.has(termOf(word)));
  return new Map(words.map((word) => [termOf(word), word]));
}

function closest(terms: Terms, groupsWith: Map<string, Set<Group>>): Group | undefined {
  const shared = new Map<Group, number>();
  for (const term of terms.keys()) {
    for (const group of groupsWith.get(term) ?? []) shared.set(group, (shared.get(group) ?? 0) + 1);
  }
  let best: { group?: Group; similarity: number } = { similarity: MIN_SIMILARITY };
  for (const [group, count] of shared) {
    const similarity = count / Math.sqrt(terms.size * group.terms.size);
    if (similarity > best.similarity) best = { group, similarity };
  }
  return best.group;
}

function topicOf(group: Group): NeedTopic {
  const needs = group.members.map(({ need }) => ({ ...need, sketches: [...need.sketches].sort() }));
  const count = needs.reduce((sum, need) => sum + need.count, 0);
  return { topic: labelOf(group) || (needs[0]?.text ?? ""), count, needs };
}

/** The words that most of the group shares. */
function labelOf({ terms, members }: Group): string {
  const spread = (term: string) => members.filter((member) => member.terms.has(term)).length;
  const widest = Math.max(...[...terms.keys()].map(spread));
  const shared = [...terms].filter(([term]) => spread(term) === widest);
  return shared
    .slice(0, LABEL_WORDS)
    .map(([, word]) => word)
    .join(" ");
}
