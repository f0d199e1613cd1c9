import { Vocabulary } from "./vocabulary.ts";

/** The share of their terms that two copies have in common, in the description and in the body. */
const MIN_OVERLAP = 0.9;
/** Bounds the work when thousands of descriptions come from one template. */
const MAX_COMPARED = 32;

/** Groups of near-identical skills, as skill numbers in `skills`. Each has two or more, in order. Needs no index. */
export function nearDuplicates(skills: readonly { description: string; body: string }[]): number[][] {
  const read = termReader();
  const bodies: Uint16Array[] = [];
  function bodyOf(skillNumber: number): Uint16Array {
    bodies[skillNumber] ??= read(skills[skillNumber]?.body);
    return bodies[skillNumber];
  }
  const descriptions = skills.map(({ description }) => read(description));
  return groupCopies(descriptions, (first, second) => areAlike(bodyOf(first), bodyOf(second)));
}

/** The numbers of the descriptions that are nearly the same as another, in order. No other skill can be a copy. */
export function repeatedDescriptions(descriptions: readonly string[]): number[] {
  const repeated = new Set<number>();
  groupCopies(descriptions.map(termReader()), (first, second) => {
    repeated.add(first).add(second);
    return false;
  });
  return [...repeated].sort((a, b) => a - b);
}

function termReader(): (text?: string) => Uint16Array {
  const vocabulary = new Vocabulary();
  return (text = "") => new Uint16Array(vocabulary.read(text));
}

/**
 * Each skill joins the first earlier one that it copies. Descriptions that overlap enough must share one of their
 * rarest terms, so only those are compared, and few bodies are ever asked for.
 */
export function groupCopies(
  descriptions: readonly Uint16Array[],
  haveAlikeBodies: (first: number, second: number) => boolean,
): number[][] {
  const counts = new Uint32Array(1 << 16);
  for (const description of descriptions) for (const term of description) counts[term] = (counts[term] ?? 0) + 1;
  const byRarity = (a: number, b: number) => (counts[a] ?? 0) - (counts[b] ?? 0) || a - b;

  const groups: number[][] = [];
  const originalsWith = new Map<number, number[]>();
  descriptions.forEach((description, skillNumber) => {
    const rarest = [...description].sort(byRarity).slice(0, 1 + (1 - MIN_OVERLAP) * description.length);
    const candidates = new Set(rarest.flatMap((term) => originalsWith.get(term) ?? []));
    const original = [...candidates].find(
      (other) => areAlike(description, descriptions[other]) && haveAlikeBodies(skillNumber, other),
    );
    if (original !== undefined) {
      groups[original] ??= [original];
      groups[original].push(skillNumber);
      return;
    }
    for (const term of rarest) {
      originalsWith.set(term, [...(originalsWith.get(term) ?? []), skillNumber].slice(-MAX_COMPARED));
    }
  });
  return groups.filter(Boolean);
}

const NO_TERMS: Uint16Array = new Uint16Array();
/** By term; all zero between calls. */
const unmatched = new Uint32Array(1 << 16);

export function areAlike(first = NO_TERMS, second = NO_TERMS): boolean {
  const needed = MIN_OVERLAP * Math.max(first.length, second.length);
  if (Math.min(first.length, second.length) < needed) return false;
  let shared = 0;
  for (const term of first) unmatched[term] = (unmatched[term] ?? 0) + 1;
  for (const term of second) {
    if (!unmatched[term]) continue;
    unmatched[term]--;
    shared++;
  }
  for (const term of first) unmatched[term] = 0;
  return shared >= needed;
}
