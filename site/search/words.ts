// The index and the browser split text in this one way. Pagefind then stems what is left.

const STOP_WORDS = new Set(
  `a about after all also am an and any are as at be been before but by can could did do does each for from get had has
  have help here how if in into is it its just let like me my need no not now of on one only or our out please should
  so some than that the their them then there these they this those to up us use used using ve want was we were what
  when where which who why will with would you your`.split(/\s+/),
);

const UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー]+/gu;
const WORD = /[\p{L}\p{N}\p{M}]{1,40}/gu;

/** Among shorter words, and among numbers, nearly everything is one typo from something else. */
export const CORRECTABLE = /^\p{L}{4,}$/u;

/** The words worth searching for. Scripts without spaces become overlapping pairs, which need no dictionary. */
export function wordsOf(text: string): string[] {
  const spaced = text
    .normalize("NFKC")
    .toLowerCase()
    .replace(UNSPACED, inPairs)
    // Pagefind drops punctuation, and C++ is not C.
    .replace(/\b(c\+\+|[cf]#)/g, (name) => name.replace("++", "pp").replace("#", "sharp"));
  return (spaced.match(WORD) ?? []).filter((word) => !STOP_WORDS.has(word));
}

function inPairs(run: string): string {
  const characters = [...run];
  const pairs = characters.slice(1).map((second, index) => characters[index] + second);
  return ` ${pairs.join(" ") || run} `;
}
