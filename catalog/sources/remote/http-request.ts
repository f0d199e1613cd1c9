// node:http rather than fetch, whose loading alone would add a sixth to the time and memory of a warm start.
import type { IncomingMessage } from "node:http";
import { pipeline, type Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { UserError } from "../../base/errors.ts";
import { VERSION } from "../../base/version.ts";
import { agentFor, proxyFor } from "./proxy.ts";
import { UnreachableError } from "./retry-policy.ts";

/** Less than this within the timeout is a stall, however steadily it drips. */
const PROGRESS_BYTES = 16 * 1024;

interface RequestOptions {
  method?: string;
  headers: Record<string, string>;
  body?: string;
  signal?: AbortSignal;
}

/** One request. It follows no redirect, and sends no credentials that are in the URL. */
export async function httpRequest(url: URL, { method, headers, body, signal }: RequestOptions) {
  const { request } = url.protocol === "https:" ? await import("node:https") : await import("node:http");
  const proxy = proxyFor(url);
  const options = {
    method,
    headers: { "user-agent": `skillquay/${VERSION}`, "accept-encoding": "gzip", ...headers },
    agent: proxy && (await agentFor(proxy, url)),
    signal,
  };
  return new Promise<IncomingMessage>((resolve, reject) => {
    // Or the proxy's answer would pass for the host's.
    const refuse = (status: number) => {
      const problem = `${url.origin} cannot be reached, since ${proxy?.label} answered ${status}`;
      if (status === 407) reject(new UserError(`${problem}; put your user and password in that URL.`));
      else reject(new UnreachableError(`${problem}; if the host needs no proxy, add it to no_proxy.`));
    };
    request(url.origin + url.pathname + url.search, options, (response) =>
      proxy && response.statusCode === 407 ? refuse(407) : resolve(response),
    )
      .on("proxyConnect", ({ statusCode = 200 }) => statusCode === 200 || refuse(statusCode))
      .on("error", reject)
      .end(body);
  });
}

/** The body, unpacked. Reading stops, with nothing to show, as soon as there is more than `maxBytes`. */
export async function readUpTo(response: IncomingMessage, maxBytes: number, onProgress: () => void) {
  const isPacked = response.headers["content-encoding"] === "gzip";
  if (!isPacked && Number(response.headers["content-length"]) > maxBytes) return undefined;
  const body: Readable = isPacked ? pipeline(response, createGunzip({ chunkSize: 256 * 1024 }), () => {}) : response;
  const chunks: Buffer[] = [];
  let received = 0;
  let reported = 0;
  for await (const chunk of body) {
    received += chunk.length;
    if (received > maxBytes) return undefined;
    chunks.push(chunk);
    if (received - reported < PROGRESS_BYTES) continue;
    reported = received;
    onProgress();
  }
  return Buffer.concat(chunks);
}
