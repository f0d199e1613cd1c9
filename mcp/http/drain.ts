import type { Server, ServerResponse } from "node:http";
import { Server as NetServer, type Socket } from "node:net";

/** How long an idle connection is left for a request that is already on its way. */
const IDLE_GRACE_MS = 250;

/** Stops a server without failing the requests that have reached it. */
export class Drain {
  isDraining = false;
  readonly #server: Server;
  readonly #open = new Set<ServerResponse>();
  readonly #sockets = new Set<Socket>();

  constructor(server: Server) {
    this.#server = server;
    server.on("connection", (socket) => {
      this.#sockets.add(socket);
      socket.once("close", () => this.#sockets.delete(socket));
    });
  }

  track(response: ServerResponse): void {
    if (this.isDraining) closeAfterReply(response);
    this.#open.add(response);
    response.once("close", () => this.#open.delete(response));
  }

  /** Stops accepting connections and waits for the open ones. Returns how many requests the timeout cut off. */
  async run(timeoutMs: number): Promise<number> {
    this.isDraining = true;
    this.#open.forEach(closeAfterReply);
    let cutOff = 0;
    const sweep = setInterval(() => this.#closeIdleConnections(), IDLE_GRACE_MS);
    const deadline = setTimeout(() => {
      cutOff = this.#open.size;
      this.#server.closeAllConnections();
    }, timeoutMs);
    // The HTTP server's own close() drops idle connections at once, even one that a proxy is about to reuse.
    await new Promise((resolve) => NetServer.prototype.close.call(this.#server, resolve));
    clearInterval(sweep);
    clearTimeout(deadline);
    this.#server.close();
    return cutOff;
  }

  #closeIdleConnections(): void {
    this.#server.closeIdleConnections();
    // Node does not count a connection as idle before its first request, and clients open spare ones.
    for (const socket of this.#sockets) if (socket.bytesRead === 0) socket.destroy();
  }
}

function closeAfterReply(response: ServerResponse): void {
  if (!response.headersSent) response.setHeader("connection", "close");
}
