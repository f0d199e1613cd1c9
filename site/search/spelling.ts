// Runs in the browser.

/** Among shorter words, nearly everything is one typo from something else. */
const MIN_LENGTH = 5;
/** A wrong letter often makes a short word another word: "berlin" is no typo for "perlin". */
const MIN_LENGTH_WITH_WRONG_LETTER = 7;

/** Two neighbours swapped, or one letter added, dropped or changed. */
export function isOneTypoApart(typed: string, known: string): boolean {
  if (Math.abs(typed.length - known.length) > 1) return false;
  let at = 0;
  while (at < typed.length && typed[at] === known[at]) at++;
  const sameAfter = (inTyped: number, inKnown: number) => typed.slice(at + inTyped) === known.slice(at + inKnown);
  if (typed[at] === known[at + 1] && typed[at + 1] === known[at] && sameAfter(2, 2)) return true;
  return sameAfter(1, 1) || sameAfter(1, 0) || sameAfter(0, 1);
}

/** Whether a letter was typed that the intended word does not have. */
export function hasWrongLetter(typed: string, meant: string): boolean {
  return [...typed].some((letter) => !meant.includes(letter));
}

/** Whether a word that is one typo from `meant` is long enough for that to be no accident. */
export function isLikelyTypo(typed: string, meant: string, minLength = MIN_LENGTH): boolean {
  return typed.length >= (hasWrongLetter(typed, meant) ? MIN_LENGTH_WITH_WRONG_LETTER : minLength);
}
