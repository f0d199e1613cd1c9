import type { IncomingMessage, ServerResponse } from "node:http";
import { describeError, errorCode } from "../../catalog/base/errors.ts";
import type { Log } from "./options.ts";
import { type Refusal, refuse } from "./replies.ts";
import { type Exchange, otherPath, routesOf, type ServerParts } from "./routes.ts";

const FAILED: Refusal = { status: 500, code: -32603, message: "The server failed; its log says why." };

/** With `next`, a path that is not the server's own is passed on untouched. */
export type Handler = (request: IncomingMessage, response: ServerResponse, next?: () => void) => void;

/** What every request goes through: CORS, its route, a refusal if there is one, and the log. */
export function requestHandler(parts: ServerParts, log: Log): Handler {
  const routes = routesOf(parts);
  return async (request, response, next) => {
    parts.drain?.track(response);
    const path = pathOf(request);
    const route = routes.get(path);
    if (!route && next) return next();
    const exchange: Exchange = { request, response, client: "" };
    try {
      exchange.client = parts.access.clientOf(request);
      // An unknown path is the client's own text, and may hold anything.
      if (path !== "/health") logWhenDone(exchange, route && path, log);
      setCorsHeaders(request, response, parts);
      const refusal = await (route ?? otherPath)(exchange, parts);
      if (refusal) refuse(response, refusal, exchange.message);
    } catch (error) {
      log("error", "failure", { message: describeError(error) });
      if (response.headersSent) response.destroy();
      else refuse(response, FAILED, exchange.message);
    }
  };
}

function pathOf({ url = "" }: IncomingMessage): string {
  return (url.split("?", 1)[0] ?? "").replace(/\/$/, "");
}

function setCorsHeaders({ method, headers }: IncomingMessage, response: ServerResponse, { access }: ServerParts): void {
  if (!headers.origin || !access.sharesWith(headers.origin)) return;
  response.setHeader("vary", "Origin");
  response.setHeader("access-control-allow-origin", headers.origin);
  response.setHeader("access-control-expose-headers", "Retry-After, WWW-Authenticate");
  if (method !== "OPTIONS") return;
  response.setHeader("access-control-allow-methods", "GET, POST");
  response.setHeader("access-control-allow-headers", headers["access-control-request-headers"] ?? "");
  response.setHeader("access-control-max-age", 7200);
}

/** Who called what, and how it went. Never a header, a query string or a tool's arguments. */
function logWhenDone(exchange: Exchange, path: string | undefined, log: Log): void {
  const { request, response, client } = exchange;
  const { socket } = request;
  const startedAt = performance.now();
  response.once("close", () => {
    const { method: rpc, params } = (exchange.message ?? {}) as { method?: unknown; params?: { name?: unknown } };
    const timedOut = errorCode(socket.errored) === "ERR_HTTP_REQUEST_TIMEOUT";
    // 499 is what proxies log for a client that left before its answer.
    const status = response.headersSent ? response.statusCode : timedOut ? 408 : 499;
    const ms = Math.round((performance.now() - startedAt) * 10) / 10;
    const call = { method: request.method, path, rpc: asName(rpc), tool: asName(params?.name) };
    const fields = { client, subject: exchange.identity?.subject, ...call, status, ms };
    log(status >= 500 ? "error" : "info", "request", fields);
  });
}

function asName(value: unknown): string | undefined {
  return typeof value === "string" && /^[\w./-]{1,64}$/.test(value) ? value : undefined;
}
