import { type CacheHint, type McpRequestContext, McpServer, type ServerContext } from "@modelcontextprotocol/server";
import { describeError } from "../catalog/base/errors.ts";
import { VERSION } from "../catalog/base/version.ts";
import type { LiveView } from "../catalog/live/index.ts";
import { Sessions } from "../catalog/search/prompt/sessions.ts";
import { recorderFor, withSubject } from "../catalog/usage/log.ts";
import { announceOnConnection } from "./extension/changes.ts";
import { idsShownByExtension, SKILLS_EXTENSION, serveSkills } from "./extension/index.ts";
import { agentOf, type Host, hostOf, replyBytesFor } from "./hosts.ts";
import { installedFor } from "./installed.ts";
import { instructionsWithMap, LIST_INSTRUCTIONS } from "./instructions.ts";
import { skillList } from "./list/index.ts";
import { withList } from "./list/place.ts";
import { DEFAULT_LIST_TOKENS, type ServerOptions } from "./options.ts";
import { servePrompts } from "./prompts/index.ts";
import type { ArchiveLinker, Service } from "./tool.ts";
import { callTool, listingOf } from "./toolbox.ts";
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
  /** Tells apart callers who have not signed in. */
  origin?: unknown;
  linkToArchive?: ArchiveLinker;
}

export interface ServerFactory {
  (context: Pick<McpRequestContext, "era"> & { caller?: Caller }): Promise<McpServer>;
  /** The tools' definitions, with nothing of the catalog in them. */
  tools: object[];
}

/** For `serveStdio` or `createMcpHandler`. HTTP calls the factory for each request, so all else is made once, here. */
export async function serverFactory(defaultView: LiveView, options: ServerOptions): Promise<ServerFactory> {
  const tools = await toolsFor(options);
  const record = recorderFor(options.usageLog, options.onWarning);
  const listing = tools.map(listingOf);
  const sessions = new Sessions();
  const cacheHints = Object.fromEntries(CACHEABLE.map((method) => [method, CACHE_HINT]));
  const isPersistent = options.transport === "stdio";
  const { listTokens = DEFAULT_LIST_TOKENS } = options;

  /** A large catalog's subjects need the search index. Without it skills still load, and a search says what is wrong. */
  function withoutIndex(error: unknown): undefined {
    options.onWarning?.(`Search is unavailable: ${describeError(error)}`);
  }

  const factory: ServerFactory = async ({ era, caller }) => {
    const live = caller?.live ?? defaultView;
    const instructions = listTokens > 0 ? LIST_INSTRUCTIONS : await live.use(instructionsWithMap).catch(withoutIndex);
    const mcp = new McpServer(INFO, { instructions, cacheHints });
    const { server } = mcp;
    const started = isPersistent ? new Set<string>() : undefined;
    function serviceFor(request: ServerContext): Service {
      const host = hostOf(server, request);
      return {
        options,
        record: withSubject(record, caller?.subject),
        sessionOf: (id) => sessions.get(caller?.subject ?? caller?.origin, id),
        started,
        linkToArchive: caller?.linkToArchive,
        agent: isPersistent ? agentOf(host) : undefined,
        replyBytes: replyBytesFor(host),
      };
    }
    // An older client over HTTP has no session to keep its subscriptions in.
    const resources = { listChanged: true, subscribe: isPersistent || era === "modern" };
    server.registerCapabilities({
      tools: { listChanged: true },
      prompts: { listChanged: true },
      completions: {},
      resources,
      extensions: { [SKILLS_EXTENSION]: { directoryRead: true } },
    });

    // A host need not declare that it reads the extension. On stdio, its first skills/list shows it.
    let hasListedSkills = false;
    function onList(): void {
      if (isPersistent && !hasListedSkills) server.sendToolListChanged().catch(() => {});
      hasListedSkills = true;
    }
    async function listFor(host: Host, service: Service): Promise<string> {
      if (listTokens === 0) return "";
      const readsExtension = hasListedSkills || host.capabilities?.extensions?.[SKILLS_EXTENSION];
      const shown = readsExtension ? await idsShownByExtension(live, service) : [];
      return live.use(async (catalog) => {
        const installed = await installedFor(service.agent, catalog, options.sources);
        return skillList(catalog, listTokens, new Set([...shown, ...installed.keys()]));
      });
    }

    server.setRequestHandler("tools/list", async (_, request) => {
      const host = hostOf(server, request);
      return { tools: withList(listing, await listFor(host, serviceFor(request)).catch(withoutIndex), host) };
    });
    server.setRequestHandler("tools/call", ({ params }, request) => callTool(tools, params, live, serviceFor(request)));
    servePrompts(server, live, serviceFor);
    serveSkills(server, live, { serviceFor, onList, hint: era === "modern" ? CACHE_HINT : undefined });
    if (isPersistent) announceOnConnection(server, live, era);
    return mcp;
  };
  factory.tools = listing;
  return factory;
}
