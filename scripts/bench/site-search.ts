import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { Command } from "commander";
import { chromium, type Page } from "playwright-core";
import sirv from "sirv";
import { MANIFEST_FILE } from "../../schema/names.ts";
import { manifestFileSchema } from "../../schema/packed-manifest.ts";
import { wholeNumber } from "../cli/options.ts";
import { DEPTH, type Labelled, qualityOf, readLabelled } from "./relevance.ts";
import { heading, row } from "./table.ts";

interface Flags {
  site: string;
  queries: string;
  chromium: string;
  names: number;
}

const TOP = 5;
const MIN_LETTERS = 5;

/** In turn, a letter is dropped, swapped with the next, doubled or replaced. Its position moves along the id. */
function withTypo(id: string, index: number): string {
  const positions = Array.from(id.matchAll(/[a-z]/g), (letter) => letter.index);
  const position = positions[Math.floor(index / 4) % positions.length] ?? 0;
  const [before, letter, after] = [id.slice(0, position), id.charAt(position), id.slice(position + 1)];
  const endings = [
    after,
    after.charAt(0) + letter + after.slice(1),
    letter + letter + after,
    (letter === "e" ? "r" : "e") + after,
  ];
  return before + endings[index % 4];
}

/** Five letters, or as many more as it takes until at most five ids start with them. */
function firstLetters(id: string, ids: string[]): string {
  let length = MIN_LETTERS;
  while (length < id.length && ids.filter((other) => other.startsWith(id.slice(0, length))).length > TOP) length++;
  return id.slice(0, length);
}

/** The ids that the page shows for a query. */
async function search(page: Page, query: string): Promise<string[]> {
  await page.getByRole("searchbox").evaluate((box: HTMLInputElement, text) => {
    box.value = text;
    box.form?.requestSubmit();
  }, query);
  await page.locator("#results[aria-busy=false]").waitFor();
  return (await page.locator("#results li > a").allTextContents()).slice(0, DEPTH);
}

export const siteSearchBenchmark = new Command("site-search")
  .description("the quality of the site's search, in Chromium")
  .requiredOption("--site <dir>", "a site built with no --url")
  .requiredOption("--queries <file>", 'JSON lines of {"query": "...", "relevant": ["id"]}')
  .requiredOption("--chromium <file>", "the browser's path")
  .option("--names <count>", "how many ids to search for, evenly spread", wholeNumber, 200)
  .action(async (flags: Flags) => {
    const { skills } = manifestFileSchema.parse(JSON.parse(readFileSync(join(flags.site, MANIFEST_FILE), "utf8")));
    const step = Math.max(1, Math.floor(skills.length / flags.names));
    const named = skills.filter((_, at) => at % step === 0).slice(0, flags.names);
    const ids = skills.map(({ id }) => id);
    const byName = (queryFor: (id: string, index: number) => string) =>
      named.map(({ id }, index) => ({ query: queryFor(id, index), relevant: [id] }));
    const sets: Record<string, Labelled[]> = {
      "Labelled queries": readLabelled(flags.queries),
      "Exact names": byName((id) => id),
      "Names with one typo": byName(withTypo),
      "First letters": byName((id) => firstLetters(id, ids)),
      "First five letters": byName((id) => id.slice(0, MIN_LETTERS)),
    };
    const host = createServer(sirv(flags.site, { dev: true })).listen(0, "127.0.0.1");
    await once(host, "listening");
    const browser = await chromium.launch({ executablePath: flags.chromium });
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${(host.address() as AddressInfo).port}/`);

    heading("Queries", "Count", "nDCG@10", "Hit@1", "Recall@10", "Hit@5");
    for (const [name, labelled] of Object.entries(sets)) {
      const found = new Map<string, string[]>();
      for (const { query } of labelled) found.set(query, found.get(query) ?? (await search(page, query)));
      const quality = await qualityOf(labelled, (query) => found.get(query) ?? []);
      const topOf = (query: string) => found.get(query)?.slice(0, TOP) ?? [];
      const hits = labelled.filter(({ query, relevant }) => topOf(query).some((id) => relevant.includes(id)));
      row(name, labelled.length, ...[...quality, hits.length / labelled.length].map((metric) => metric.toFixed(3)));
    }
    await browser.close();
    host.close();
  });
