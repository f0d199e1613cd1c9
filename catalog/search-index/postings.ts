// A posting is a skill's number and its impact in one number. With no import above them, the bundler inlines these.
export const IMPACT_BITS = 8;
export const FULL_IMPACT = 0xff;

/** How strongly the skill at `skillNumber` is about the term of these postings, from 0 to 1. */
export function impactIn(postings: Uint32Array, skillNumber: number): number {
  // A binary search with no branch for the processor to mispredict, since a query comes here hundreds of times.
  let at = 0;
  for (let length = postings.length; length > 1; length -= length >>> 1) {
    const half = length >>> 1;
    at += half * +((postings[at + half] as number) >>> IMPACT_BITS <= skillNumber);
  }
  const posting = postings[at] ?? 0;
  return posting >>> IMPACT_BITS === skillNumber ? (posting & FULL_IMPACT) / FULL_IMPACT : 0;
}

/** Much of a query's time goes here, so it keeps to 32-bit integers, which need no check for overflow. */
export function addImpacts(scores: Int32Array, postings: Uint32Array, weight: number): void {
  for (let at = 0, end = postings.length; at < end; at++) {
    const posting = (postings[at] as number) | 0;
    const skillNumber = posting >>> IMPACT_BITS;
    scores[skillNumber] = ((scores[skillNumber] as number) + Math.imul(weight, posting & FULL_IMPACT)) | 0;
  }
}
