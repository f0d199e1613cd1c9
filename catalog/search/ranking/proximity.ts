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

const PASSAGE_LENGTH = 64;

// Kept from one query to the next, since a query would spend longer making these than using them.
/** For the low 16 bits of a term's number, its slot: its position in the query, counted from 1. Zero between queries. */
const slotsByTerm = new Uint8Array(1 << 16);
/** For each slot, how often its term is in the passage. */
const passageCounts = new Uint16Array(MAX_TERMS + 1);
/** Where a sequence has the query's terms, and their slots. */
const matches = { positions: new Uint16Array(MAX_SEQUENCE), slots: new Uint8Array(MAX_SEQUENCE) };

/** Looks at where the query's terms stand in each of the sequences. `weights` go with `query.terms`. */
export function measureProximity(
  query: Query,
  weights: readonly number[],
  sequences: readonly Uint16Array[],
): Proximity[] {
  for (const [position, { number }] of query.terms.entries()) slotsByTerm[number & 0xffff] = position + 1;
  slotsByTerm[BREAK] = 0;
  const typed = query.sequence.map((number) => slotsByTerm[number & 0xffff] ?? 0);
  const typedPairs = new Set(typed.map((slot, position) => pairOf(typed[position - 1], slot)));
  const slotWeights = new Float64Array([0, ...weights]);
  const proximities = sequences.map((sequence) => proximityIn(sequence, slotWeights, typedPairs));
  for (const { number } of query.terms) slotsByTerm[number & 0xffff] = 0;
  return proximities;
}

const pairOf = (firstSlot = 0, secondSlot = 0) => (firstSlot << 8) | secondSlot;

/** Fills `matches`, and returns how many there are. */
function findMatches(sequence: Uint16Array, slotOf: Uint8Array, { positions, slots }: typeof matches): number {
  let count = 0;
  for (let at = 0, end = sequence.length; at < end; at++) {
    const slot = slotOf[sequence[at] ?? 0] ?? 0;
    if (slot === 0) continue;
    positions[count] = at;
    slots[count++] = slot;
  }
  return count;
}

function proximityIn(sequence: Uint16Array, weights: Float64Array, typedPairs: ReadonlySet<number>): Proximity {
  const count = findMatches(sequence, slotsByTerm, matches);
  const { positions, slots } = matches;
  const counts = passageCounts.fill(0);
  const nameLength = Math.max(1, sequence.indexOf(BREAK));
  const pairs = new Map<number, number>();
  let inName = 0;
  let passage = 0;
  for (let first = 0, last = 0, weight = 0; last < count; last++) {
    const position = positions[last] ?? 0;
    for (; (positions[first] ?? 0) <= position - PASSAGE_LENGTH; first++) {
      const leaving = slots[first] ?? 0;
      counts[leaving] = (counts[leaving] ?? 0) - 1;
      if (counts[leaving] === 0) weight -= weights[leaving] ?? 0;
    }
    const entering = slots[last] ?? 0;
    if (counts[entering] === 0) weight += weights[entering] ?? 0;
    counts[entering] = (counts[entering] ?? 0) + 1;
    if (weight > passage) passage = weight;

    if (position < nameLength) inName++;
    if (last === 0 || positions[last - 1] !== position - 1) continue;
    const pair = pairOf(slots[last - 1], entering);
    if (typedPairs.has(pair)) pairs.set(pair, (pairs.get(pair) ?? 0) + 1);
  }
  return { passage, nameShare: inName / nameLength, pairs };
}
