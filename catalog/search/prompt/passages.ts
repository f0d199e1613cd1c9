import { wordsIn } from "../words.ts";

/** A prompt, split so that the request can be told from what surrounds it. Each part is a list of words. */
export interface Passages {
  /** What the user wrote, a sentence at a time. */
  sentences: string[][];
  /** Code, logs and stack frames. */
  pasted: string[];
}

/** Of a longer prompt, the start and the end are read. A request is seldom in the middle of a long paste. */
const MAX_CHARACTERS = 16_000;
const MAX_SENTENCES = 16;
const MAX_SENTENCE_WORDS = 80;
const MAX_PASTED_WORDS = 80;

const FENCE = /^\s*(?:```|~~~)/;
const INDENTED = /^(?: {2}|\t)\s*[^\s*•\d-]/;
const PLAIN_WORD = /^["'“‘(]?\p{L}[\p{L}\p{M}'’-]*["'”’).,:;!?]*$/u;
/** Scripts without spaces cannot be told from code by their words. */
const UNSPACED = /[\p{scx=Han}\p{scx=Hiragana}\p{sc=Thai}]/u;
const SENTENCE_END = /(?<=[.!?]["'”’)]?)\s+|(?<=[。!?])/;

export function passagesOf(prompt: string): Passages {
  const lines = shortened(prompt).split(/[\r\n]+/);
  const written: string[] = [];
  const pasted: string[] = [];
  let isFenced = false;
  for (const line of lines) {
    if (FENCE.test(line) && !/```.*```/.test(line)) isFenced = !isFenced;
    else if (isFenced || (lines.length > 1 && !isProse(line))) pasted.push(line);
    else written.push(line);
  }
  const sentences = written.flatMap((line) => line.split(SENTENCE_END)).map(wordsIn);
  return {
    sentences: bothEnds(
      sentences.filter((words) => words.length > 0),
      MAX_SENTENCES,
    ).map((words) => bothEnds(words, MAX_SENTENCE_WORDS)),
    pasted: bothEnds([...new Set(wordsIn(pasted.join("\n")))], MAX_PASTED_WORDS),
  };
}

function shortened(prompt: string): string {
  const half = MAX_CHARACTERS / 2;
  if (prompt.length <= MAX_CHARACTERS) return prompt.trim();
  // If the cut takes an odd number of fences, the rest would be read as inside a code block when it is not.
  const fences = prompt.slice(half, -half).match(/^[ \t]*(?:```|~~~)/gm)?.length ?? 0;
  return [prompt.slice(0, half), fences % 2 === 1 ? "```" : "", prompt.slice(-half)].join("\n").trim();
}

/** Whether at least half of the line is plain words. */
function isProse(line: string): boolean {
  if (INDENTED.test(line)) return false;
  const tokens = line.trim().split(/\s+/);
  const plain = tokens.filter((token) => PLAIN_WORD.test(token) || UNSPACED.test(token));
  return 2 * plain.length > tokens.length;
}

function bothEnds<Item>(items: Item[], count: number): Item[] {
  return items.length <= count ? items : [...items.slice(0, count / 2), ...items.slice(-count / 2)];
}
