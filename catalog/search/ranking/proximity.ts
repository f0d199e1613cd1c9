import { MAX_SEQUENCE } from "../../search-index/format.ts";
import { BREAK } from "../vocabulary.ts";
import { MAX_TERMS, type Query } from "./query.ts";

export interface Proximity {
  /** The greatest weight of distinct query terms within one passage. */
  passage: number;
  /** The share of the skill's name that the query has. */
  nameShare: number;
  /** How often each pair of neighbours in the query is one in the skill too. */
  pairs: Map<number, number>;
}

/** Where a sequence has the query's terms, in order, and which. A slot is a position in the query, counted from 1. */
interface Matches {
  count: number;
  positions: Uint16Array;
  slots: Uint8Array;
}

const PASSAGE_LENGTH = 64;

// Kept from one query to the next, since a query would spend longer making these than using them.
/** For the low 16 bits of a term's number, its slot. All zero between queries. */
const slotsByTerm = new Uint8Array(1 << 16);
/** For each pair of slots, whether the query has it. All zero between queries. */
const isAskedFor = new Uint8Array(1 << 16);
/** For each slot, how often its term is in the passage. */
const passageCounts = new Uint16Array(MAX_TERMS + 1);
const matches: Matches = {
  count: 0,
  positions: new Uint16Array(MAX_SEQUENCE),
  slots: new Uint8Array(MAX_SEQUENCE),
};

/** Looks at where the query's terms stand in each of the sequences. `weights` go with `query.terms`. */
export function measureProximity(
  query: Query,
  weights: readonly number[],
  sequences: readonly Uint16Array[],
): Proximity[] {
  query.terms.forEach(({ number }, position) => {
    slotsByTerm[number & 0xffff] = position + 1;
  });
  slotsByTerm[BREAK] = 0;
  const typed = query.sequence.map((number) => slotsByTerm[number & 0xffff] ?? 0);
  const pairs = typed.map((slot, position) => pairOf(typed[position - 1], slot));
  for (const pair of pairs) isAskedFor[pair] = 1;
  const slotWeights = new Float64Array([0, ...weights]);

  const proximities = sequences.map((sequence) => {
    matches.count = findMatches(sequence, slotsByTerm, matches);
    return {
      passage: bestPassage(matches, slotWeights, passageCounts.fill(0)),
      nameShare: shareBefore(matches, Math.max(1, sequence.indexOf(BREAK))),
      pairs: countPairs(matches, isAskedFor),
    };
  });
  for (const { number } of query.terms) slotsByTerm[number & 0xffff] = 0;
  for (const pair of pairs) isAskedFor[pair] = 0;
  return proximities;
}

const pairOf = (firstSlot = 0, secondSlot = 0) => (firstSlot << 8) | secondSlot;

function findMatches(sequence: Uint16Array, slotOf: Uint8Array, { positions, slots }: Matches): number {
  let count = 0;
  for (let at = 0, end = sequence.length; at < end; at++) {
    const slot = slotOf[sequence[at] ?? 0] ?? 0;
    if (slot === 0) continue;
    positions[count] = at;
    slots[count++] = slot;
  }
  return count;
}

function shareBefore({ count, positions }: Matches, end: number): number {
  let before = 0;
  while (before < count && (positions[before] ?? 0) < end) before++;
  return before / end;
}

function bestPassage({ count, positions, slots }: Matches, weights: Float64Array, counts: Uint16Array): number {
  let best = 0;
  let weight = 0;
  for (let first = 0, last = 0; last < count; last++) {
    for (const outside = (positions[last] ?? 0) - PASSAGE_LENGTH; (positions[first] ?? 0) <= outside; first++) {
      const leaving = slots[first] ?? 0;
      counts[leaving] = (counts[leaving] ?? 0) - 1;
      if (counts[leaving] === 0) weight -= weights[leaving] ?? 0;
    }
    const entering = slots[last] ?? 0;
    if (counts[entering] === 0) weight += weights[entering] ?? 0;
    counts[entering] = (counts[entering] ?? 0) + 1;
    if (weight > best) best = weight;
  }
  return best;
}

function countPairs({ count, positions, slots }: Matches, wanted: Uint8Array): Map<number, number> {
  const counts = new Map<number, number>();
  for (let at = 1; at < count; at++) {
    if (positions[at] !== (positions[at - 1] ?? 0) + 1) continue;
    const pair = pairOf(slots[at - 1], slots[at]);
    if (wanted[pair] === 1) counts.set(pair, (counts.get(pair) ?? 0) + 1);
  }
  return counts;
}
