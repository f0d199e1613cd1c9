import type { IncomingMessage, ServerResponse } from "node:http";
import {
  createMcpHandler,
  isLegacyRequest,
  type McpRequestContext,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import type { Caller, ServerFactory } from "../server.ts";
import type { Identity, Log } from "./options.ts";
import type { Refusal } from "./replies.ts";
import { type FetchHandler, passToSdk } from "./sdk-adapter.ts";
import { MODERN_VERSION, Subscriptions } from "./subscriptions.ts";

const MAX_MESSAGE_LOGGED = 300;

/** Answers the messages sent to /mcp, once a request has been admitted and read. */
export class McpEndpoint {
  readonly subscriptions = new Subscriptions();
  readonly #factory: ServerFactory;
  readonly #onerror: (error: Error) => void;

  constructor(factory: ServerFactory, log: Log) {
    this.#factory = factory;
    this.#onerror = ({ message }) => log("warn", "protocol_error", { message: message.slice(0, MAX_MESSAGE_LOGGED) });
  }

  async answer(
    request: IncomingMessage,
    response: ServerResponse,
    message: unknown,
    caller: Caller & Identity,
  ): Promise<Refusal | undefined> {
    const factory = ({ era }: McpRequestContext) => this.#factory({ era, caller });
    const { "mcp-method": method, "mcp-protocol-version": version } = request.headers;
    if (method === "subscriptions/listen") {
      return this.subscriptions.listen({ ...caller, request, response }, message, factory, this.#onerror);
    }
    const handler: FetchHandler = async (webRequest, options) =>
      // Looking at the header first saves classifying a modern request twice.
      version !== MODERN_VERSION && (await isLegacyRequest(webRequest, message))
        ? this.#answerLegacy(webRequest, message, caller)
        : createMcpHandler(factory, { onerror: this.#onerror }).fetch(webRequest, options);
    await passToSdk(handler, message, request, response);
  }

  /** The tools without the list of skills, for callers who have shown no token. */
  tools(): unknown {
    return this.#factory.tools;
  }

  /** `createMcpHandler` always streams to older clients. Only the transport has an option for plain JSON. */
  async #answerLegacy(request: Request, parsedBody: unknown, caller: Caller): Promise<Response> {
    const server = await this.#factory({ era: "legacy", caller });
    const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
    await server.connect(transport);
    const reply = await transport.handleRequest(request, { parsedBody }).finally(() => server.close());
    // The transport leaves out the list when a batch has only one answer.
    return Array.isArray(parsedBody) && reply.status === 200 ? Response.json([await reply.json()].flat()) : reply;
  }
}
