import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import sirv from "sirv";
import { print } from "../../cli/terminal.ts";
import { median } from "../quantiles.ts";

export const BIN = resolve("dist/skillquay.js");
const SAMPLE_INTERVAL_MS = 100;

export interface Measurement {
  seconds: number;
  /** Peak resident memory of the process and its children. Measured on Linux only. */
  megabytes: number;
}

export interface Launch {
  command?: string;
  args: string[];
  cwd?: string;
  cache?: string;
  input?: string;
  env?: NodeJS.ProcessEnv;
  /** Linters exit 1 when they find something. */
  exitCodes?: number[];
}

const scratch = mkdtempSync(join(tmpdir(), "skillquay-bench-"));
process.once("exit", () => rmSync(scratch, { recursive: true, force: true }));

export const scratchFolder = () => mkdtempSync(join(scratch, "run-"));

function launch({ command = process.execPath, args, cwd, cache = scratchFolder(), env: more }: Launch) {
  const env = { ...process.env, ...more, SKILLQUAY_CACHE_DIR: cache, ASTRO_TELEMETRY_DISABLED: "1", DO_NOT_TRACK: "1" };
  const startedAt = performance.now();
  const child = spawn(command, args, { cwd, env });
  let errors = "";
  child.stderr.on("data", (chunk) => {
    errors = (errors + chunk).slice(-2000);
  });
  let megabytes = 0;
  const sample = () => {
    megabytes = Math.max(megabytes, residentMegabytes(child.pid));
  };
  const sampler = setInterval(sample, SAMPLE_INTERVAL_MS);
  function finish(succeeded: boolean): Measurement {
    const seconds = (performance.now() - startedAt) / 1000;
    sample();
    clearInterval(sampler);
    if (!succeeded) throw new Error(`${args.join(" ")} failed:\n${errors}`);
    return { seconds, megabytes };
  }
  return { child, finish };
}

/** From spawn to exit. */
export async function timeRun(options: Launch): Promise<Measurement> {
  const { child, finish } = launch(options);
  child.stdout.resume();
  if (options.input) child.stdin.end(options.input);
  const [code] = await once(child, "close");
  return finish((options.exitCodes ?? [0]).includes(code));
}

/** From spawning a stdio MCP server to its answer to `request`, or to the handshake when there is none. */
export async function timeFirstAnswer(options: Launch, request?: object): Promise<Measurement> {
  const { child, finish } = launch(options);
  const replies = createInterface(child.stdout)[Symbol.asyncIterator]();
  const clientInfo = { name: "bench", version: "1" };
  send(child, { id: 1, method: "initialize", params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo } });
  let reply = await replies.next();
  if (request && !reply.done) {
    send(child, { method: "notifications/initialized" });
    send(child, { id: 2, ...request });
    reply = await replies.next();
  }
  const result = reply.done ? undefined : JSON.parse(reply.value).result;
  const measurement = finish(result !== undefined && !result.isError);
  child.stdin.end();
  await once(child, "close");
  return measurement;
}

/** Builds a catalog without its site, and gives the address of its manifest. */
export async function servedBuildOf(skills: string) {
  const site = scratchFolder();
  await timeRun({ args: [BIN, "build", skills, "--out", site, "--no-site"] });
  const host = createServer(sirv(site, { etag: true })).listen(0, "127.0.0.1");
  await once(host, "listening");
  return { host, url: `http://127.0.0.1:${(host.address() as AddressInfo).port}/manifest.json` };
}

function send(child: ChildProcess, message: object): void {
  child.stdin?.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
}

/** The median time and the highest memory of each contestant. They take turns, so that drift hits all alike. */
export async function inTurn<Name extends string>(runs: number, contestants: Record<Name, () => Promise<Measurement>>) {
  const entries = Object.entries<() => Promise<Measurement>>(contestants);
  const results = entries.map((): Measurement[] => []);
  for (let run = 0; run < runs; run++) {
    for (const [index, [, measure]] of entries.entries()) results[index]?.push(await measure());
  }
  const summaries = results.map((all, index) => {
    const seconds = median(all.map((one) => one.seconds));
    return [entries[index]?.[0], { seconds, megabytes: Math.max(...all.map((one) => one.megabytes)) }];
  });
  return Object.fromEntries(summaries) as Record<Name, Measurement>;
}

export function residentMegabytes(pid: number | string | undefined): number {
  try {
    const own = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0) / 1024;
    const children = readdirSync(`/proc/${pid}/task`).flatMap(
      (task) => readFileSync(`/proc/${pid}/task/${task}/children`, "utf8").match(/\d+/g) ?? [],
    );
    return children.reduce((sum, child) => sum + residentMegabytes(child), own);
  } catch {
    return 0;
  }
}

export const printHeading = () => print("| Work | Skillquay | Against | Ratio of times |\n| --- | --- | --- | --- |");

export function row(work: string, ours: Measurement, against?: string, theirs?: Measurement): void {
  const shown = ({ seconds, megabytes }: Measurement) => `${seconds.toFixed(2)} s, ${megabytes.toFixed(0)} MB`;
  const comparison = theirs ? [`${against}: ${shown(theirs)}`, (ours.seconds / theirs.seconds).toFixed(2)] : ["", ""];
  print(`| ${[work, shown(ours), ...comparison].join(" | ")} |`);
}
