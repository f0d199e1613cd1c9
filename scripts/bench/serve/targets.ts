import { fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import { BIN } from "../speed/measure.ts";
import { startTokenIssuer } from "./token-issuer.ts";

const TOKEN = "benchmark";
const PUBLIC_URL = "https://skills.example.com/mcp";
const USERS = 1000;

/** A server in a process of its own. */
export interface Target {
  url: string;
  /** Requests take these in turn. */
  tokens: string[];
  /** Asking for memory collects garbage first. */
  ask(question: "cpu" | "memory"): Promise<Record<"cpuMs" | "live" | "resident", number>>;
  revision(): Promise<string>;
  stop(): Promise<unknown>;
}

export function startEmptyTool(): Promise<Target> {
  return start(fileURLToPath(new URL("empty-tool.ts", import.meta.url)), [], ["--import", "tsx"]);
}

/** As in production: it checks a token, counts each request against a limit, and logs it. */
export function startSkillquay(source: string, refresh: string, flags: string[] = []): Promise<Target> {
  return start(BIN, [
    "serve",
    source,
    "--http",
    "--port",
    "0",
    "--refresh",
    refresh,
    "--rate-limit",
    "100000000",
    ...flags,
  ]);
}

/** A thousand users take turns, each with an RS256 token that lists this many groups. */
export async function startWithSignIn(source: string, groupCount: number): Promise<Target> {
  const issuer = await startTokenIssuer(PUBLIC_URL);
  const target = await startSkillquay(source, "off", ["--url", PUBLIC_URL, "--oidc-issuer", issuer.url]);
  const sign = () => issuer.sign({ sub: randomUUID(), groups: Array.from({ length: groupCount }, () => randomUUID()) });
  return { ...target, tokens: await Promise.all(Array.from({ length: USERS }, sign)) };
}

async function start(script: string, args: string[], nodeArgs: string[] = []): Promise<Target> {
  const child = fork(script, args, {
    execArgv: [...nodeArgs, "--expose-gc", "--import", new URL("probe.js", import.meta.url).href],
    env: { ...process.env, SKILLQUAY_AUTH_TOKEN: TOKEN },
    stdio: ["ignore", "ignore", "pipe", "ipc"],
  });
  const url = await listeningUrl(child.stderr as Readable);
  child.stderr?.resume();
  return {
    url,
    tokens: [TOKEN],
    async ask(question) {
      child.send(question);
      return (await once(child, "message"))[0];
    },
    async revision() {
      const response = await fetch(new URL("/health", url), { headers: { authorization: `Bearer ${TOKEN}` } });
      const { revision, staleReason } = await response.json();
      if (staleReason) throw new Error(`A refresh failed: ${staleReason}`);
      return revision;
    },
    stop() {
      child.disconnect();
      return once(child, "exit");
    },
  };
}

async function listeningUrl(log: Readable): Promise<string> {
  const reader = createInterface(log);
  let said = "";
  for await (const line of reader) {
    said += `${line}\n`;
    if (!line.includes('"event":"listening"')) continue;
    reader.close();
    return JSON.parse(line).url;
  }
  throw new Error(`The server did not start:\n${said}`);
}
