import { EventEmitter, once } from "node:events";
import { PassThrough } from "node:stream";
import type { JSONRPCMessage, McpServerFactory, RequestId } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import split from "split2";
import { attempt, UserError } from "../catalog/base/errors.ts";
import { formatBytes } from "../schema/limits.ts";
import { withoutFillers } from "./fillers.ts";

/** As in the SDK. */
const MAX_LINE_BYTES = 10 * 1024 * 1024;

/** Serves until stdin has ended and every request on it is answered. */
export async function serveOnStdio(factory: McpServerFactory, onerror: (error: Error) => void): Promise<void> {
  // The SDK drops unanswered requests when its input ends, so it reads a copy of stdin that never does.
  const input = new PassThrough();
  const transport = new CountingTransport(input);
  const server = serveStdio(factory, { transport, onerror });
  transport.startCounting();

  try {
    await Promise.race([transport.broken, copyStdin(input).then(() => transport.allAnswered())]);
  } finally {
    await server.close();
    process.stdin.destroy();
  }
}

async function copyStdin(input: PassThrough): Promise<void> {
  const lines = process.stdin.pipe(split(tidied, { maxLength: MAX_LINE_BYTES }));
  lines.pipe(input, { end: false });
  await once(lines, "end").catch(() => {
    throw new UserError(`A message is past the limit of ${formatBytes(MAX_LINE_BYTES)}.`, "Start the server again.");
  });
  await new Promise((resolve) => input.write("", () => setImmediate(resolve)));
}

/** The SDK decides what to do with a line that is no message. */
function tidied(line: string): string {
  return `${attempt(() => JSON.stringify(withoutFillers(JSON.parse(line)))) ?? line}\n`;
}

/** Knows which requests still await their answer. */
class CountingTransport extends StdioServerTransport {
  readonly #events = new EventEmitter();
  readonly #unanswered = new Set<unknown>();
  /** Rejects on closing, which the SDK does by itself on a line past its size limit. */
  readonly broken = once(this.#events, "closed").then(() => {
    throw new UserError("The connection broke before its input ended.", "Start the server again.");
  });

  /** To be called once the server has set its own handler. */
  startCounting(): void {
    const deliver = this.onmessage;
    this.onmessage = (message) => {
      if ("method" in message) this.#noteIncoming(message);
      deliver?.(message);
    };
  }

  async allAnswered(): Promise<void> {
    while (this.#unanswered.size > 0) await once(this.#events, "answered");
  }

  override async send(message: JSONRPCMessage): Promise<void> {
    await super.send(message);
    if (!("method" in message)) this.#markAnswered(message.id);
  }

  override async close(): Promise<void> {
    await super.close();
    this.#events.emit("closed");
  }

  #noteIncoming({ method, id, params }: { method: string; id?: RequestId; params?: Record<string, unknown> }): void {
    if (method === "notifications/cancelled") this.#markAnswered(params?.requestId);
    // A subscription is answered only when the server closes.
    else if (id !== undefined && method !== "subscriptions/listen") this.#unanswered.add(id);
  }

  #markAnswered(id: unknown): void {
    this.#unanswered.delete(id);
    this.#events.emit("answered");
  }
}
