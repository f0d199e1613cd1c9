import { wordsIn } from "../words.ts";

/** The words of a sentence, or of something that was pasted. */
export type Passage = string[];

export interface SplitPrompt {
  /** What the user wrote. */
  text: string;
  /** The same, a sentence at a time. */
  written: Passage[];
  /** Each error message, and then all code, logs and stack frames together. */
  pasted: Passage[];
}

/** Of a longer prompt, the start and the end are read. A request is seldom in the middle of a long paste. */
const MAX_CHARACTERS = 8000;
const MAX_SENTENCES = 12;
const MAX_ERRORS = 2;
const MAX_PASSAGE_WORDS = 64;

const FENCE = /^\s*(?:```[^`]*|~~~.*)$/;
const INDENTED = /^(?: {2}|\t)\s*[^\s*•\d-]/;
const ERROR = /^\W{0,4}(?:[\w.]{0,80}(?:error|exception)|warning|panic|fatal|traceback|caused by)\b[^:]{0,40}:/i;
const PLAIN_WORD = /^["'“‘(]?\p{L}[\p{L}\p{M}'’-]*["'”’).,:;!?]*$/u;
/** Scripts without spaces cannot be told from code by their words. */
const UNSPACED = /[\p{scx=Han}\p{scx=Hiragana}\p{sc=Thai}]/u;
const SENTENCE_END = /(?<=[.!?]["'”’)]?)\s+|(?<=[。!?])/;

/** Tells the request from what was pasted around it. */
export function splitPrompt(prompt: string): SplitPrompt {
  const lines = shortened(prompt).split(/[\r\n]+/);
  const prose: string[] = [];
  const errors: string[] = [];
  const code: string[] = [];
  let isFenced = false;
  for (const line of lines) {
    if (lines.length === 1) prose.push(line);
    else if (FENCE.test(line)) isFenced = !isFenced;
    else if (ERROR.test(line)) errors.push(line);
    else (isFenced || !isProse(line) ? code : prose).push(line);
  }
  const sentences = prose.flatMap((line) => line.split(SENTENCE_END));
  return {
    text: prose.join("\n"),
    written: passagesOf(sentences, MAX_SENTENCES),
    pasted: [...passagesOf(errors, MAX_ERRORS), ...passagesOf([code.join("\n")], 1)],
  };
}

function passagesOf(texts: string[], count: number): Passage[] {
  const passages = [...new Set(texts)].map(wordsIn).filter((words) => words.length > 0);
  return bothEnds(passages, count).map((words) => joined([words]));
}

/** The passages as one. Of a long one, the start and the end are kept. */
export function joined(passages: readonly Passage[]): Passage {
  return bothEnds(passages.flat(), MAX_PASSAGE_WORDS);
}

function shortened(prompt: string): string {
  const half = MAX_CHARACTERS / 2;
  if (prompt.length <= MAX_CHARACTERS) return prompt.trim();
  // Where the cut takes an odd number of fences, one is put back, so that code and prose do not swap after it.
  const fences = prompt.slice(half, -half).match(/^[ \t]*(?:```|~~~)/gm)?.length ?? 0;
  return [prompt.slice(0, half), fences % 2 === 1 ? "```" : "", prompt.slice(-half)].join("\n").trim();
}

/** Whether most of the line is plain words. */
function isProse(line: string): boolean {
  if (INDENTED.test(line)) return false;
  const tokens = line.trim().split(/\s+/);
  const plain = tokens.filter((token) => PLAIN_WORD.test(token) || UNSPACED.test(token));
  return 2 * plain.length > tokens.length;
}

function bothEnds<Item>(items: Item[], count: number): Item[] {
  return items.length <= count ? items : [...items.slice(0, count / 2), ...items.slice(-count / 2)];
}
