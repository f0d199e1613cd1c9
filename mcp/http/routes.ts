import type { IncomingMessage, ServerResponse } from "node:http";
import { VERSION } from "../../catalog/base/version.ts";
import type { LiveCatalog } from "../../catalog/live/live-catalog.ts";
import type { Access } from "./access.ts";
import { readJson } from "./body.ts";
import type { Drain } from "./drain.ts";
import type { McpEndpoint } from "./endpoint.ts";
import { type Refusal, sendJson } from "./replies.ts";

export type Fallback = (request: IncomingMessage, response: ServerResponse) => unknown;

export interface ServerParts {
  live: LiveCatalog;
  access: Access;
  endpoint: McpEndpoint;
  drain: Drain;
  needsToken: boolean;
  fallback?: Fallback;
}

export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  client: string;
  /** The JSON-RPC message, once it is read. */
  message?: unknown;
}

/** Answers the request, or says why not. */
type Route = (exchange: Exchange, parts: ServerParts) => Promise<Refusal | undefined>;

export const routes = new Map<string, Route>([
  ["/mcp", mcp],
  ["/health", health],
  ["/.well-known/mcp.json", serverCard],
  // Where Smithery looks.
  ["/.well-known/mcp/server-card.json", serverCard],
]);

async function mcp(exchange: Exchange, { access, endpoint, live }: ServerParts): Promise<Refusal | undefined> {
  const { request, response, client } = exchange;
  const rejected = access.checkRate(client) ?? access.checkHost(request) ?? access.checkOrigin(request);
  if (rejected) return rejected;
  // A browser's preflight carries no token.
  if (request.method === "OPTIONS") return void response.writeHead(204, { allow: "POST" }).end();
  const stranger = access.checkToken(request, client);
  if (stranger || endpoint.subscriptions.acceptLegacyStream({ request, response, live })) return stranger;
  const refusal = checkMethod(request, "POST");
  if (refusal) return refusal;

  const body = await readJson(request, response);
  if (!body || "refusal" in body) return body?.refusal;
  exchange.message = body.json;
  return endpoint.answer(request, response, body.json, { live });
}

/** A probe is answered whatever its Host, token or rate. Only whoever may read the catalog learns more. */
async function health({ request, response, client }: Exchange, parts: ServerParts): Promise<Refusal | undefined> {
  const { access, live, drain, needsToken } = parts;
  const refusal = checkMethod(request, "GET", "HEAD");
  if (refusal) return refusal;
  const isAnonymous =
    (needsToken && !request.headers.authorization) ||
    (access.checkHost(request) ?? access.checkOrigin(request) ?? access.checkToken(request, client));
  const { skills, revision } = live.current;
  sendJson(response, drain.isDraining ? 503 : 200, {
    status: drain.isDraining ? "draining" : "ok",
    stale: live.stale !== undefined,
    ...(isAnonymous ? {} : { staleReason: live.stale, skills: skills.length, revision, version: VERSION }),
  });
}

/** How to connect, and nothing of the catalog. */
async function serverCard({ request, response, client }: Exchange, parts: ServerParts): Promise<Refusal | undefined> {
  const { access, endpoint, needsToken } = parts;
  const refusal = access.checkRate(client) ?? access.checkHost(request) ?? checkMethod(request, "GET", "HEAD");
  if (refusal) return refusal;
  sendJson(response, 200, {
    serverInfo: { name: "skillquay", title: "Skillquay", version: VERSION },
    description: "Searches and loads a catalog of Agent Skills.",
    transport: { type: "streamable-http", endpoint: "/mcp" },
    authentication: { required: needsToken, schemes: needsToken ? ["bearer"] : [] },
    tools: await endpoint.tools(),
  });
}

/** Any other path. What the fallback serves is guarded as the catalog is. */
export async function otherPath(exchange: Exchange, { access, fallback }: ServerParts): Promise<Refusal | undefined> {
  const { request, response, client } = exchange;
  const rejected = access.checkRate(client) ?? access.checkHost(request);
  if (rejected) return rejected;
  if (!fallback) return { status: 404, message: "There is nothing at this path. The MCP endpoint is /mcp." };
  const refusal = access.checkToken(request, client);
  if (refusal) return refusal;
  await fallback(request, response);
}

function checkMethod({ method = "" }: IncomingMessage, ...allowed: string[]): Refusal | undefined {
  if (allowed.includes(method)) return undefined;
  return { status: 405, message: `This path takes ${allowed.join(" or ")}.`, headers: { allow: allowed.join(", ") } };
}
