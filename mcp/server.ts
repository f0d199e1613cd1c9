import { type CacheHint, type McpRequestContext, McpServer } from "@modelcontextprotocol/server";
import { describeError } from "../catalog/base/errors.ts";
import { VERSION } from "../catalog/base/version.ts";
import type { LiveView } from "../catalog/live/live-catalog.ts";
import type { Catalog } from "../catalog/model/catalog.ts";
import { recorderFor, withSubject } from "../catalog/usage/log.ts";
import { announceOnConnection } from "./extension/changes.ts";
import { SKILLS_CAPABILITY, serveSkills } from "./extension/index.ts";
import { hostOf } from "./hosts.ts";
import { serverInstructions } from "./instructions.ts";
import type { ServerOptions } from "./options.ts";
import { servePrompts } from "./prompts/index.ts";
import type { ArchiveLinker } from "./tool.ts";
import { Toolbox } from "./toolbox.ts";
import { toolsFor } from "./tools/index.ts";

const INFO = { name: "skillquay", version: VERSION };
/** Always private: git can open a source with credentials that we never see, so none is known to be public. */
const CACHE_HINT: CacheHint = { ttlMs: 60_000, cacheScope: "private" };
const CACHEABLE = [
  "server/discover",
  "tools/list",
  "prompts/list",
  "resources/list",
  "resources/templates/list",
  "resources/read",
];

/** Who an HTTP request is from. */
export interface Caller {
  /** The catalog as this caller may see it. */
  live: LiveView;
  /** Set when the caller has signed in. */
  subject?: string;
  linkToArchive?: ArchiveLinker;
}

export type ServerFactory = (context: Pick<McpRequestContext, "era"> & { caller?: Caller }) => Promise<McpServer>;

/** For `serveStdio` or `createMcpHandler`. HTTP calls the factory for each request, so all else is made once, here. */
export async function serverFactory(defaultView: LiveView, options: ServerOptions): Promise<ServerFactory> {
  const tools = await toolsFor(options);
  const record = recorderFor(options.usageLog, options.onWarning);
  const toolbox = new Toolbox(tools);
  const cacheHints = Object.fromEntries(CACHEABLE.map((method) => [method, CACHE_HINT]));
  const isPersistent = options.transport === "stdio";

  return async ({ era, caller }) => {
    const live = caller?.live ?? defaultView;
    const service = { options, record: withSubject(record, caller?.subject), linkToArchive: caller?.linkToArchive };
    const mcp = new McpServer(INFO, { instructions: await instructionsOf(live, options), cacheHints });
    const { server } = mcp;
    // An older client over HTTP has no session to keep its subscriptions in.
    const resources = { listChanged: true, subscribe: isPersistent || era === "modern" };
    server.registerCapabilities({
      tools: {},
      prompts: { listChanged: true },
      completions: {},
      resources,
      extensions: SKILLS_CAPABILITY,
    });
    server.setRequestHandler("tools/list", () => ({ tools: toolbox.listing }));
    server.setRequestHandler("tools/call", ({ params }, context) =>
      toolbox.call(params.name, params.arguments, { live, service, host: hostOf(server, context) }),
    );
    servePrompts(server, live, service);
    serveSkills(server, live, service, era === "modern" ? CACHE_HINT : undefined);
    if (isPersistent) announceOnConnection(server, live, era);
    return mcp;
  };
}

const instructions = new WeakMap<Catalog, string>();

/** They need the search index. Without it skills can still be loaded, and a search says what is wrong. */
async function instructionsOf(live: LiveView, { onWarning }: ServerOptions): Promise<string | undefined> {
  // Over HTTP this is asked for every request.
  if (instructions.has(live.current)) return instructions.get(live.current);
  try {
    return await live.use(async (catalog) => {
      instructions.set(catalog, await serverInstructions(catalog));
      return instructions.get(catalog);
    });
  } catch (error) {
    onWarning?.(`Search is unavailable: ${describeError(error)}`);
    return undefined;
  }
}
