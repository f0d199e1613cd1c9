import { allWordsIn, anyOf, hasMeaning } from "../words.ts";

/** The words of a sentence, or of something that was pasted, stop words included. */
export type Passage = string[];

export interface SplitPrompt {
  /** What the user wrote. */
  text: string;
  /** Each error message, and then all code, logs and stack frames together. */
  pasted: Passage[];
  hasNotice: boolean;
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
const UNSPACED = /[\p{scx=Han}\p{scx=Hiragana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const SENTENCE_END = /(?<=[.!?]["'”’)]?)\s+|(?<=[。!?])/;

/** Agents send their own notices through the prompt hook, in tags such as `<task-notification>`. */
const NOTICE_TAG = anyOf(
  /[\w-]{0,30}(?:notification|reminder|stdout|stderr|caveat|hook|[_-](?:context|result|event|activity|summary|snapshot))/,
  /(?:system|hook|ide|teammate|agent|cross-session|command)[_-]\w{1,30}/,
  /skill|turn_aborted|user_(?:instructions|action|shell_command)|bash-input/,
);
/** One that is cut short runs to the end. A line that says where to find a task's output may follow. */
const NOTICE = new RegExp(
  String.raw`(?:^|(?<=>))[ \t\ufeff]*<(${NOTICE_TAG})(?:\s[^>]{0,400})?>.*?(?:</\1>|(?!.))(?:\s*(?:Read the output file|Full transcript available)[^\n]*)?`,
  "gims",
);
/** Notices that are the whole message, and have no tags. */
const PLAIN_NOTICE =
  /^\s*(?:\[(?:SYSTEM NOTIFICATION|Terminal \S+ notification)\b|\w{1,20} hook feedback:|Caveat: The messages below|This session is being continued from|Another language model started|Base directory for this skill:|# AGENTS\.md instructions)/;
const COMMAND = /^[/$][\w:-]+(?:\s|$)/;

/** Tells the request from what was pasted around it. */
export function splitPrompt(prompt: string): SplitPrompt {
  const own = PLAIN_NOTICE.test(prompt) ? "" : prompt.replace(NOTICE, "");
  const lines = shortened(own).split(/[\r\n]+/);
  const prose: string[] = [];
  const errors: string[] = [];
  const code: string[] = [];
  let isFenced = false;
  for (const [at, line] of lines.entries()) {
    if (at === 0 && (lines.length === 1 || COMMAND.test(line))) prose.push(line);
    else if (FENCE.test(line)) isFenced = !isFenced;
    else if (ERROR.test(line)) errors.push(line);
    else (isFenced || !isProse(line) ? code : prose).push(line);
  }
  return {
    text: prose.join("\n"),
    pasted: [...distinctPassages(errors, MAX_ERRORS), ...distinctPassages([code.join("\n")], 1)],
    hasNotice: own !== prompt,
  };
}

/** What the user wrote, a sentence at a time. */
export function passagesOf(text: string): Passage[] {
  return distinctPassages(
    text.split("\n").flatMap((line) => line.split(SENTENCE_END)),
    MAX_SENTENCES,
  );
}

function distinctPassages(texts: string[], count: number): Passage[] {
  const passages = [...new Set(texts)].map(allWordsIn).filter((words) => words.some(hasMeaning));
  return bothEnds(passages, count).map((words) => joined([words]));
}

/** The passages as one. Of a long one, the start and the end are kept. Stop words do not count towards its length. */
export function joined(passages: readonly Passage[]): Passage {
  const words = ([] as Passage).concat(...passages);
  if (words.length <= MAX_PASSAGE_WORDS) return words;
  const counted = [...words.keys()].filter((at) => hasMeaning(words[at] ?? ""));
  if (counted.length <= MAX_PASSAGE_WORDS) return words;
  return [...words.slice(0, counted[MAX_PASSAGE_WORDS / 2]), ...words.slice(counted.at(-MAX_PASSAGE_WORDS / 2))];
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
  const tokens = line
    .replace(/^\s*- /, "")
    .trim()
    .split(/\s+/);
  const plain = tokens.filter((token) => PLAIN_WORD.test(token) || UNSPACED.test(token));
  return 2 * plain.length > tokens.length;
}

function bothEnds<Item>(items: Item[], count: number): Item[] {
  return items.length <= count ? items : [...items.slice(0, count / 2), ...items.slice(-count / 2)];
}
