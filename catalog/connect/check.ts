// What `connect --check` finds out. It changes no settings.
import { resolve } from "node:path";
import { getDefaultEnvironment } from "@modelcontextprotocol/client/stdio";
import { describeError } from "../base/errors.ts";
import { isUrl } from "../base/repository-url.ts";
import { shellLine } from "../base/shell.ts";
import { cachedSources } from "../cache/last-good.ts";
import { planUpdate } from "../install/connected/keep-current.ts";
import { SourceOpener } from "../install/fetch/source-opener.ts";
import { describeOutcome, failure } from "../install/outcome.ts";
import type { Target } from "../install/target.ts";
import { namedSources } from "../sources/named-sources.ts";
import { parseSpec } from "../sources/parse-spec.ts";
import { AgentSettings, type Connection } from "./agent-settings.ts";
import { type McpAgent, mcpAgents } from "./agents.ts";
import { proveLocalServer, proveSharedServer } from "./client.ts";
import { agentsInUse, agentsSharingWith, connectTarget } from "./locations.ts";
import { catalogIdOf, tokenVariableFor } from "./names.ts";
import { commandIn, FORWARDED_VARIABLES, type Program, tokenVariableIn, urlIn } from "./settings.ts";

export interface CheckOptions extends Program {
  target: Target;
  /** The agents that the user named. */
  named?: readonly McpAgent[];
  /** The catalog that the user named, by its id or its server's name. */
  only?: string[];
}

export interface Checked extends Pick<Connection, "name" | "file" | "hasHook"> {
  /** The source or the server's URL. */
  address: string;
  /** When each remote source was last fetched, before this check. It is undefined for one that is not in the cache. */
  copies: { source: string; fetchedAt?: number }[];
  /** With `--install`. */
  installed?: Installed;
  works: boolean;
  /** What happened when the server was tried, as a sentence. */
  result: string;
}

/** The ids of an agent's connected copies, by what an update would do. */
export interface Installed {
  current: string[];
  due: string[];
  /** What keeps the others from being updated. */
  problems: string[];
}

export interface AgentCheck {
  agent: McpAgent;
  catalogs: Checked[];
  /** Why a settings file could not be read. */
  errors: string[];
}

type Trial = Pick<Checked, "works" | "result">;

/** Covers the user's own settings, and the project's unless the target is the user. */
export async function checkAgents(options: CheckOptions): Promise<AgentCheck[]> {
  const { target, named, only } = options;
  const cached = cachedSources();
  const trials = new Map<string, Promise<Trial>>();

  async function check(connection: Connection, scope: Target, agent: McpAgent): Promise<Checked> {
    const { name, file, hasHook, entry, installs } = connection;
    const [url, { sources }] = [urlIn(entry), commandIn(entry)];
    const copies = sources.flatMap((source) => {
      const spec = parseSpec(source);
      const copy = cached.find((each) => catalogIdOf(each) === catalogIdOf(spec) && each.ref === spec.ref);
      return isUrl(spec.location) ? { source, fetchedAt: copy?.askedAt } : [];
    });
    // A project's settings may be anyone's, so they get the user's tokens only if the user named the catalog.
    const isTrusted = scope.global || only !== undefined;
    const variable = scope.global ? tokenVariableIn(entry) : undefined;
    const start = url ? undefined : startOf(entry, agent, scope, isTrusted);
    const key = JSON.stringify([url, variable, start]);
    if (!trials.has(key)) trials.set(key, start ? tryLocal(start, scope, options) : tryShared(url as string, variable));
    return {
      name,
      file,
      hasHook,
      address: url ?? sources.join(" "),
      copies,
      installed: installs ? await checkInstalled(connection, scope, agent, isTrusted) : undefined,
      ...(await (trials.get(key) as Promise<Trial>)),
    };
  }

  const inUse = named ?? agentsInUse(target);
  const results: AgentCheck[] = [];
  for (const agent of new Set(named ?? mcpAgents)) {
    const result: AgentCheck = { agent, catalogs: [], errors: [] };
    for (const scope of target.global ? [target] : [target, connectTarget(true)]) {
      const isReadHere = inUse.includes(agent) || agentsSharingWith(agent, scope)[0] === agent;
      if (!isReadHere || !(scope.global || agent.servers.project)) continue;
      try {
        for (const connection of new AgentSettings(agent, scope).connections) {
          if (only && !only.includes(connection.id) && !only.includes(connection.name)) continue;
          result.catalogs.push(await check(connection, scope, agent));
        }
      } catch (error) {
        result.errors.push(describeError(error));
      }
    }
    if (inUse.includes(agent) || result.catalogs.length + result.errors.length > 0) results.push(result);
  }
  return results;
}

/** A dry run of the session-start hook. */
async function checkInstalled({ entry }: Connection, target: Target, agent: McpAgent, isTrusted: boolean) {
  const [name, { root }] = [agent.installsAs as string, target];
  const typed = commandIn(entry).sources.map((source) => source.replace("${workspaceFolder}", () => root));
  const specs = namedSources(typed).map((spec) => ({
    ...spec,
    location: isUrl(spec.location) ? spec.location : resolve(root, spec.location),
  }));
  // A source that is not named gets no token, and is opened as a lock's would be.
  const opener = new SourceOpener(target, isTrusted ? specs : []);
  const outcomes = await planUpdate(opener, specs, [name], target).catch((error: unknown) => [failure(name, error)]);
  const idsWith = (...statuses: string[]) => [
    ...new Set(outcomes.flatMap(({ id, status }) => (statuses.includes(status) ? id : []))),
  ];
  return {
    current: idsWith("unchanged", "kept"),
    due: idsWith("installed", "updated", "removed"),
    problems: outcomes.flatMap((outcome) => (outcome.status === "failed" ? describeOutcome(outcome) : [])),
  };
}

interface Start {
  program: string[];
  args: string[];
  env: NodeJS.ProcessEnv;
  isTrusted: boolean;
}

/** Only the user's own entry is started with the options and variables that were added to it. */
function startOf(entry: Connection["entry"], { projectVariable }: McpAgent, scope: Target, isTrusted: boolean): Start {
  const { program, args, added } = commandIn(entry);
  const filled = args.map((word) => (projectVariable ? word.replace(projectVariable, () => scope.root) : word));
  const harmless = Object.fromEntries(FORWARDED_VARIABLES.map((name) => [name, process.env[name]]));
  const env = isTrusted ? process.env : { ...getDefaultEnvironment(), ...harmless };
  if (!scope.global) return { program, args: filled, env, isTrusted };
  const expand = (value: unknown) =>
    String(value).replace(/\$\{(?:env:)?(\w+)\}/g, (_, name) => process.env[name] ?? "");
  const own = Object.entries(entry.env ?? {}).map(([name, value]) => [name, expand(value)]);
  return { program, args: [...filled, ...added], env: { ...env, ...Object.fromEntries(own) }, isTrusted };
}

async function tryLocal({ program, args, env, isTrusted }: Start, scope: Target, ours: Program): Promise<Trial> {
  const line = shellLine(...program);
  const isOurs = [["skillquay"], ours.program, ours.fullPaths ?? []].some((words) => shellLine(...words) === line);
  if (!scope.global && !isOurs) {
    return { works: false, result: `It was not started, since the project would run another program: ${line}` };
  }
  try {
    await proveLocalServer([...program, "serve", ...args], scope.root, env);
    return { works: true, result: "It starts." };
  } catch (error) {
    const hint = isTrusted ? "" : " A project's server gets your tokens only if you name its source after --check.";
    return { works: false, result: describeError(error) + hint };
  }
}

async function tryShared(url: string, variable: string | undefined): Promise<Trial> {
  try {
    const { kind, isProven } = await proveSharedServer(url, false, variable);
    if (isProven) return { works: true, result: "It answers." };
    if (kind === "sign-in") return { works: true, result: "It is up, and asks the agent to sign in." };
    return { works: false, result: `It is up, and needs a token in ${variable ?? tokenVariableFor(url)}.` };
  } catch (error) {
    return { works: false, result: describeError(error) };
  }
}
