import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { Command } from "commander";
import { wholeNumber } from "../../cli/options.ts";
import { median } from "../quantiles.ts";
import { readLabelled } from "../relevance.ts";
import { BIN, scratchFolder } from "../speed/measure.ts";
import { heading, row } from "../table.ts";
import { PROTOCOLS, TOKEN, timeSearches } from "./load.ts";

const ROUNDS = 5;

export const serveBenchmark = new Command("serve")
  .description("searches a second over HTTP, against an SDK tool that does nothing")
  .argument("<skills>", "a folder of skills")
  .argument("<queries>", 'JSON lines of {"query": "...", "relevant": ["id"]}')
  .option("--round <count>", `requests in each of ${ROUNDS} timed rounds`, wholeNumber, 5000)
  .action(async (skills: string, queryFile: string, { round }: { round: number }) => {
    const queries = readLabelled(queryFile).map(({ query }) => query);
    const empty = await start("--import", "tsx", fileURLToPath(new URL("empty-tool.ts", import.meta.url)));
    // As in production, it checks a token, counts each request against a limit, and logs it.
    const ours = await start(BIN, "serve", skills, "--http", "--port=0", "--refresh=off", "--rate-limit=100000000");

    heading("Protocol", "Searches a second", "Empty calls a second", "Ratio", "Median and 99th percentile");
    for (const protocol of PROTOCOLS) {
      const time = (url: string) => timeSearches(url, protocol, queries, round);
      const rounds = [];
      for (let turn = 0; turn <= ROUNDS; turn++) rounds.push({ empty: await time(empty), ...(await time(ours)) });
      // The first round only warms the servers up.
      const timed = rounds.slice(1);
      const figure = (name: "rate" | "p50" | "p99") => Math.round(median(timed.map((one) => one[name])));
      const emptyRate = Math.round(median(timed.map((one) => one.empty.rate)));
      const ratio = (figure("rate") / emptyRate).toFixed(2);
      row(protocol, figure("rate"), emptyRate, ratio, `${figure("p50")} and ${figure("p99")} ms`);
    }
    process.exit();
  });

/** Starts a server that ends with this process, and gives its address. */
function start(...args: string[]): Promise<string> {
  const env = { ...process.env, SKILLQUAY_AUTH_TOKEN: TOKEN, SKILLQUAY_CACHE_DIR: scratchFolder() };
  const child = spawn(process.execPath, args, { env, stdio: ["ignore", "ignore", "pipe"] });
  process.once("exit", () => child.kill());
  return new Promise((resolve, reject) => {
    const log = createInterface(child.stderr).on("line", (line) => {
      if (!line.includes('"event":"listening"')) return;
      log.close();
      child.stderr.resume();
      resolve(JSON.parse(line).url);
    });
    child.once("exit", () => reject(new Error(`This server did not start: node ${args.join(" ")}`)));
  });
}
