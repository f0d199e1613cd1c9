import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { Command } from "commander";
import { chromium, type Page } from "playwright-core";
import sirv from "sirv";
import { MANIFEST_FILE, manifestSchema } from "../../schema/manifest.ts";
import { wholeNumber } from "../cli/options.ts";
import { print } from "../cli/terminal.ts";
import { DEPTH, type Labelled, qualityOf, readLabelled } from "./relevance.ts";

interface Flags {
  site: string;
  queries: string;
  chromium: string;
  names: number;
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
    const { skills } = manifestSchema.parse(JSON.parse(readFileSync(join(flags.site, MANIFEST_FILE), "utf8")));
    const step = Math.max(1, Math.floor(skills.length / flags.names));
    const named = skills.filter((_, at) => at % step === 0).slice(0, flags.names);
    const sets: Record<string, Labelled[]> = {
      "Labelled queries": readLabelled(flags.queries),
      "Exact names": named.map(({ id }) => ({ query: id, relevant: [id] })),
    };
    const host = createServer(sirv(flags.site, { dev: true })).listen(0, "127.0.0.1");
    await once(host, "listening");
    const browser = await chromium.launch({ executablePath: flags.chromium });
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${(host.address() as AddressInfo).port}/`);

    print("| Queries | Count | nDCG@10 | Hit@1 | Recall@10 |\n| --- | --- | --- | --- | --- |");
    for (const [name, labelled] of Object.entries(sets)) {
      const quality = await qualityOf(labelled, (query) => search(page, query));
      print(`| ${[name, labelled.length, ...quality.map((metric) => metric.toFixed(3))].join(" | ")} |`);
    }
    await browser.close();
    host.close();
  });
