import { distance } from "fastest-levenshtein";
import { compareText } from "./text.ts";

const MAX_COMPARED = 256;

/** The three candidates that `typed` may have meant, best first: near spellings, then those that contain it. */
export function nearest(typed: string, candidates: Iterable<string>): string[] {
  const wanted = typed.slice(0, MAX_COMPARED).toLowerCase();
  const tolerance = wanted.length < 4 ? 1 : Math.max(2, Math.floor(wanted.length / 3));
  const near: { candidate: string; edits: number }[] = [];
  for (const candidate of candidates) {
    const known = candidate.toLowerCase();
    const overlaps = Math.min(wanted.length, known.length) > 2 && (known.includes(wanted) || wanted.includes(known));
    if (!overlaps && Math.abs(wanted.length - known.length) > tolerance) continue;
    const edits = distance(wanted, known);
    if (edits <= tolerance || overlaps) near.push({ candidate, edits });
  }
  near.sort((a, b) => a.edits - b.edits || compareText(a.candidate, b.candidate));
  return near.slice(0, 3).map(({ candidate }) => candidate);
}

/** "Did you mean a or b?", or undefined when nothing is near. */
export function didYouMean(typed: string, candidates: Iterable<string>): string | undefined {
  const near = nearest(typed, candidates);
  return near.length > 0 ? `Did you mean ${near.join(" or ")}?` : undefined;
}
