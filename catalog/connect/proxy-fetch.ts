import { Readable } from "node:stream";
import { httpRequest } from "../sources/remote/http-request.ts";
import { proxyFor } from "../sources/remote/proxy.ts";

/** `fetch`, through the proxy that the environment names. Node's own ignores it, and agents do not. */
export async function fetchViaProxy(address: string | URL, init: RequestInit = {}): Promise<Response> {
  const url = new URL(address);
  if (!proxyFor(url)) return fetch(url, init);
  const reply = await httpRequest(url, {
    method: init.method,
    headers: { ...Object.fromEntries(new Headers(init.headers)), "accept-encoding": "identity" },
    body: init.body?.toString(),
    signal: init.signal ?? undefined,
  });
  const body = reply.statusCode === 204 ? null : (Readable.toWeb(reply) as ReadableStream);
  return new Response(body, { status: reply.statusCode, headers: reply.headers as Record<string, string> });
}
