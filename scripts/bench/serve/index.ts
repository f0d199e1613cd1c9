import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Command, Option } from "commander";
import { formatBytes } from "../../../schema/limits.ts";
import { wholeNumber } from "../../cli/options.ts";
import { print } from "../../cli/terminal.ts";
import { median, quantile } from "../quantiles.ts";
import { scratchFolder } from "../speed/measure.ts";
import { type Era, Load } from "./load.ts";
import { hostCatalog, type StaticHost } from "./static-host.ts";
import { startEmptyTool, startSkillquay, startWithSignIn, type Target } from "./targets.ts";

interface Flags {
  part: string[];
  groups: number;
  connections: number;
  round: number;
  requests: number;
  refreshes: number;
}

interface Contender {
  name: string;
  target: Target;
}

const PARTS = ["rate", "sign-in", "memory"];
const ROUNDS = 5;
const MEMORY_SAMPLES = 10;

export const serveBenchmark = new Command("serve")
  .description(
    "searches a second over HTTP against an empty SDK tool and with sign-in, and memory under requests and refreshes",
  )
  .argument("<skills>", "a folder of skills")
  .argument("<queries>", 'JSON lines, each with a "query"')
  .addOption(new Option("--part <names...>", "run only these parts").choices(PARTS).default(PARTS))
  .option("--groups <count>", "groups in each signed-in user's token", wholeNumber, 20)
  .option("--connections <count>", "open at once", wholeNumber, 64)
  .option("--round <count>", `requests in each of ${ROUNDS} timed rounds`, wholeNumber, 5000)
  .option("--requests <count>", "requests while memory is watched", wholeNumber, 100_000)
  .option("--refreshes <count>", "changes of the catalog while memory is watched", wholeNumber, 100)
  .action(async (skills: string, queryFile: string, flags: Flags) => {
    const lines = readFileSync(queryFile, "utf8").trim().split("\n");
    const queries = lines.map((line): string => JSON.parse(line).query);
    const load = new Load(queries, flags.connections);
    process.env.SKILLQUAY_CACHE_DIR = scratchFolder();

    const host = await hostCatalog(skills, scratchFolder());
    print(
      `${host.skills} skills, ${queries.length} queries, ${flags.connections} connections, Node ${process.version}`,
    );
    const withToken = async (name: string) => ({ name, target: await startSkillquay(host.url, "off") });
    if (flags.part.includes("rate")) {
      const empty = { name: "empty tool", target: await startEmptyTool() };
      await compareRates(load, flags.round, empty, await withToken("search_skills"));
    }
    if (flags.part.includes("sign-in")) {
      const signIn = { name: `sign-in, ${flags.groups} groups`, target: await startWithSignIn(host.url, flags.groups) };
      await compareRates(load, flags.round, await withToken("static token"), signIn);
    }
    if (flags.part.includes("memory")) await watchMemory(host, load, flags);
    print(`\nErrors: ${load.errors.length}. ${load.errors[0] ?? ""}`);
    if (load.errors.length > 0) process.exitCode = 1;
  });

/** The servers take turns, so that whatever else the machine does falls on both. */
async function compareRates(load: Load, round: number, baseline: Contender, measured: Contender): Promise<void> {
  print(`\n| Protocol | Server | Requests/s | p50 ms | p99 ms | CPU ms/request | Rate over ${baseline.name} |`);
  print("| --- | --- | --- | --- | --- | --- | --- |");
  for (const era of ["modern", "legacy"] as const) {
    const baselineRounds: Round[] = [];
    const measuredRounds: Round[] = [];
    for (const { target } of [baseline, measured]) await load.run(target, era, round);
    for (let turn = 0; turn < ROUNDS; turn++) {
      baselineRounds.push(await timeRound(baseline.target, load, era, round));
      measuredRounds.push(await timeRound(measured.target, load, era, round));
    }
    const ratio = medianOf(measuredRounds, "rate") / medianOf(baselineRounds, "rate");
    print(`| ${era} | ${baseline.name} | ${describe(baselineRounds)} | |`);
    print(`| ${era} | ${measured.name} | ${describe(measuredRounds)} | ${ratio.toFixed(2)} |`);
  }
  await Promise.all([baseline.target.stop(), measured.target.stop()]);
}

type Round = Record<"rate" | "p50" | "p99" | "cpuMs", number>;

async function timeRound(target: Target, load: Load, era: Era, requests: number): Promise<Round> {
  const before = await target.ask("cpu");
  const { seconds, latencies } = await load.run(target, era, requests);
  const cpuMs = ((await target.ask("cpu")).cpuMs - before.cpuMs) / requests;
  return { rate: requests / seconds, p50: quantile(latencies, 0.5), p99: quantile(latencies, 0.99), cpuMs };
}

function describe(rounds: Round[]): string {
  const [rate, p50, p99] = (["rate", "p50", "p99"] as const).map((figure) => medianOf(rounds, figure).toFixed(0));
  return [rate, p50, p99, medianOf(rounds, "cpuMs").toFixed(2)].join(" | ");
}

function medianOf(rounds: Round[], figure: keyof Round): number {
  return median(rounds.map((round) => round[figure]));
}

/** Each refresh is of a manifest that the server has not seen, and happens under load. */
async function watchMemory(host: StaticHost, load: Load, { requests, refreshes }: Flags): Promise<void> {
  const target = await startSkillquay(host.url, "200ms");
  const batch = Math.ceil(requests / refreshes);
  print("\n| Requests | Refreshes | Live after garbage collection | Resident |\n| --- | --- | --- | --- |");
  for (let refresh = 1; refresh <= refreshes; refresh++) {
    const before = await target.revision();
    host.change();
    await load.run(target, refresh % 2 === 0 ? "modern" : "legacy", batch);
    while ((await target.revision()) === before) await sleep(50);
    if (refresh % Math.ceil(refreshes / MEMORY_SAMPLES) !== 0) continue;
    const { live, resident } = await target.ask("memory");
    print(`| ${refresh * batch} | ${refresh} | ${formatBytes(live)} | ${formatBytes(resident)} |`);
  }
  await target.stop();
}
