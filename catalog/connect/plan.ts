import { isInside, realPath } from "../base/disk-paths.ts";
import { isUrl } from "../base/repository-url.ts";
import type { Target } from "../install/target.ts";
import type { Catalog } from "../model/catalog.ts";
import type { SourceSpec } from "../sources/source.ts";
import type { McpAgent } from "./agents.ts";
import { programFor, type RunningCopy, sourceArguments } from "./launch.ts";
import { tokenVariableFor } from "./names.ts";
import type { LocalServer, Server } from "./settings.ts";

export interface ConnectOptions {
  target: Target;
  agents: readonly McpAgent[];
  copy: RunningCopy;
  /** `--hook` or `--no-hook`. */
  hook?: boolean;
  dryRun?: boolean;
}

/** What to write for one agent, and what its user must know besides. */
export interface Connection {
  server: Server;
  withHook: boolean;
  notes: string[];
}

/** A server that has been tried, ready to be written into agents' settings. */
export interface Plan {
  isProven: boolean;
  connectionFor(agent: McpAgent): Connection;
  warnings: string[];
}

export interface OpenedSources {
  specs: readonly SourceSpec[];
  catalog: Catalog;
  /** The variables that the config of a folder names for its additional sources. */
  tokenVariables: string[];
  history?: string;
}

/** Each agent starts a server of its own. Unless this is a dry run, that is tried first. */
export async function planLocal(sources: OpenedSources, options: ConnectOptions): Promise<Plan> {
  const { target, agents, copy, hook = true, dryRun } = options;
  const { specs, history } = sources;
  // SKILLQUAY_SOURCE limits where the token may go, so the two travel together.
  const ownToken = /^https?:/.test(specs[0]?.location ?? "") ? ["SKILLQUAY_SOURCE_TOKEN", "SKILLQUAY_SOURCE"] : [];
  const tokenVariables = [...ownToken, ...sources.tokenVariables];
  const serverFor = (agent: Pick<McpAgent, "needsFullPaths" | "projectVariable">): LocalServer => ({
    program: programFor(agent, target, copy),
    args: [...sourceArguments(specs, target, agent.projectVariable), ...(history ? ["--history", history] : [])],
    tokenVariables,
  });

  const { proveLocalServer } = await import("./client.ts");
  const needs = new Set(agents.map(({ needsFullPaths }) => needsFullPaths));
  for (const needsFullPaths of dryRun ? [] : needs) await proveLocalServer(serverFor({ needsFullPaths }), target.root);

  const inUse = tokenVariables.filter((name) => name !== "SKILLQUAY_SOURCE" && process.env[name]).join(" and ");
  return {
    isProven: !dryRun,
    warnings: target.global ? [] : portabilityWarnings(serverFor({}), sources, target),
    connectionFor(agent) {
      const connection = withHookIfPossible(agent, serverFor(agent), hook);
      const byHand = `It passes no variables to a server, so add ${inUse} to the entry's "env" yourself.`;
      if (inUse) connection.notes.push(agent.variables === "none" ? byHand : `Start it with ${inUse} set.`);
      return connection;
    },
  };
}

/** All agents call one running server. Its answer tells whether they need a token. */
export async function planShared(url: string, { target, copy, hook = false }: ConnectOptions): Promise<Plan> {
  const { proveSharedServer } = await import("./client.ts");
  const { kind, isProven } = await proveSharedServer(url, hook);
  return {
    isProven,
    warnings: [],
    connectionFor(agent) {
      const tokenVariable = kind === "token" ? tokenVariableFor(url) : undefined;
      const server = { url, tokenVariable, program: programFor(agent, target, copy) };
      const connection = withHookIfPossible(agent, server, hook, kind === "sign-in");
      if (kind === "sign-in") connection.notes.push("Sign in to the server from its list of MCP servers.");
      return connection;
    },
  };
}

function withHookIfPossible(agent: McpAgent, server: Server, isWanted: boolean, needsSignIn = false): Connection {
  const obstacle =
    (!agent.hook && "its hooks cannot add to a prompt") ||
    (agent.hook?.type === "command" && needsSignIn && "its hooks cannot sign in") ||
    (agent.hook?.type === "command" && server.program?.[0] === "npx" && "npx is too slow to run for each prompt");
  if (!isWanted || !obstacle) return { server, withHook: isWanted, notes: [] };
  const advice = 'Add "Before you start a task, call search_skills." to its instructions';
  return { server, withHook: false, notes: [`${advice}. It gets no hook, since ${obstacle}.`] };
}

/** What in a project's entry a colleague's machine would lack. */
function portabilityWarnings({ program }: LocalServer, { specs, catalog }: OpenedSources, { root }: Target): string[] {
  const outside = specs.filter(({ location }) =>
    isUrl(location) ? location.startsWith("file:") : !isInside(realPath(location), root),
  );
  const remote = (specs[0] && outside.includes(specs[0]) && catalog.manifest.sources[0]?.repository) || "its git URL";
  const warnings = outside.map(
    ({ location }, index) =>
      `${location} is outside the project, so a colleague may not have it. ` +
      `Undo this with --remove, then connect ${index === 0 ? remote : "its git URL"} or pass --global.`,
  );
  if (program[0] !== process.execPath) return warnings;
  return [
    ...warnings,
    "skillquay is not on your PATH, so the entry has the full path of this copy, which a colleague does not have. " +
      "Put it on the PATH and run this again before you commit.",
  ];
}
