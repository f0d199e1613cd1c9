import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Command } from "commander";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import MiniSearch from "minisearch";
import { stemmer } from "stemmer";
import { counted } from "../../catalog/base/text.ts";
import { VERSION } from "../../catalog/base/version.ts";
import type { Catalog } from "../../catalog/model/catalog.ts";
import { bodyOf } from "../../catalog/read/frontmatter/parse.ts";
import type { IndexedSkill } from "../../catalog/search/build-index.ts";
import { searchCatalog } from "../../catalog/search/search.ts";
import { STOP_WORDS } from "../../catalog/search/words.ts";
import { openCatalog } from "../../catalog/sources/open-catalog.ts";
import { print } from "../cli/terminal.ts";
import { median } from "./quantiles.ts";
import { DEPTH, type Labelled, qualityOf, readLabelled } from "./relevance.ts";
import { BIN } from "./speed/measure.ts";
import { heading, row } from "./table.ts";

const WARM_UP_MS = 3000;

interface Engine {
  name: string;
  /** Ids, best first. */
  search(query: string, limit: number): string[] | Promise<string[]>;
  indexBytes: number;
}

const tokenize = (text: string) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** With the body, our stemmer and stop words, and the best BM25 settings of those tried on the same queries. */
function tunedMiniSearch(skills: readonly IndexedSkill[]): Engine {
  const index = new MiniSearch<IndexedSkill>({
    fields: ["id", "description", "body"],
    tokenize,
    processTerm: (word) => (STOP_WORDS.has(word) ? null : stemmer(word)),
    searchOptions: { bm25: { k: 4, b: 1, d: 0 } },
  });
  index.addAll(skills);
  return {
    name: "MiniSearch, tuned",
    search: (query, limit) =>
      index
        .search(query)
        .slice(0, limit)
        .map(({ id }) => id),
    indexBytes: Buffer.byteLength(JSON.stringify(index)),
  };
}

/** A copy that is folded into a hit earns nothing: only the ids that start a line count. */
async function skillquay(catalog: Catalog): Promise<Engine> {
  async function search(query: string, limit: number): Promise<string[]> {
    const { results } = await searchCatalog(catalog, { query, limit });
    return results.flatMap(({ hits }) => hits.map(({ skill }) => skill.id));
  }
  return { name: "Skillquay", search, indexBytes: (await catalog.searchIndex()).bytes.length };
}

async function measure(engine: Engine, queries: Labelled[]) {
  const warmUntil = performance.now() + WARM_UP_MS;
  for (const { query } of queries) if (performance.now() < warmUntil) await engine.search(query, DEPTH);

  const times: number[] = [];
  const quality = await qualityOf(queries, async (query) => {
    const start = performance.now();
    const ids = await engine.search(query, DEPTH);
    times.push(performance.now() - start);
    return ids;
  });
  return { quality, milliseconds: median(times) };
}

async function compareEngines(catalog: Catalog, queries: Labelled[]): Promise<void> {
  const skills: IndexedSkill[] = [];
  for (const skill of catalog.skills) skills.push({ ...skill, body: bodyOf(await catalog.readInstructions(skill)) });

  heading("Engine", "nDCG@10", "Hit@1", "Recall@10", "Query p50", "Against Skillquay", "Index, a skill");
  let ours: number | undefined;
  for (const create of [() => skillquay(catalog), () => tunedMiniSearch(skills)]) {
    const engine = await create();
    const { quality, milliseconds } = await measure(engine, queries);
    ours ??= milliseconds;
    row(
      engine.name,
      ...quality.map((metric) => metric.toFixed(3)),
      `${milliseconds.toFixed(2)} ms`,
      `${(milliseconds / ours).toFixed(0)}×`,
      `${(engine.indexBytes / skills.length / 1000).toFixed(1)} KB`,
    );
  }
}

/** What the built server sends to a real client. */
async function countContext(corpus: string, queries: Labelled[]): Promise<void> {
  const client = new Client({ name: "bench", version: VERSION });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [BIN, "serve", corpus] }));
  const { tools } = await client.listTools();
  const shown = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  const replies = [];
  for (const { query } of queries) {
    const { content } = await client.callTool({ name: "search_skills", arguments: { query } });
    replies.push(countTokens(content.map((block) => (block.type === "text" ? block.text : "")).join("\n")));
  }

  heading("Context", "o200k tokens");
  row(`The ${tools.length} tools: names, descriptions and input schemas`, countTokens(JSON.stringify(shown)));
  row("Server instructions", countTokens(client.getInstructions() ?? ""));
  row("A default search reply, median", median(replies));
  row("A default search reply, largest", Math.max(...replies));
  await client.close();
}

export const searchBenchmark = new Command("search")
  .description("search quality, speed, size and context, beside MiniSearch (run `npm run build` first)")
  .requiredOption("--corpus <dir>", "a folder of skills")
  .requiredOption("--queries <file>", 'JSON lines of {"query": "...", "relevant": ["id"]}')
  .action(async ({ corpus, queries: file }: { corpus: string; queries: string }) => {
    const queries = readLabelled(file);
    const catalog = await openCatalog([{ location: corpus }]);
    print(
      `${counted(catalog.skills.length, "skill")}, ${counted(queries.length, "query", "queries")}, Node ${process.version}`,
    );
    await compareEngines(catalog, queries);
    await countContext(corpus, queries);
  });
