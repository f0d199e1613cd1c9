// What an agent's settings say about our server and our hook. Nothing here touches the disk.
import { shellLine } from "../base/shell.ts";
import type { McpAgent } from "./agents.ts";

/** A server that the agent starts itself. */
export interface LocalServer {
  /** The words that start Skillquay. */
  program: string[];
  /** What follows `serve`. */
  args: string[];
  /** The environment variables that hold, or go with, the tokens of its sources. */
  tokenVariables?: string[];
}

/** A server that is already running. */
export interface SharedServer {
  url: string;
  /** It takes the token in `SKILLS_TOKEN`. */
  needsToken?: boolean;
  /** The words that start Skillquay, for a hook that is a command. */
  program?: string[];
}

export type Server = LocalServer | SharedServer;
export type Settings = Record<string, unknown>;

export const SERVER_NAME = "skills";
export const SEARCH_TOOL = "search_skills";
export const TOKEN_VARIABLE = "SKILLS_TOKEN";
export const HOOK_TIMEOUT_SECONDS = 5;
/** An entry with a URL has nothing else by which `--remove` could tell it from another product's. */
export const MARKER_HEADER = { "X-Configured-By": "skillquay" };
const HOOK_NAME = "skillquay";

/** Codex starts a server with little more than HOME and PATH. These lead to the cache and to a remote source. */
const FORWARDED_VARIABLES = [
  ...["SKILLQUAY_CACHE_DIR", "XDG_CACHE_HOME", "SKILLQUAY_SOURCE_TIMEOUT", "SSH_AUTH_SOCK", "NODE_EXTRA_CA_CERTS"],
  ...["HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY", "ALL_PROXY", "https_proxy", "http_proxy", "no_proxy", "all_proxy"],
  ...["GIT_SSH_COMMAND", "GIT_SSL_CAINFO", "SSL_CERT_FILE"],
];

/** git fails if it gets the count of its settings without each of them, so these are named only as they are set now. */
const gitConfigVariables = () =>
  Object.keys(process.env)
    .filter((name) => name.startsWith("GIT_CONFIG_"))
    .sort();

/** The server's entry in the agent's list of servers. It names variables, and never holds their values. */
export function entryFor(agent: McpAgent, server: Server): Settings {
  const { any, stdio, http } = agent.options ?? {};
  if ("url" in server) return { ...http, url: server.url, ...headersFor(agent, server), ...any };
  const [command, ...args] = [...server.program, "serve", ...server.args];
  return { ...stdio, command, args, ...environmentFor(agent, server), ...any };
}

function headersFor(agent: McpAgent, { needsToken }: SharedServer): Settings {
  if (agent.variables === "fields") {
    return { http_headers: MARKER_HEADER, ...(needsToken && { bearer_token_env_var: TOKEN_VARIABLE }) };
  }
  const authorization = needsToken && { Authorization: `Bearer ${referenceTo(TOKEN_VARIABLE, agent)}` };
  return { headers: { ...MARKER_HEADER, ...authorization } };
}

function environmentFor(agent: McpAgent, { tokenVariables = [] }: LocalServer): Settings {
  if (agent.variables === "fields")
    return { env_vars: [...tokenVariables, ...FORWARDED_VARIABLES, ...gitConfigVariables()] };
  if (agent.variables === "none" || agent.inheritsEnvironment || tokenVariables.length === 0) return {};
  return { env: Object.fromEntries(tokenVariables.map((name) => [name, referenceTo(name, agent)])) };
}

const referenceTo = (name: string, { variables }: McpAgent) => variables.replace("NAME", () => name);

/** The hook that passes each prompt to the search. */
export function hookFor({ hook }: McpAgent, server: Server): Settings {
  if (hook?.type === "mcp_tool") {
    const input = { prompt: "${prompt}" };
    return { type: "mcp_tool", server: SERVER_NAME, tool: SEARCH_TOOL, input, timeout: HOOK_TIMEOUT_SECONDS };
  }
  const args = "url" in server ? ["--url", server.url, ...(server.needsToken ? ["--send-token"] : [])] : server.args;
  // Gemini CLI drops the prompt when a hook exits with 2 or more, as a shell does for a command that is not installed.
  const command = `${shellLine(...(server.program ?? ["skillquay"]), "hook", ...args)}; exit 0`;
  return { name: HOOK_NAME, type: "command", command, timeout: HOOK_TIMEOUT_SECONDS * 1000 };
}

export function isOurHook(hook: unknown): boolean {
  const { type, server, tool, name } = (hook ?? {}) as Settings;
  return type === "mcp_tool" ? server === SERVER_NAME && tool === SEARCH_TOOL : name === HOOK_NAME;
}
