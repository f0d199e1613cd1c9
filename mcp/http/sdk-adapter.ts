import type { IncomingMessage, ServerResponse } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { errorBody } from "./replies.ts";

const SDK_ACCEPT = "application/json, text/event-stream";

/** Answers one message that has already been read. */
export type FetchHandler = (request: Request, options: { parsedBody: unknown }) => Promise<Response>;

/** Replaces the global Request and Response with the adapter's faster ones. That is only for a process of our own. */
export function useFastWebClasses(): void {
  getRequestListener(() => new Response());
}

/** The SDK's own Node adapter is not used: its web streams add half of a search's time to each request. */
export function passToSdk(
  handler: FetchHandler,
  parsedBody: unknown,
  request: IncomingMessage,
  response: ServerResponse,
) {
  const answer = async (webRequest: Request) => {
    // Hosts and gateways send any Accept, and the SDK refuses all but this one. The message decides the reply's type.
    // Setting a header copies them all, long tokens too, so it is done only when needed.
    if (request.headers.accept !== SDK_ACCEPT) webRequest.headers.set("accept", SDK_ACCEPT);
    const sdkReply = await handler(webRequest, { parsedBody });
    const reply = sdkReply.ok || !sdkReply.body ? sdkReply : await withCurrentErrorBody(sdkReply, parsedBody);
    // The server decides whether the connection stays open, since it may be draining.
    reply.headers.delete("connection");
    reply.headers.set("cache-control", "no-store, no-transform");
    return reply;
  };
  // By default the adapter answers a failure with an empty 500, and nothing would be logged.
  return new Promise<void>((resolve, reject) => {
    const options = {
      hostname: "localhost",
      autoCleanupIncoming: false,
      overrideGlobalObjects: false,
      errorHandler: reject,
    };
    getRequestListener(answer, options)(request, response).then(resolve, reject);
  });
}

/** The SDK's transport errors still have a null id and legacy codes. */
async function withCurrentErrorBody(reply: Response, message: unknown): Promise<Response> {
  const { status, headers } = reply;
  const { error } = await reply.json();
  return Response.json(errorBody({ ...error, status }, message), { status, headers });
}
