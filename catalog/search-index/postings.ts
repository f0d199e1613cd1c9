// A posting is a skill's number and its impact in one number. With no import above them, the bundler inlines these.
export const IMPACT_BITS = 8;
export const FULL_IMPACT = 0xff;

/** How strongly the skill at `skillNumber` is about the term of these postings, from 0 to 1. */
export function impactIn(postings: Uint32Array, skillNumber: number): number {
  const lowest = (skillNumber << IMPACT_BITS) >>> 0;
  // Not `bisect`: a query comes here hundreds of times, and a callback shows in its time.
  let at = 0;
  for (let end = postings.length; at < end; ) {
    const middle = (at + end) >>> 1;
    if ((postings[middle] ?? 0) < lowest) at = middle + 1;
    else end = middle;
  }
  const posting = postings[at] ?? 0;
  return posting >>> IMPACT_BITS === skillNumber ? (posting & FULL_IMPACT) / FULL_IMPACT : 0;
}

export function addImpacts(scores: Int32Array, postings: Uint32Array, weight: number): void {
  for (let at = 0; at < postings.length; at++) {
    const posting = postings[at] as number;
    const skillNumber = posting >>> IMPACT_BITS;
    scores[skillNumber] = (scores[skillNumber] as number) + weight * (posting & FULL_IMPACT);
  }
}
