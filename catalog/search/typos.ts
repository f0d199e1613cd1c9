// The site's search runs this in the browser, so it imports nothing.

/** Few real words this long are one letter apart. Many shorter ones are: "beach" and "breach". */
const LONG_WORD = 8;
/** In a shorter word, only two swapped letters count as a typo. */
const MIN_LENGTH = 5;

const KEYBOARD_ROWS = ["qwertyuiop", "asdfghjkl", "zxcvbnm"];
const VOWELS = "aeiouy";
const SOUND_ALIKE = [VOWELS, "csz", "ck"];

/**
 * Whether someone who meant `known` may have typed `typed`. Both are in lower case. Only the mistakes that people
 * really make count, since any other change of one letter more often gives another real word.
 */
export function isLikelyTypo(typed: string, known: string): boolean {
  if (Math.abs(typed.length - known.length) > 1 || typed === known) return false;
  let at = 0;
  while (typed[at] === known[at]) at++;
  const sameAfter = (inTyped: number, inKnown: number) => typed.slice(at + inTyped) === known.slice(at + inKnown);
  const isSwap = typed[at] === known[at + 1] && typed[at + 1] === known[at] && sameAfter(2, 2);
  if (isSwap || typed.length < MIN_LENGTH) return isSwap;

  const isLong = Math.max(typed.length, known.length) >= LONG_WORD;
  const [wrong = "", right = "", before = ""] = [typed[at], known[at], typed[at - 1]];
  // People rarely get the first letter wrong.
  if (at === 0) return isLong && sameAfter(1, 1) && areNeighbours(wrong, right);
  if (typed.length < known.length) return sameAfter(0, 1) && (isLong || right === before || VOWELS.includes(right));
  if (typed.length > known.length) {
    const isStrayKey = wrong === before || areNeighbours(wrong, before) || areNeighbours(wrong, right);
    return sameAfter(1, 0) && (isLong || isStrayKey);
  }
  return sameAfter(1, 1) && (areNeighbours(wrong, right) || (isLong && soundAlike(wrong, right)));
}

/** Side by side in one row of a QWERTY keyboard. */
function areNeighbours(a: string, b: string): boolean {
  return a !== "" && b !== "" && KEYBOARD_ROWS.some((row) => row.includes(a + b) || row.includes(b + a));
}

function soundAlike(a: string, b: string): boolean {
  return SOUND_ALIKE.some((letters) => letters.includes(a) && letters.includes(b));
}
