import { once } from "node:events";
import { Agent, request } from "node:http";
import { text } from "node:stream/consumers";
import { describeError } from "../../../catalog/base/errors.ts";
import type { Target } from "./targets.ts";

export type Era = "modern" | "legacy";

const VERSIONS = { modern: "2026-07-28", legacy: "2025-11-25" };
const ENVELOPE = {
  "io.modelcontextprotocol/protocolVersion": VERSIONS.modern,
  "io.modelcontextprotocol/clientCapabilities": {},
};

/** Bare HTTP calls of search_skills: an SDK client would cost more than the server that it measures. */
export class Load {
  readonly errors: string[] = [];
  readonly #queries: readonly string[];
  readonly #connections: number;
  /** Connections last from one run to the next, so that no round pays for opening them. */
  readonly #agent = new Agent({ keepAlive: true });

  constructor(queries: readonly string[], connections: number) {
    this.#queries = queries;
    this.#connections = connections;
  }

  /** Each connection sends its next request as soon as it has read the last answer. */
  async run({ url, tokens }: Target, era: Era, requests: number): Promise<{ seconds: number; latencies: number[] }> {
    const latencies: number[] = [];
    let sent = 0;
    const connection = async () => {
      while (sent < requests) {
        const token = tokens[sent % tokens.length];
        const query = this.#queries[sent++ % this.#queries.length];
        const sentAt = performance.now();
        await search(url, this.#agent, { era, query, token }).catch((error) => this.errors.push(describeError(error)));
        latencies.push(performance.now() - sentAt);
      }
    };
    const startedAt = performance.now();
    await Promise.all(Array.from({ length: this.#connections }, connection));
    const seconds = (performance.now() - startedAt) / 1000;
    return { seconds, latencies };
  }
}

interface Search {
  era: Era;
  query: string | undefined;
  token: string | undefined;
}

async function search(url: string, agent: Agent, { era, query, token }: Search): Promise<void> {
  const name = "search_skills";
  const isModern = era === "modern";
  const headers = {
    authorization: `Bearer ${token}`,
    accept: "application/json, text/event-stream",
    "content-type": "application/json",
    "mcp-protocol-version": VERSIONS[era],
    ...(isModern && { "mcp-method": "tools/call", "mcp-name": name }),
  };
  const params = { name, arguments: { query }, ...(isModern && { _meta: ENVELOPE }) };
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params });
  const [response] = await once(request(url, { method: "POST", agent, headers }).end(body), "response");
  const answer = await text(response);
  const isResult = response.statusCode === 200 && answer.includes('"content":') && !answer.includes('"isError":true');
  if (!isResult) throw new Error(`${response.statusCode} ${answer}`);
}
