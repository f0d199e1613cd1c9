import { once } from "node:events";
import { Agent, request } from "node:http";
import { text } from "node:stream/consumers";
import { quantile } from "../quantiles.ts";

export const TOKEN = "benchmark";
export const PROTOCOLS = ["2026-07-28", "2025-11-25"] as const;
type Protocol = (typeof PROTOCOLS)[number];

const CONNECTIONS = 64;
/** Connections last from one round to the next, so that no round pays for opening them. */
const agent = new Agent({ keepAlive: true });

/** Each connection sends its next query as soon as it has read the last answer. */
export async function timeSearches(url: string, protocol: Protocol, queries: readonly string[], requests: number) {
  const latencies: number[] = [];
  let sent = 0;
  const connection = async () => {
    while (sent < requests) {
      const sentAt = performance.now();
      await search(url, protocol, queries[sent++ % queries.length]);
      latencies.push(performance.now() - sentAt);
    }
  };
  const startedAt = performance.now();
  await Promise.all(Array.from({ length: CONNECTIONS }, connection));
  const seconds = (performance.now() - startedAt) / 1000;
  return { rate: requests / seconds, p50: quantile(latencies, 0.5), p99: quantile(latencies, 0.99) };
}

/** A bare HTTP call: an SDK client would cost more than the server that it measures. */
async function search(url: string, protocol: Protocol, query: string | undefined): Promise<void> {
  const name = "search_skills";
  const isModern = protocol === PROTOCOLS[0];
  const headers = {
    authorization: `Bearer ${TOKEN}`,
    accept: "application/json, text/event-stream",
    "content-type": "application/json",
    "mcp-protocol-version": protocol,
    ...(isModern && { "mcp-method": "tools/call", "mcp-name": name }),
  };
  const envelope = {
    "io.modelcontextprotocol/protocolVersion": protocol,
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  const params = { name, arguments: { query }, ...(isModern && { _meta: envelope }) };
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params });
  const [response] = await once(request(url, { method: "POST", agent, headers }).end(body), "response");
  const answer = await text(response);
  const isResult = response.statusCode === 200 && answer.includes('"content":') && !answer.includes('"isError":true');
  if (!isResult) throw new Error(`${response.statusCode} ${answer}`);
}
