import type { IncomingMessage, ServerResponse } from "node:http";

const HEARTBEAT_MS = 15_000;
const LIST_CHANGED = JSON.stringify({ jsonrpc: "2.0", method: "notifications/resources/list_changed" });
const FIRST_MODERN_VERSION = "2026-07-28";

/** Clients from before `subscriptions/listen` hear of changes on a GET stream. All hear the same, so none needs a session. */
export class LegacyStreams {
  readonly #open = new Set<ServerResponse>();
  #maxStreams: number;

  constructor(maxStreams: number) {
    this.#maxStreams = maxStreams;
  }

  /** Whether the request was for a stream, and has one now. A client that is refused carries on without. */
  accept({ method, headers }: IncomingMessage, response: ServerResponse): boolean {
    const version = headers["mcp-protocol-version"];
    const isLegacy = typeof version === "string" && version < FIRST_MODERN_VERSION;
    const wantsStream = method === "GET" && headers.accept?.includes("text/event-stream");
    if (!isLegacy || !wantsStream || this.#open.size >= this.#maxStreams) return false;

    const unbuffered = { "cache-control": "no-store, no-transform", "x-accel-buffering": "no" };
    response.writeHead(200, { "content-type": "text/event-stream", ...unbuffered });
    const beat = () => this.#open.has(response) && response.write(": keepalive\n\n");
    const heartbeat = setInterval(beat, HEARTBEAT_MS).unref();
    this.#open.add(response);
    response.once("close", () => {
      clearInterval(heartbeat);
      this.#open.delete(response);
    });
    beat();
    return true;
  }

  resourcesChanged(): void {
    for (const response of this.#open) response.write(`event: message\ndata: ${LIST_CHANGED}\n\n`);
  }

  /** Clients then connect again, to whichever replica answers. */
  close(): void {
    this.#maxStreams = 0;
    for (const response of this.#open) response.end();
    this.#open.clear();
  }
}
