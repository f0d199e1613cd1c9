import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import * as z from "zod";
import { groupBy } from "../../catalog/base/collections.ts";
import { baseName } from "../../catalog/base/paths.ts";
import { Catalog } from "../../catalog/model/catalog.ts";
import { bodyOf } from "../../catalog/read/frontmatter/parse.ts";
import type { Background } from "../../catalog/search/background/background.ts";
import { buildIndex } from "../../catalog/search/build-index.ts";
import { suggestSkills } from "../../catalog/search/prompt/suggest.ts";
import { rankSkills } from "../../catalog/search/search.ts";
import { SearchIndex } from "../../catalog/search-index/search-index.ts";
import { openCatalog } from "../../catalog/sources/open-catalog.ts";
import { promptReply } from "../../mcp/replies/prompt.ts";
import { backgroundOf, countWords, type WordCounts } from "../package/count-words.ts";
import { median, quantile } from "./quantiles.ts";
import { heading, row } from "./table.ts";

const labelledSchema = z.object({
  catalog: z.string(),
  query: z.string(),
  relevant: z.array(z.string()),
  lang: z.string().default("en"),
});
/** By catalog, and then by a skill's folder. */
const examplesSchema = z.record(z.string(), z.record(z.string(), z.array(z.string())));

/** A prompt, with the catalog that it is put to and a background that was counted without that catalog. */
interface Case {
  name: string;
  catalog: Catalog;
  background: Background;
  query: string;
  lang: string;
  /** The folders of the skills that fit. Empty when none does. */
  relevant: string[];
}

type Judged = Case & { isCorrect: boolean; isFirstHit: boolean };

const EXAMPLE_COUNTS = [0, 1, 3, 5, 10];

/** Model-written, and about nothing that a catalog covers. */
const SMALL_TALKS = [
  "Sorry for the delay, I was at the dentist all morning and then my train was cancelled. Anyway, I'm back at my desk.",
  "Good afternoon! We took the kids to the lake and it rained the whole time, so we played board games in the cabin. " +
    "My sister is visiting next month, which means I have to finally paint the guest room.",
  "Some background first. Our office moved to the third floor last week, the printer still isn't connected, and my " +
    "neighbour is on leave until the 14th. I have a meeting at three, so I don't have much time.",
];

const FRAMES = ["main", "dispatch", "handle", "load", "parse", "render"];
const TRACES = [
  [
    "Traceback (most recent call last):",
    ...FRAMES.map(
      (name, at) => `  File "/srv/app/${name}.py", line ${at}, in ${name}\n    return self.${name}(request)`,
    ),
    "KeyError: 'user_id'",
  ],
  [
    "TypeError: Cannot read properties of undefined (reading 'map')",
    ...FRAMES.map((name, at) => `    at ${name} (/srv/web/node_modules/react-dom/cjs/react-dom.js:${at}:18)`),
  ],
].map((lines) => lines.join("\n"));

/** Ways to rewrite a prompt that should not change the answer. `at` is the prompt's place in its file. */
const VARIANTS: Record<string, (prompt: string, at: number) => string> = {
  "After a paragraph of small talk": (prompt, at) => `${SMALL_TALKS[at % SMALL_TALKS.length]} ${prompt}`,
  "Beside a stack trace": (prompt, at) => {
    const trace = TRACES[at % TRACES.length];
    return at % 3 === 0 ? `${prompt}\n${trace}` : `${trace}\n\n${prompt}`;
  },
};

async function readCases(teams: string, file: string, backgroundTeams: string): Promise<Case[]> {
  const counted = new Map<string, WordCounts>();
  for (const owner of readdirSync(backgroundTeams)) {
    for (const name of readdirSync(join(backgroundTeams, owner))) {
      const catalog = await openCatalog([{ location: join(backgroundTeams, owner, name) }]);
      counted.set(`${owner}/${name}`, await countWords(catalog));
    }
  }
  const lines = readFileSync(file, "utf8").trim().split("\n");
  const labelled = lines.map((line) => labelledSchema.parse(JSON.parse(line)));
  const cases: Case[] = [];
  for (const [name, prompts] of groupBy(labelled, ({ catalog }) => catalog)) {
    const catalog = await openCatalog([{ location: join(teams, name) }]);
    const background = backgroundOf([...counted].flatMap(([other, counts]) => (other === name ? [] : counts)));
    cases.push(...prompts.map((prompt) => ({ ...prompt, name, catalog, background })));
  }
  return cases;
}

/** The cases of the catalogs that the file has, with the first `count` of each skill's examples in the index. */
async function withExamples(cases: readonly Case[], file: string, count: number): Promise<Case[]> {
  const byCatalog = examplesSchema.parse(JSON.parse(readFileSync(file, "utf8")));
  const changed: Case[] = [];
  for (const [name, group] of groupBy(cases, ({ name }) => name)) {
    const examples = byCatalog[name];
    if (!examples) continue;
    const { catalog: original } = group[0];
    const skills = [];
    for (const skill of original.skills) {
      const body = bodyOf(await original.readInstructions(skill));
      skills.push({ ...skill, body, examples: examples[baseName(skill.path)]?.slice(0, count) });
    }
    const index = new SearchIndex(await buildIndex(skills));
    const catalog = new Catalog({ manifest: original.manifest, revision: "", read: async () => [] }, async () => index);
    changed.push(...group.map((item) => ({ ...item, catalog })));
  }
  return changed;
}

async function judge(cases: readonly Case[]): Promise<Judged[]> {
  const judged: Judged[] = [];
  for (const item of cases) {
    const { catalog, query, background, relevant } = item;
    const isRelevant = ({ path }: { path: string }) => relevant.includes(baseName(path));
    const skills = (await suggestSkills(catalog, query, { background })).map(({ skill }) => skill);
    const isFirstHit = (await rankSkills(catalog, query, 1, { background })).some(isRelevant);
    judged.push({
      ...item,
      isFirstHit,
      isCorrect: relevant.length > 0 ? skills.some(isRelevant) : skills.length === 0,
    });
  }
  return judged;
}

/** Right is the share of fitting prompts that get a right skill, and quiet the share of the others that get none. */
function report(label: string, judged: readonly Judged[]): void {
  const share = (fits: boolean, key: "isCorrect" | "isFirstHit") => {
    const group = judged.filter(({ relevant }) => relevant.length > 0 === fits);
    return group.length > 0 ? (group.filter((item) => item[key]).length / group.length).toFixed(3) : "";
  };
  row(label, judged.length, share(true, "isCorrect"), share(false, "isCorrect"), share(true, "isFirstHit"));
}

async function reportAll(title: string, cases: readonly Case[]): Promise<void> {
  const english = cases.filter(({ lang }) => lang === "en");
  const judged = await judge(english);
  heading(title, "Count", "Right", "Quiet", "Hit@1 as a query");
  report("All in English", judged);
  for (const [name, group] of groupBy(judged, ({ name }) => name)) report(name, group);
  for (const [label, rewrite] of Object.entries(VARIANTS)) {
    report(label, await judge(english.map((item, at) => ({ ...item, query: rewrite(item.query, at) }))));
  }
  if (english.length < cases.length) report("Other languages", await judge(cases.filter(({ lang }) => lang !== "en")));
}

async function measureReplies(corpus: string, cases: readonly Case[]): Promise<void> {
  const catalog = await openCatalog([{ location: corpus }]);
  const prompts = [...new Set(cases.map(({ query }) => query))];
  for (const prompt of prompts) await promptReply(catalog, prompt);

  const times: number[] = [];
  const tokens: number[] = [];
  for (const prompt of prompts) {
    const start = performance.now();
    const reply = await promptReply(catalog, prompt);
    times.push(performance.now() - start);
    if (reply) tokens.push(countTokens(reply));
  }
  heading(`A reply from ${catalog.skills.length} skills`, "Median", "99th percentile");
  row("Milliseconds", median(times).toFixed(2), quantile(times, 0.99).toFixed(2));
  row("o200k tokens, when it has skills", median(tokens), quantile(tokens, 0.99));
}

export const promptsBenchmark = new Command("prompts")
  .description("how often a user's message brings up the right skill, and nothing when none fits")
  .requiredOption("--teams <dir>", "a folder of catalogs, each at OWNER/REPOSITORY")
  .requiredOption(
    "--prompts <file>",
    'JSON lines of {"catalog": "OWNER/REPOSITORY", "query": "...", "relevant": ["folder"], "lang": "en"}',
  )
  .option("--background <dir>", "catalogs to count the background in, laid out like --teams (default: --teams)")
  .option("--examples <file>", 'JSON of {"OWNER/REPOSITORY": {"folder": ["example"]}}, to measure with and without')
  .option("--corpus <dir>", "a large folder of skills, on which to measure the time and size of replies")
  .action(
    async (flags: { teams: string; prompts: string; background?: string; examples?: string; corpus?: string }) => {
      const { teams, prompts, background = teams, examples, corpus } = flags;
      const cases = await readCases(teams, prompts, background);
      await reportAll("Prompts", cases);
      for (const count of EXAMPLE_COUNTS) {
        if (examples) await reportAll(`With ${count} examples a skill`, await withExamples(cases, examples, count));
      }
      if (corpus) await measureReplies(corpus, cases);
    },
  );
