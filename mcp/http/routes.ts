import type { IncomingMessage, ServerResponse } from "node:http";
import { ContentError } from "../../catalog/base/errors.ts";
import { VERSION } from "../../catalog/base/version.ts";
import type { LiveCatalog } from "../../catalog/live/index.ts";
import { withoutFillers } from "../fillers.ts";
import type { Access } from "./access.ts";
import { type Archives, archiveIn } from "./archives/archives.ts";
import { readJson } from "./body.ts";
import type { Drain } from "./drain.ts";
import type { McpEndpoint } from "./endpoint.ts";
import type { Identity } from "./options.ts";
import { isRefusal, type Refusal, sendJson, sendZip } from "./replies.ts";

export type Fallback = (request: IncomingMessage, response: ServerResponse) => unknown;

export interface ServerParts {
  live: LiveCatalog;
  access: Access;
  endpoint: McpEndpoint;
  archives: Archives;
  /** Absent when the server is mounted in an app, which has its own shutdown and health check. */
  drain?: Drain;
  fallback?: Fallback;
}

export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  client: string;
  /** Who is calling, once that is known. */
  identity?: Identity;
  /** The JSON-RPC message, once it is read. */
  message?: unknown;
}

/** Answers the request, or says why not. */
type Route = (exchange: Exchange, parts: ServerParts) => Promise<Refusal | undefined>;

const RESOURCE_METADATA = "/.well-known/oauth-protected-resource";

/** The server's own paths. */
export function routesOf({ access: { signIn }, drain }: ServerParts): Map<string, Route> {
  // A client that ignores the address in our 401 tries the other two.
  const metadataPaths = signIn
    ? [new URL(signIn.metadataUrl).pathname, `${RESOURCE_METADATA}/mcp`, RESOURCE_METADATA]
    : [];
  return new Map<string, Route>([
    ["/mcp", mcp],
    ["/mcp/archive", archive],
    ...(drain ? [["/health", health] as const] : []),
    ["/.well-known/mcp.json", serverCard],
    // Where Smithery looks.
    ["/.well-known/mcp/server-card.json", serverCard],
    ...metadataPaths.map((path) => [path, resourceMetadata] as const),
  ]);
}

async function mcp(exchange: Exchange, parts: ServerParts): Promise<Refusal | undefined> {
  const { access, endpoint, archives, live } = parts;
  const { request, response, client } = exchange;
  if (request.method === "OPTIONS") return preflight(exchange, access, "POST");
  const { identity, refusal } = await access.admit(request, client);
  exchange.identity = identity;
  if (refusal || !identity) return refusal;

  const caller = {
    ...identity,
    request,
    response,
    origin: [client, request.headers.authorization],
    live: live.viewFor(identity.groups),
    linkToArchive: archives.linkerFor(request, identity),
  };
  if (endpoint.subscriptions.acceptLegacyStream(caller)) return;
  const body = checkMethod(request, "POST") ?? (await readJson(request, response));
  if (!body || isRefusal(body)) return body;
  exchange.message = withoutFillers(body.json);
  return endpoint.answer(caller, exchange.message);
}

/** The link's own token admits the request. It is checked against the present catalog, so a withdrawal holds at once. */
async function archive(exchange: Exchange, { access, archives, live }: ServerParts): Promise<Refusal | undefined> {
  const { request, response, client } = exchange;
  const claims = await archives.claimsIn(
    new URL(request.url ?? "", "http://localhost").searchParams.get("token") ?? "",
  );
  const refusal = access.checkOpenPath(request, client, claims?.sub) ?? checkMethod(request, "GET", "HEAD");
  if (refusal) return refusal;
  if (!claims)
    return { status: 403, message: "This link has expired or is not valid. Load the skill again for a new one." };

  const { sub: subject, groups = [] } = claims;
  exchange.identity = { subject, groups };
  try {
    sendZip(response, await live.viewFor(groups).use((catalog) => archiveIn(catalog, claims)));
  } catch (error) {
    if (!(error instanceof ContentError)) throw error;
    return { status: 410, message: error.message };
  }
}

/** A browser's preflight carries no token. */
function preflight({ request, response, client }: Exchange, access: Access, allow: string): Refusal | undefined {
  const refusal = access.checkOpenPath(request, client) ?? access.checkOrigin(request);
  if (!refusal) response.writeHead(204, { allow }).end();
  return refusal;
}

/** A probe is answered whatever its Host, token or rate. Only whoever may read the catalog learns more. */
async function health({ request, response, client }: Exchange, parts: ServerParts): Promise<Refusal | undefined> {
  const { access, live, drain } = parts;
  const refusal = checkMethod(request, "GET", "HEAD");
  if (refusal) return refusal;
  const result =
    access.needsToken && !request.headers.authorization ? undefined : await access.identify(request, client);
  const identity = result && !isRefusal(result) ? result : undefined;
  const { current, stale } = live.viewFor(identity?.groups ?? []);
  sendJson(response, drain?.isDraining ? 503 : 200, {
    status: drain?.isDraining ? "draining" : "ok",
    stale: stale !== undefined,
    ...(identity && {
      staleReason: stale,
      skills: current.skills.length,
      revision: current.revision,
      version: VERSION,
    }),
  });
}

/** A JSON document that anyone may read. */
function document(contentOf: (parts: ServerParts) => unknown): Route {
  return async ({ request, response, client }, parts) => {
    const refusal = parts.access.checkOpenPath(request, client) ?? checkMethod(request, "GET", "HEAD");
    if (!refusal) sendJson(response, 200, contentOf(parts));
    return refusal;
  };
}

/** How to connect, and nothing of the catalog. */
const serverCard = document(({ access: { needsToken, signIn }, endpoint }) => ({
  serverInfo: { name: "skillquay", title: "Skillquay", version: VERSION },
  description: "Searches and loads a catalog of Agent Skills.",
  transport: { type: "streamable-http", endpoint: "/mcp" },
  authentication: { required: needsToken, schemes: needsToken ? [signIn ? "oauth2" : "bearer"] : [] },
  tools: endpoint.tools,
}));

/** Tells a client which identity provider to sign in with. */
const resourceMetadata: Route = async (exchange, parts) =>
  exchange.request.method === "OPTIONS"
    ? preflight(exchange, parts.access, "GET")
    : document(({ access }) => access.signIn?.metadata)(exchange, parts);

/** Any other path. What the fallback serves is guarded as the catalog is. */
export async function otherPath(exchange: Exchange, { access, fallback }: ServerParts): Promise<Refusal | undefined> {
  const { request, response, client } = exchange;
  const notFound = { status: 404, message: "There is nothing at this path. The MCP endpoint is /mcp." };
  if (!fallback) return access.checkOpenPath(request, client) ?? notFound;
  const { refusal } = await access.admit(request, client);
  if (refusal) return refusal;
  await fallback(request, response);
}

function checkMethod({ method = "" }: IncomingMessage, ...allowed: string[]): Refusal | undefined {
  if (allowed.includes(method)) return undefined;
  return { status: 405, message: `This path takes ${allowed.join(" or ")}.`, headers: { allow: allowed.join(", ") } };
}
