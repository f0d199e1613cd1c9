import type { OutgoingHttpHeaders, ServerResponse } from "node:http";
import { finished } from "node:stream";

const LINGER_MS = 2000;
const PRIVATE = { "cache-control": "no-store", "x-content-type-options": "nosniff" };

/** Why a request is not served. */
export interface Refusal {
  status: number;
  message: string;
  /** The JSON-RPC error code. Where the protocol defines none, the status serves. */
  code?: number;
  data?: unknown;
  headers?: OutgoingHttpHeaders;
}

export function isRefusal(value: object): value is Refusal {
  return "status" in value;
}

export function tooManyRequests(message: string, seconds: number): Refusal {
  return { status: 429, message: `${message} Try again in ${seconds} s.`, headers: { "retry-after": `${seconds}` } };
}

export function sendJson(response: ServerResponse, status: number, value: unknown): void {
  writeJson(response, status, value);
  response.end();
}

export function sendZip(response: ServerResponse, bytes: Uint8Array): void {
  response.writeHead(200, {
    "content-type": "application/zip",
    "content-length": bytes.length,
    "content-disposition": 'attachment; filename="skill.zip"',
    ...PRIVATE,
  });
  response.end(bytes);
}

/** A JSON-RPC error as protocol 2026-07-28 has it: an unknown id is left out, and no code is from the legacy range. */
export function errorBody({ status, message, code = status, data }: Refusal, request?: unknown) {
  const { id } = (request ?? {}) as { id?: unknown };
  const isLegacyCode = code <= -32000 && code >= -32019;
  return {
    jsonrpc: "2.0",
    id: typeof id === "string" || Number.isInteger(id) ? id : undefined,
    error: { code: isLegacyCode ? status : code, message, data },
  };
}

/** Answers with a JSON-RPC error, which MCP clients show to their user. `request` is the message, if it was read. */
export function refuse(response: ServerResponse, refusal: Refusal, request?: unknown): void {
  const { status, headers } = refusal;
  writeJson(response, status, errorBody(refusal, request), headers);
  if (headers?.connection !== "close") return void response.end();
  // Closing on a client that is still sending resets the connection, and the answer is lost with it.
  const timer = setTimeout(() => response.end(), LINGER_MS);
  finished(response.req.resume(), () => {
    clearTimeout(timer);
    response.end();
  });
}

function writeJson(response: ServerResponse, status: number, value: unknown, headers?: OutgoingHttpHeaders): void {
  const body = `${JSON.stringify(value)}\n`;
  response.writeHead(status, {
    "content-type": "application/json",
    "content-length": Buffer.byteLength(body),
    ...PRIVATE,
    ...headers,
  });
  response.write(body);
}
