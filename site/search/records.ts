import type { CustomRecord } from "pagefind";
import { decodeText } from "../../catalog/base/text.ts";
import { type Catalog, entryOf } from "../../catalog/model/catalog.ts";
import { bodyOf } from "../../catalog/read/frontmatter.ts";
import type { Skill } from "../../schema/manifest.ts";
import { nameOf } from "../../schema/names.ts";
import { shorten } from "../content/format.ts";
import { facetsOf } from "./facets.ts";
import { nameKey, wordsOf } from "./words.ts";

// Pagefind's time and memory grow with its text, so it gets the words that tell skills apart.
const GIST_WORDS = 400;
const MAX_REPEATS = 5;
/** A word is rare when no more skills than this use it. */
const RARE = 25;
const MAX_RARE_WORDS = 5000;
const SUMMARY_CHARACTERS = 2048;

/** What Pagefind indexes for each skill: its summary, its commonest words, and those that few other skills use. */
export async function recordsOf(catalog: Catalog): Promise<CustomRecord[]> {
  const users = new Map<string, number>();
  const drafts: { skill: Skill; gist: string; rest: string }[] = [];
  for await (const [skill, files] of catalog.stream(catalog.skills, (skill) => [entryOf(skill)])) {
    const counts = new Map<string, number>();
    for (const word of files.flatMap(({ bytes }) => wordsOf(bodyOf(decodeText(bytes))))) addOne(counts, word);
    for (const word of counts.keys()) addOne(users, word);
    drafts.push({ skill, ...splitGist(counts) });
  }
  return drafts.map(({ skill, gist, rest }) => {
    const rare = rest.split(" ").filter((word) => (users.get(word) ?? 0) <= RARE);
    return recordOf(skill, [gist, ...rare.slice(0, MAX_RARE_WORDS)]);
  });
}

function addOne(counts: Map<string, number>, word: string): void {
  counts.set(word, (counts.get(word) ?? 0) + 1);
}

/** The commonest words, each repeated by the logarithm of its count, and the rest. Joined, they take little memory. */
function splitGist(counts: Map<string, number>): { gist: string; rest: string } {
  const gist: string[] = [];
  const rest: string[] = [];
  for (const [word, count] of [...counts].sort((a, b) => b[1] - a[1])) {
    if (gist.length >= GIST_WORDS || /^(\d+|.)$/.test(word)) rest.push(word);
    else for (let repeat = 0; repeat < MAX_REPEATS && 2 ** repeat <= count; repeat++) gist.push(word);
  }
  return { gist: gist.join(" "), rest: rest.join(" ") };
}

function recordOf(skill: Skill, body: string[]): CustomRecord {
  const { id, description, tags, category = "", author = "", formerIds = [] } = skill;
  const keys = [...new Set([id, nameOf(id), ...formerIds].map(nameKey))];
  const summary = wordsOf([id, description, category, author, ...tags].join(" ").slice(0, SUMMARY_CHARACTERS));
  return {
    url: id,
    language: "en",
    content: [...keys, ...summary, ...summary, ...body].join(" "),
    meta: {
      title: id,
      description: shorten(description, 400),
      note: skill.deprecated ? "deprecated" : (skill.version ?? ""),
    },
    filters: Object.fromEntries(Object.entries(facetsOf(skill)).filter(([, values]) => values.length > 0)),
    sort: { id },
  };
}
