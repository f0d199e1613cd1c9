// The site's search runs this in the browser, so it imports nothing.

/** Few real words this long are one letter apart. Many shorter ones are: "bread" and "break". */
const LONG_WORD = 8;
/** In a shorter word, only two swapped letters count as a typo. */
const MIN_LENGTH = 5;

const KEYBOARD_ROWS = ["qwertyuiop", "asdfghjkl", "zxcvbnm"];
const VOWELS = "aeiou";

/**
 * Whether someone who meant `known` may have typed `typed`. Both are in lower case. In a long word, any one letter may
 * be added, dropped or changed. In a short word, only the mistakes that fingers make count.
 */
export function isLikelyTypo(typed: string, known: string): boolean {
  if (Math.abs(typed.length - known.length) > 1 || typed === known) return false;
  let at = 0;
  while (typed[at] === known[at]) at++;
  const sameAfter = (inTyped: number, inKnown: number) => typed.slice(at + inTyped) === known.slice(at + inKnown);
  if (typed[at] === known[at + 1] && typed[at + 1] === known[at] && sameAfter(2, 2)) return true;

  const [isChanged, isAdded, isDropped] = [sameAfter(1, 1), sameAfter(1, 0), sameAfter(0, 1)];
  const length = Math.max(typed.length, known.length);
  if (length >= LONG_WORD) return isChanged || isAdded || isDropped;
  // People rarely get the first letter wrong.
  if (length < MIN_LENGTH || at === 0) return false;
  const [wrong = "", right = "", before = ""] = [typed[at], known[at], typed[at - 1]];
  if (typed.length === known.length) return isChanged && areNeighbours(wrong, right);
  if (isAdded) return wrong === before || areNeighbours(wrong, before) || areNeighbours(wrong, right);
  return isDropped && (right === before || VOWELS.includes(right));
}

/** Side by side in one row of a QWERTY keyboard. */
function areNeighbours(a: string, b: string): boolean {
  return a !== "" && b !== "" && KEYBOARD_ROWS.some((row) => row.includes(a + b) || row.includes(b + a));
}
