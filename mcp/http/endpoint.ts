import type { IncomingMessage, ServerResponse } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { createMcpHandler, type McpHttpHandler } from "@modelcontextprotocol/server";
import type { LiveCatalog } from "../../catalog/live/live-catalog.ts";
import { announceChanges } from "../extension/changes.ts";
import type { ServerFactory } from "../server.ts";
import { LegacyStreams } from "./legacy-streams.ts";
import type { Log } from "./options.ts";
import { refuse } from "./replies.ts";

const MAX_SUBSCRIPTIONS = 10_000;
const MAX_MESSAGE_LOGGED = 300;

type FetchHandler = McpHttpHandler["fetch"];

/** What answers at /mcp, once a request is admitted and read. */
export class McpEndpoint {
  readonly legacyStreams = new LegacyStreams(MAX_SUBSCRIPTIONS);
  readonly #calls: FetchHandler;
  /** Subscriptions never end by themselves. With a handler of their own they can be closed while calls finish. */
  #subscriptions: McpHttpHandler | undefined;
  readonly #stopNotifying: () => void;

  constructor(factory: ServerFactory, live: LiveCatalog, log: Log) {
    const onerror = ({ message }: Error) =>
      log("warn", "protocol_error", { message: message.slice(0, MAX_MESSAGE_LOGGED) });
    this.#calls = createMcpHandler(factory, { onerror }).fetch;
    this.#subscriptions = createMcpHandler(factory, { onerror, maxSubscriptions: MAX_SUBSCRIPTIONS });
    const { notify } = this.#subscriptions;
    this.#stopNotifying = announceChanges(live, {
      resourceUpdated: notify.resourceUpdated,
      resourcesChanged: () => {
        notify.resourcesChanged();
        this.legacyStreams.resourcesChanged();
      },
    });
  }

  async answer(request: IncomingMessage, response: ServerResponse, message: unknown): Promise<void> {
    const handler = request.headers["mcp-method"] === "subscriptions/listen" ? this.#subscriptions?.fetch : this.#calls;
    if (handler) await relay(handler, message, request, response);
    else refuse(response, { status: 503, message: "This server is stopping.", headers: { "retry-after": "1" } });
  }

  /** The tools, as a client would be told them. */
  async tools(): Promise<unknown> {
    const [version, method] = ["2026-07-28", "tools/list"];
    const _meta = {
      "io.modelcontextprotocol/protocolVersion": version,
      "io.modelcontextprotocol/clientCapabilities": {},
    };
    const headers = { "content-type": "application/json", "mcp-protocol-version": version, "mcp-method": method };
    const parsedBody = { jsonrpc: "2.0", id: 1, method, params: { _meta } };
    const reply = await this.#calls(new Request("http://localhost", { method: "POST", headers }), { parsedBody });
    return (await reply.json()).result.tools;
  }

  /** Ends each subscription with its closing result, after which its client may subscribe elsewhere. */
  async endSubscriptions(): Promise<void> {
    const subscriptions = this.#subscriptions;
    this.#subscriptions = undefined;
    this.#stopNotifying();
    this.legacyStreams.close();
    await subscriptions?.close();
  }
}

/** The SDK's own adapter pipes each message through web streams, which cost half as much as a search. */
function relay(handler: FetchHandler, parsedBody: unknown, request: IncomingMessage, response: ServerResponse) {
  const answer = async (asked: Request) => {
    const reply = await handler(asked, { parsedBody });
    // Whether the connection stays open is for the server to say, which may be draining.
    reply.headers.delete("connection");
    reply.headers.set("cache-control", "no-store, no-transform");
    return reply;
  };
  // Left to itself, the adapter would answer a failure with an empty 500, and nothing would be logged.
  return new Promise<void>((resolve, reject) => {
    const options = { hostname: "localhost", autoCleanupIncoming: false, errorHandler: reject };
    getRequestListener(answer, options)(request, response).then(resolve, reject);
  });
}
