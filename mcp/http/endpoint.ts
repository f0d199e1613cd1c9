import {
  createMcpHandler,
  isLegacyRequest,
  type McpRequestContext,
  type McpServer,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import type { Caller, ServerFactory } from "../server.ts";
import type { Log } from "./options.ts";
import type { Refusal } from "./replies.ts";
import { type FetchHandler, passToSdk } from "./sdk-adapter.ts";
import { MODERN_VERSION, type Subscriber, Subscriptions } from "./subscriptions.ts";

const MAX_MESSAGE_LOGGED = 300;

export type McpEndpoint = ReturnType<typeof mcpEndpoint>;

/** Answers the messages sent to /mcp, once a request has been admitted and read. */
export function mcpEndpoint(serverFor: ServerFactory, log: Log) {
  const subscriptions = new Subscriptions();
  const onerror = ({ message }: Error) =>
    log("warn", "protocol_error", { message: message.slice(0, MAX_MESSAGE_LOGGED) });

  async function answer(caller: Caller & Subscriber, message: unknown): Promise<Refusal | undefined> {
    const { request, response } = caller;
    const factory = ({ era }: McpRequestContext) => serverFor({ era, caller });
    const { "mcp-method": method, "mcp-protocol-version": version } = request.headers;
    if (method === "subscriptions/listen") return subscriptions.listen(caller, message, factory, onerror);

    const handler: FetchHandler = async (webRequest, options) =>
      // Looking at the header first saves classifying a modern request twice.
      version !== MODERN_VERSION && (await isLegacyRequest(webRequest, message))
        ? answerLegacy(await serverFor({ era: "legacy", caller }), webRequest, message)
        : createMcpHandler(factory, { onerror }).fetch(webRequest, options);
    await passToSdk(handler, message, request, response);
  }
  return { subscriptions, answer, tools: serverFor.tools };
}

/** `createMcpHandler` always streams to older clients. Only the transport has an option for plain JSON. */
async function answerLegacy(server: McpServer, request: Request, parsedBody: unknown): Promise<Response> {
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  const reply = await transport.handleRequest(request, { parsedBody }).finally(() => server.close());
  // The transport leaves out the list when a batch has only one answer.
  return Array.isArray(parsedBody) && reply.status === 200 ? Response.json([await reply.json()].flat()) : reply;
}
