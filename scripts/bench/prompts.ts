import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import * as z from "zod";
import { groupBy } from "../../catalog/base/collections.ts";
import type { Catalog } from "../../catalog/model/catalog.ts";
import { type Background, parseBackground } from "../../catalog/search/background/background.ts";
import { suggestSkills } from "../../catalog/search/prompt/suggest.ts";
import { searchCatalog } from "../../catalog/search/search.ts";
import { openCatalog } from "../../catalog/sources/open-catalog.ts";
import { promptReply } from "../../mcp/replies/prompt.ts";
import { backgroundTable, countWords, type WordCounts } from "../package/count-words.ts";
import { firstWords, VARIANTS } from "./prompt-variants.ts";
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

const TARGET_QUIET = 0.98;
const THRESHOLDS = Array.from({ length: 13 }, (_, step) => 1 + step / 4);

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
    const background = parseBackground(backgroundTable(others));
    return prompts.map(({ query, relevant }) => ({ name, catalog, background, query, relevant }));
  });
}

async function judge(cases: readonly Case[], minFit?: number): Promise<Judged[]> {
  const judged: Judged[] = [];
  for (const item of cases) {
    const { catalog, query, background, relevant } = item;
    const ids = (await suggestSkills(catalog, query, { background, minFit })).map(({ skill }) => skill.id);
    judged.push({
      ...item,
      isCorrect: relevant.length > 0 ? ids.some((id) => relevant.includes(id)) : ids.length === 0,
    });
  }
  return judged;
}

/** Right is the share of fitting prompts that get a right skill, and quiet the share of the others that get none. */
function ratesOf(judged: readonly Judged[]) {
  const rate = (fits: boolean) => {
    const group = judged.filter(({ relevant }) => relevant.length > 0 === fits);
    return group.filter(({ isCorrect }) => isCorrect).length / group.length;
  };
  return { right: rate(true), quiet: rate(false) };
}

function report(label: string, judged: readonly Judged[]): void {
  const { right, quiet } = ratesOf(judged);
  row(label, judged.length, right.toFixed(3), quiet.toFixed(3));
}

/** Judges each catalog at the lowest threshold that keeps the other catalogs quiet enough. */
async function withThresholdFromOthers(cases: readonly Case[]): Promise<Judged[]> {
  const runs: Judged[][] = [];
  for (const threshold of THRESHOLDS) runs.push(await judge(cases, threshold));
  return [...new Set(cases.map(({ name }) => name))].flatMap((held) => {
    const run = runs.find((judged) => ratesOf(judged.filter(({ name }) => name !== held)).quiet >= TARGET_QUIET);
    return (run ?? runs.at(-1) ?? []).filter(({ name }) => name === held);
  });
}

/** A fitting prompt that has lost its point in the cut is left out: a query of it no longer finds its skill. */
async function shortened(cases: readonly Case[], words: number): Promise<Case[]> {
  const kept: Case[] = [];
  for (const item of cases) {
    const query = firstWords(item.query, words);
    const { results } = await searchCatalog(item.catalog, { query, limit: 3 });
    const isFound = results[0]?.hits.some(({ skill }) => item.relevant.includes(skill.id));
    if (isFound || item.relevant.length === 0) kept.push({ ...item, query });
  }
  return kept;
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
    report("With the threshold chosen on the other catalogs", await withThresholdFromOthers(cases));
    for (const words of [5, 3]) report(`Cut to their first ${words} words`, await judge(await shortened(cases, words)));
    for (const [label, rewrite] of Object.entries(VARIANTS)) {
      report(label, await judge(cases.map((item, at) => ({ ...item, query: rewrite(item.query, at) }))));
    }
    if (corpus) await measureReplies(corpus, cases);
  });
