import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import * as z from "zod";
import { groupBy } from "../../catalog/base/collections.ts";
import type { Catalog } from "../../catalog/model/catalog.ts";
import type { Background } from "../../catalog/search/background/background.ts";
import { suggestSkills } from "../../catalog/search/prompt/suggest.ts";
import { openCatalog } from "../../catalog/sources/open-catalog.ts";
import { promptReply } from "../../mcp/replies/prompt.ts";
import { backgroundOf, countWords, type WordCounts } from "../package/count-words.ts";
import { median, quantile } from "./quantiles.ts";
import { heading, row } from "./table.ts";

const labelledSchema = z.object({ catalog: z.string(), query: z.string(), relevant: z.array(z.string()) });

/** A prompt, with the catalog that it is put to and a background that was counted without that catalog. */
interface Case {
  name: string;
  catalog: Catalog;
  background: Background;
  query: string;
  /** Empty when no skill fits. */
  relevant: string[];
}

type Judged = Case & { isCorrect: boolean };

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

async function readCases(teams: string, file: string): Promise<Case[]> {
  const names = readdirSync(teams).flatMap((owner) =>
    readdirSync(join(teams, owner)).map((name) => `${owner}/${name}`),
  );
  const counted: { name: string; catalog: Catalog; counts: WordCounts }[] = [];
  for (const name of names) {
    const catalog = await openCatalog([{ location: join(teams, name) }]);
    counted.push({ name, catalog, counts: await countWords(catalog) });
  }
  const lines = readFileSync(file, "utf8").trim().split("\n");
  const labelled = lines.map((line) => labelledSchema.parse(JSON.parse(line)));
  return [...groupBy(labelled, ({ catalog }) => catalog)].flatMap(([name, prompts]) => {
    const catalog = counted.find((team) => team.name === name)?.catalog;
    if (!catalog) throw new Error(`${teams} has no catalog ${name}.`);
    const others = counted.filter((team) => team.name !== name).map(({ counts }) => counts);
    const background = backgroundOf(others);
    return prompts.map(({ query, relevant }) => ({ name, catalog, background, query, relevant }));
  });
}

async function judge(cases: readonly Case[]): Promise<Judged[]> {
  const judged: Judged[] = [];
  for (const item of cases) {
    const { catalog, query, background, relevant } = item;
    const ids = (await suggestSkills(catalog, query, { background })).map(({ skill }) => skill.id);
    judged.push({
      ...item,
      isCorrect: relevant.length > 0 ? ids.some((id) => relevant.includes(id)) : ids.length === 0,
    });
  }
  return judged;
}

/** Right is the share of fitting prompts that get a right skill, and quiet the share of the others that get none. */
function report(label: string, judged: readonly Judged[]): void {
  const rate = (fits: boolean) => {
    const group = judged.filter(({ relevant }) => relevant.length > 0 === fits);
    return (group.filter(({ isCorrect }) => isCorrect).length / group.length).toFixed(3);
  };
  row(label, judged.length, rate(true), rate(false));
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
    'JSON lines of {"catalog": "OWNER/REPOSITORY", "query": "...", "relevant": ["id"]}',
  )
  .option("--corpus <dir>", "a large folder of skills, on which to measure the time and size of replies")
  .action(async ({ teams, prompts, corpus }: { teams: string; prompts: string; corpus?: string }) => {
    const cases = await readCases(teams, prompts);
    const judged = await judge(cases);
    heading("Prompts", "Count", "Right", "Quiet");
    report("All", judged);
    for (const [name, group] of groupBy(judged, ({ name }) => name)) report(name, group);
    for (const [label, rewrite] of Object.entries(VARIANTS)) {
      report(label, await judge(cases.map((item, at) => ({ ...item, query: rewrite(item.query, at) }))));
    }
    if (corpus) await measureReplies(corpus, cases);
  });
