// Calls a server as an agent would, to prove that it works or to search it for a hook.

import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import {
  Client,
  discoverOAuthServerInfo,
  extractWWWAuthenticateParams,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { describeError, UserError } from "../base/errors.ts";
import { findProgram, withSafePath } from "../base/programs.ts";
import { shellLine } from "../base/shell.ts";
import { excerpt } from "../base/text.ts";
import { VERSION } from "../base/version.ts";
import { httpRequest } from "../sources/remote/http-request.ts";
import { proxyFor, viaProxy } from "../sources/remote/proxy.ts";
import { SEARCH_TOOL } from "./settings.ts";

/** A first start through npx has to build the package. */
const START_TIMEOUT_MS = 5 * 60_000;
const HTTP_TIMEOUT_MS = 20_000;
const MAX_REASON = 600;

type SearchArguments = { prompt?: string; session?: string; server?: string };

/** A search that leaves no miss in the server's usage log. An older server takes no `prompt`, which a hook needs. */
const testSearch = (forHook: boolean): SearchArguments => (forHook ? { prompt: "hello" } : {});

/** The server answered 401. */
class UnauthorizedError extends UserError {
  /** Set when it offers a sign-in. */
  resourceMetadataUrl?: URL;
}

export async function proveLocalServer(words: string[], cwd: string, env = process.env): Promise<void> {
  const [name = "", ...args] = words;
  const command = findProgram(name);
  if (!command) throw new UserError(`${name} is not on your PATH, so an agent could not start the server.`);
  const transport = new StdioClientTransport({ command, args, cwd, env: withSafePath(env), stderr: "pipe" });
  const stderr = text(transport.stderr as Readable);
  try {
    await search(transport, testSearch(true), START_TIMEOUT_MS);
  } catch (error) {
    const hasExited = /connection closed/i.test(describeError(error));
    const reason = (hasExited && (await stderr).slice(-MAX_REASON).trim()) || describeError(error);
    throw new UserError(
      `The server does not work as "${shellLine(...words)}": ${excerpt(reason, MAX_REASON)}`,
      name === "skillquay" ? "Check that the skillquay on your PATH is up to date." : undefined,
    );
  }
}

/** How a shared server lets a caller in. `isProven` is false when that takes a sign-in or a token that we lack. */
export interface Access {
  kind: "open" | "token" | "sign-in";
  isProven: boolean;
  /** The identity provider lets no agent register itself. */
  needsClientId?: boolean;
}

export async function proveSharedServer(url: string, forHook: boolean, variable: string): Promise<Access> {
  try {
    await searchShared(url, testSearch(forHook));
    return { kind: "open", isProven: true };
  } catch (error) {
    if (!(error instanceof UnauthorizedError)) throw error;
    if (process.env[variable]?.trim()) {
      await searchShared(url, testSearch(forHook), variable);
      return { kind: "token", isProven: true };
    }
    const { resourceMetadataUrl } = error;
    if (!resourceMetadataUrl) return { kind: "token", isProven: false };
    return { kind: "sign-in", isProven: false, needsClientId: await needsClientId(url, resourceMetadataUrl) };
  }
}

/** False when the provider cannot be asked, since it may well be reachable for the agent. */
async function needsClientId(url: string, resourceMetadataUrl: URL): Promise<boolean> {
  const signal = AbortSignal.timeout(HTTP_TIMEOUT_MS / 4);
  const fetchFn: typeof fetchViaProxy = (address, init) => fetchViaProxy(address, { ...init, signal });
  const found = await discoverOAuthServerInfo(url, { resourceMetadataUrl, fetchFn }).catch(() => undefined);
  const provider = found?.authorizationServerMetadata;
  return provider !== undefined && !provider.registration_endpoint && !provider.client_id_metadata_document_supported;
}

export async function searchShared(url: string, args: SearchArguments, tokenVariable?: string): Promise<string> {
  const token = tokenVariable && process.env[tokenVariable]?.trim();
  // The HTTP client's own complaint would quote the token.
  if (/[^ -~]/.test(token ?? ""))
    throw new UserError(`${tokenVariable} has a line break or a character that is not ASCII.`);
  let refusal: Response | undefined;
  const transport = new StreamableHTTPClientTransport(new URL(url), {
    requestInit: { headers: token ? { Authorization: `Bearer ${token}` } : {} },
    async fetch(address, init) {
      const response = await fetchViaProxy(address, init);
      if (response.status === 401) refusal = response;
      return response;
    },
  });
  try {
    return await search(transport, args, HTTP_TIMEOUT_MS);
  } catch (error) {
    if (refusal) {
      const problem = token ? `${url} refuses the token in ${tokenVariable}.` : `${url} needs a token.`;
      const { resourceMetadataUrl } = extractWWWAuthenticateParams(refusal);
      throw Object.assign(new UnauthorizedError(problem), { resourceMetadataUrl });
    }
    const reason = excerpt(describeError((error as Error).cause ?? error), MAX_REASON / 3);
    throw new UserError(
      `${url}${viaProxy(new URL(url))} does not answer as a Skillquay server: ${reason}`,
      "Check the URL: it usually ends in /mcp.",
    );
  }
}

async function search(transport: Transport, args: SearchArguments, timeout: number): Promise<string> {
  const client = new Client({ name: "skillquay", version: VERSION });
  try {
    await client.connect(transport, { timeout });
    const { content, isError } = await client.callTool({ name: SEARCH_TOOL, arguments: args }, { timeout });
    const reply = content.map((part) => (part.type === "text" ? part.text : "")).join("");
    if (isError) throw new Error(reply);
    return reply;
  } finally {
    await client.close();
  }
}

/** `fetch`, through the proxy that the environment names. Node's own ignores it, and agents do not. */
async function fetchViaProxy(address: string | URL, init: RequestInit = {}): Promise<Response> {
  const url = new URL(address);
  if (!proxyFor(url)) return fetch(url, init);
  const reply = await httpRequest(url, {
    method: init.method,
    headers: { ...Object.fromEntries(new Headers(init.headers)), "accept-encoding": "identity" },
    body: init.body?.toString(),
    signal: init.signal ?? undefined,
  });
  const body = reply.statusCode === 204 ? null : (Readable.toWeb(reply) as ReadableStream);
  return new Response(body, { status: reply.statusCode, headers: reply.headers as Record<string, string> });
}
