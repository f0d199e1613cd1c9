import type { CustomRecord } from "pagefind";
import { decodeText } from "../../catalog/base/text.ts";
import { Memo } from "../../catalog/cache/memo.ts";
import { type Catalog, entryOf } from "../../catalog/model/catalog.ts";
import { bodyOf } from "../../catalog/read/frontmatter.ts";
import type { Skill } from "../../schema/manifest.ts";
import { shorten } from "../content/format.ts";
import { CORRECTABLE, wordsOf } from "./words.ts";

// Pagefind's time and memory grow with its text, so it gets the words that tell skills apart.
const GIST_WORDS = 400;
const MAX_REPEATS = 5;
/** A word is rare when no more skills than this use it. */
const RARE = 25;
const MAX_RARE_WORDS = 5000;
const SUMMARY_CHARACTERS = 2048;
const MAX_VOCABULARY = 20_000;

export interface SearchText {
  records: CustomRecord[];
  /** The words that a typo may be corrected to: those of names and descriptions, then the commonest others. */
  vocabulary: string[];
}

/** What Pagefind indexes for each skill: its summary, its commonest words, and those that few other skills use. */
export async function searchTextOf(catalog: Catalog): Promise<SearchText> {
  const users = new Map<string, number>();
  const drafts: { skill: Skill; gist: string; rest: string }[] = [];
  const memo = new Memo("words");
  for await (const [skill, files] of catalog.stream(catalog.skills, (skill) => [entryOf(skill)])) {
    const { digest, bytes } = entryOf({ ...skill, files });
    memo.startItem(skill.id);
    const { gist, rest } = await memo.get(digest, () => splitGist(wordsOf(bodyOf(decodeText(bytes)))));
    for (const word of [...new Set(gist.split(" ")), ...rest.split(" ")]) addOne(users, word);
    drafts.push({ skill, gist, rest });
  }
  memo.save();
  const summaryUsers = new Map<string, number>();
  const records = drafts.map(({ skill, gist, rest }, skillNumber) => {
    const summary = summaryOf(skill);
    for (const word of new Set(summary)) addOne(summaryUsers, word);
    const rare = rest.split(" ").filter((word) => (users.get(word) ?? 0) <= RARE);
    return recordOf(skill, skillNumber, [...summary, ...summary, gist, ...rare.slice(0, MAX_RARE_WORDS)]);
  });
  const words = new Set([summaryUsers, users].flatMap((counts) => commonestFirst(counts).map(([word]) => word)));
  return { records, vocabulary: [...words].filter((word) => CORRECTABLE.test(word)).slice(0, MAX_VOCABULARY) };
}

const commonestFirst = (counts: Map<string, number>) => [...counts].sort((a, b) => b[1] - a[1]);

function addOne(counts: Map<string, number>, word: string): void {
  counts.set(word, (counts.get(word) ?? 0) + 1);
}

/** The commonest words, each repeated by the logarithm of its count, and the rest. Joined, they take little memory. */
function splitGist(words: string[]): { gist: string; rest: string } {
  const counts = new Map<string, number>();
  for (const word of words) addOne(counts, word);
  const gist: string[] = [];
  const rest: string[] = [];
  for (const [word, count] of commonestFirst(counts)) {
    if (gist.length >= GIST_WORDS || /^(\d+|.)$/.test(word)) rest.push(word);
    else for (let repeat = 0; repeat < MAX_REPEATS && 2 ** repeat <= count; repeat++) gist.push(word);
  }
  return { gist: gist.join(" "), rest: rest.join(" ") };
}

function summaryOf({ id, description, tags, category = "", author = "" }: Skill): string[] {
  return wordsOf([id, description, category, author, ...tags].join(" ").slice(0, SUMMARY_CHARACTERS));
}

function recordOf(
  { id, description, deprecated, version = "" }: Skill,
  skillNumber: number,
  words: string[],
): CustomRecord {
  return {
    url: id,
    language: "en",
    // Pagefind leaves out a page that has no words, and the browser needs one for each skill.
    content: words.join(" ").trim() || id,
    meta: { title: id, description: shorten(description, 400), note: deprecated ? "deprecated" : version },
    sort: { number: String(skillNumber) },
  };
}
