import type { IncomingMessage, ServerResponse } from "node:http";
import { attempt } from "../../catalog/base/errors.ts";
import { formatBytes, limits } from "../../schema/limits.ts";
import type { Refusal } from "./replies.ts";

const TOO_LARGE: Refusal = {
  status: 413,
  message: `The request body is past the limit of ${formatBytes(limits.httpBodyBytes)}.`,
  headers: { connection: "close" },
};
const NOT_JSON: Refusal = { status: 400, code: -32700, message: "Parse error: the request body is not valid JSON." };
const UTF_8 = new TextDecoder();

export type Body = { json: unknown } | Refusal;

/** Undefined when the client leaves, or is cut off for being slow, before its body is whole. */
export async function readJson(request: IncomingMessage, response: ServerResponse): Promise<Body | undefined> {
  // An app that we are mounted in may have a body parser of its own.
  if (request.readableEnded && "body" in request) {
    const { body } = request;
    return typeof body === "string" || Buffer.isBuffer(body) ? parse(Buffer.from(body)) : { json: body };
  }
  // The client may have left while its token was being checked.
  if (request.closed) return undefined;
  if (Number(request.headers["content-length"]) > limits.httpBodyBytes) return TOO_LARGE;
  if (request.headers.expect) response.writeContinue();

  const chunks: Buffer[] = [];
  let size = 0;
  return new Promise((resolve) => {
    const finish = () => resolve(parse(Buffer.concat(chunks)));
    const collect = (chunk: Buffer) => {
      size += chunk.length;
      if (size <= limits.httpBodyBytes) return void chunks.push(chunk);
      request.off("data", collect).off("end", finish);
      resolve(TOO_LARGE);
    };
    request.on("data", collect).on("end", finish);
    request.on("close", () => resolve(undefined));
  });
}

function parse(bytes: Buffer): Body {
  return attempt(() => ({ json: JSON.parse(UTF_8.decode(bytes)) })) ?? NOT_JSON;
}
