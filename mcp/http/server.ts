import { once } from "node:events";
import { createServer as createHttpServer, type Server } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { errorCode, UserError } from "../../catalog/base/errors.ts";
import type { LiveCatalog } from "../../catalog/live/index.ts";
import type { ServerOptions } from "../options.ts";
import { serverFactory } from "../server.ts";
import { Access } from "./access.ts";
import { Archives } from "./archives/archives.ts";
import type { SignIn } from "./auth/sign-in.ts";
import { Drain } from "./drain.ts";
import { mcpEndpoint } from "./endpoint.ts";
import { type Handler, requestHandler } from "./handler.ts";
import {
  type AccessOptions,
  checkExposure,
  DEFAULT_DRAIN_TIMEOUT_MS,
  DEFAULT_HOST,
  DEFAULT_PORT,
  DEFAULT_REQUEST_TIMEOUT_MS,
  type Log,
} from "./options.ts";
import type { Fallback } from "./routes.ts";
import { useFastWebClasses } from "./sdk-adapter.ts";

/** Longer than any common proxy keeps an idle connection (600 s at most), so that the proxy is the one to close it. */
const KEEP_ALIVE_MS = 620_000;
/** For a client that stops reading its answer. A subscription's heartbeat comes far more often. */
const STALLED_MS = 300_000;
/** An access token that lists hundreds of groups is past Node's default of 16 KiB. */
const MAX_HEADER_BYTES = 64 * 1024;

export interface HttpOptions extends AccessOptions {
  live: LiveCatalog;
  /** 0 takes any free port. */
  port?: number;
  mcp?: Omit<ServerOptions, "transport">;
  /** Answers every path that is not the server's own. */
  fallback?: Fallback;
  /** How long a client may take to send its request. */
  requestTimeoutMs?: number;
  drainTimeoutMs?: number;
  log?: Log;
}

export interface HttpServer {
  /** With no trailing slash. The endpoint is `${url}/mcp`. */
  url: string;
  /** Ends subscriptions, lets other requests finish, and stops. */
  close(): Promise<void>;
}

/** MCP over Streamable HTTP, as a handler. It keeps no state for a client, so any replica can answer any request. */
export async function createServer(
  options: HttpOptions,
  drain?: Drain,
): Promise<{ handle: Handler; close(): Promise<void> }> {
  const { live, fallback, log = () => {} } = options;
  const signIn = await startSignIn(options, log);
  const access = new Access(options, signIn);
  const endpoint = mcpEndpoint(await serverFactory(live, { ...options.mcp, transport: "http" }), log);
  const archives = new Archives(options);
  return {
    handle: requestHandler({ live, access, endpoint, archives, drain, fallback }, log),
    async close() {
      await endpoint.subscriptions.close();
      signIn?.provider.close();
    },
  };
}

/** The same on a port of its own. */
export async function startHttp(options: HttpOptions): Promise<HttpServer> {
  const { host = DEFAULT_HOST, port = DEFAULT_PORT, log = () => {} } = options;
  const { requestTimeoutMs = DEFAULT_REQUEST_TIMEOUT_MS, drainTimeoutMs = DEFAULT_DRAIN_TIMEOUT_MS } = options;
  checkExposure(options);
  useFastWebClasses();
  const server = createHttpServer({
    requestTimeout: requestTimeoutMs,
    headersTimeout: requestTimeoutMs,
    connectionsCheckingInterval: 1000,
    keepAliveTimeout: KEEP_ALIVE_MS,
    requireHostHeader: false,
    maxHeaderSize: MAX_HEADER_BYTES,
  }).setTimeout(STALLED_MS);
  const drain = new Drain(server);
  const { handle, close } = await createServer(options, drain);
  // A client that asks before sending its body is told to go on only once it is admitted.
  server.on("request", handle).on("checkContinue", handle);
  await listen(server, host, port);
  server.on("error", ({ message }) => log("error", "failure", { message }));

  return {
    url: `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async close() {
      const [cutOff] = await Promise.all([drain.run(drainTimeoutMs), close()]);
      log(cutOff > 0 ? "warn" : "info", "stopped", { cutOff });
    },
  };
}

/** A provider that is down does not stop the start: static tokens work meanwhile, and its keys are fetched later. */
async function startSignIn({ signIn: options, url }: HttpOptions, log: Log): Promise<SignIn | undefined> {
  if (!options || !url) return undefined;
  const { SignIn } = await import("./auth/sign-in.ts");
  const signIn = new SignIn(url, options, (message) => log("warn", "warning", { message }));
  await signIn.provider.refresh();
  return signIn;
}

async function listen(server: Server, host: string, port: number): Promise<void> {
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    const notOurs = `${host} is not an address of this machine; check --host.`;
    const problems = new Map([
      ["EADDRINUSE", `Port ${port} on ${host} is in use; stop what is using it, or choose another with --port.`],
      ["EACCES", `This user may not listen on port ${port}; choose one above 1023 with --port.`],
      ["EADDRNOTAVAIL", notOurs],
      ["ENOTFOUND", notOurs],
      ["EAI_AGAIN", notOurs],
    ]);
    const problem = problems.get(errorCode(error) ?? "");
    throw problem ? new UserError(problem, undefined, { cause: error }) : error;
  }
}
