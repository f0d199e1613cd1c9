import type { IncomingMessage, ServerResponse } from "node:http";
import { createMcpHandler, type McpServerFactory } from "@modelcontextprotocol/server";
import { type LiveView, MAX_TIMER_MS } from "../../catalog/live/index.ts";
import { announceChanges } from "../extension/changes.ts";
import type { Refusal } from "./replies.ts";
import { passToSdk } from "./sdk-adapter.ts";

const MAX_SUBSCRIPTIONS = 10_000;
const HEARTBEAT_MS = 15_000;
export const MODERN_VERSION = "2026-07-28";

const UNAVAILABLE: Refusal = {
  status: 503,
  message: "This server takes no more subscriptions: it is full, or stopping.",
  headers: { "retry-after": "1" },
};

export interface Subscriber {
  request: IncomingMessage;
  response: ServerResponse;
  /** The subscriber hears only of changes to this. */
  live: LiveView;
  /** When the subscriber's token expires, in seconds since 1970. The stream ends then. */
  expiresAt?: number;
}

/** The open streams on which clients hear that the catalog has changed. */
export class Subscriptions {
  /** The function that ends each stream. */
  readonly #open = new Set<() => unknown>();
  #isClosed = false;

  /** Answers `subscriptions/listen`. Each gets an SDK handler of its own, since callers see different catalogs. */
  async listen(
    subscriber: Subscriber,
    message: unknown,
    factory: McpServerFactory,
    onerror: (error: Error) => void,
  ): Promise<Refusal | undefined> {
    if (!this.#hasRoom()) return UNAVAILABLE;
    const handler = createMcpHandler(factory, { onerror });
    this.#track(subscriber, announceChanges(subscriber.live, handler.notify), handler.close);
    await passToSdk(handler.fetch, message, subscriber.request, subscriber.response);
  }

  /** Older clients listen on a GET stream. Returns whether this request got one; a client can do without. */
  acceptLegacyStream(subscriber: Subscriber): boolean {
    const { request, response, live } = subscriber;
    const version = request.headers["mcp-protocol-version"];
    const isLegacy = typeof version === "string" && version < MODERN_VERSION;
    if (request.method !== "GET" || !isLegacy || !this.#hasRoom()) return false;

    const unbuffered = { "cache-control": "no-store, no-transform", "x-accel-buffering": "no" };
    response.writeHead(200, { "content-type": "text/event-stream", ...unbuffered });
    const write = (text: string) => response.writableEnded || response.write(`${text}\n\n`);
    const notify = (method: string) => write(`event: message\ndata: ${JSON.stringify({ jsonrpc: "2.0", method })}`);
    const heartbeat = setInterval(write, HEARTBEAT_MS, ": keepalive").unref();
    const unsubscribe = announceChanges(live, {
      resourcesChanged: () => notify("notifications/resources/list_changed"),
      promptsChanged: () => notify("notifications/prompts/list_changed"),
      toolsChanged: () => notify("notifications/tools/list_changed"),
      // Without a session, an older client cannot subscribe to single files.
      resourceUpdated: () => {},
    });
    response.once("close", () => clearInterval(heartbeat));
    this.#track(subscriber, unsubscribe, () => response.end());
    write(": keepalive");
    return true;
  }

  /** Ends every stream properly, so that its client subscribes again on another replica. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([...this.#open].map((end) => end()));
  }

  #hasRoom(): boolean {
    return !this.#isClosed && this.#open.size < MAX_SUBSCRIPTIONS;
  }

  #track({ response, expiresAt }: Subscriber, unsubscribe: () => void, end: () => unknown): void {
    const expiry = expiresAt && setTimeout(end, Math.min(expiresAt * 1000 - Date.now(), MAX_TIMER_MS)).unref();
    const forget = () => {
      clearTimeout(expiry);
      unsubscribe();
      this.#open.delete(end);
    };
    this.#open.add(end);
    if (response.closed) forget();
    else response.once("close", forget);
  }
}
