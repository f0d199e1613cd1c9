import type { CustomRecord } from "pagefind";
import { decodeText, excerpt } from "../../catalog/base/text.ts";
import { byDigest, LoopCache } from "../../catalog/cache/cached.ts";
import { type Catalog, entryOf } from "../../catalog/model/catalog.ts";
import { examplesFileOf } from "../../catalog/model/evals-file.ts";
import { examplesIn } from "../../catalog/read/evals.ts";
import { bodyOf } from "../../catalog/read/frontmatter/parse.ts";
import type { Skill } from "../../schema/manifest.ts";
import { CORRECTABLE, wordsOf } from "./words.ts";

// Pagefind's time and memory grow with its text, so it gets only the words that tell skills apart.
const GIST_WORDS = 400;
const MAX_REPEATS = 5;
/** A word is rare when no more skills than this use it. */
const RARE = 25;
const MAX_RARE_WORDS = 5000;
const SUMMARY_CHARACTERS = 2048;
const MAX_EXAMPLE_WORDS = 400;
const MAX_VOCABULARY = 20_000;

export interface SearchText {
  records: CustomRecord[];
  /** The words that a typo may be corrected to: those of names and descriptions, then the commonest others. */
  vocabulary: string[];
}

interface WordCount {
  word: string;
  count: number;
}

class WordCounts {
  readonly #byWord = new Map<string, WordCount>();

  /** The result goes on counting. */
  add(word: string): WordCount {
    const counted = this.#byWord.get(word) ?? { word, count: 0 };
    if (counted.count++ === 0) this.#byWord.set(word, counted);
    return counted;
  }

  commonestFirst(): WordCount[] {
    return [...this.#byWord.values()].sort((a, b) => b.count - a.count);
  }
}

/** What Pagefind indexes for each skill: its summary and examples, its commonest words, and those that few other skills use. */
export async function searchTextOf(catalog: Catalog): Promise<SearchText> {
  // Both count each word once for each skill that has it.
  const [inBodies, inSummaries] = [new WordCounts(), new WordCounts()];
  const drafts: { skill: Skill; examples: string[]; gist: string; others: WordCount[] }[] = [];
  const cache = new LoopCache("words");
  for await (const [skill, files] of catalog.stream(catalog.skills, (skill) =>
    [entryOf(skill), examplesFileOf(skill) ?? []].flat(),
  )) {
    cache.startItem(skill.id);
    const { gist, common, others } = await cache.get(splitWords, byDigest(entryOf({ ...skill, files })));
    for (const word of common.split(" ")) inBodies.add(word);
    const examples = [...new Set(examplesIn(examplesFileOf({ files })).flatMap(wordsOf))].slice(0, MAX_EXAMPLE_WORDS);
    drafts.push({ skill, examples, gist, others: others.split(" ").map((word) => inBodies.add(word)) });
  }
  cache.save();

  const records = drafts.map(({ skill, examples, gist, others }, skillNumber) => {
    const summary = summaryOf(skill);
    for (const word of new Set([...summary, ...examples])) inSummaries.add(word);
    const rare = others.filter(({ count }) => count <= RARE).slice(0, MAX_RARE_WORDS);
    return recordOf(skill, skillNumber, [
      ...summary,
      ...summary,
      ...examples,
      ...examples,
      gist,
      ...rare.map(({ word }) => word),
    ]);
  });
  const words = new Set([...inSummaries.commonestFirst(), ...inBodies.commonestFirst()].map(({ word }) => word));
  return { records, vocabulary: [...words].filter((word) => CORRECTABLE.test(word)).slice(0, MAX_VOCABULARY) };
}

/** A text's commonest words and its others. The gist has each common word repeated by the logarithm of its count. */
function splitWords({ bytes }: { bytes: Uint8Array }): Record<"gist" | "common" | "others", string> {
  const text = bodyOf(decodeText(bytes));
  const counts = new WordCounts();
  for (const word of wordsOf(text)) counts.add(word);
  const [gist, common, others]: [string[], string[], string[]] = [[], [], []];
  for (const { word, count } of counts.commonestFirst()) {
    const isCommon = gist.length < GIST_WORDS && !/^(\d+|.)$/.test(word);
    (isCommon ? common : others).push(word);
    for (let repeat = 0; isCommon && repeat < MAX_REPEATS && 2 ** repeat <= count; repeat++) gist.push(word);
  }
  return { gist: gist.join(" "), common: common.join(" "), others: others.join(" ") };
}

function summaryOf({ id, description, whenToUse = "", tags, category = "", author = "" }: Skill): string[] {
  return wordsOf([id, description, category, author, ...tags, whenToUse].join(" ").slice(0, SUMMARY_CHARACTERS));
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
    // YAML can spell half of a surrogate pair, and Pagefind would refuse the whole catalog for it.
    meta: {
      title: id,
      description: excerpt(description, 400).toWellFormed(),
      note: deprecated ? "deprecated" : version.toWellFormed(),
    },
    sort: { number: String(skillNumber) },
  };
}
