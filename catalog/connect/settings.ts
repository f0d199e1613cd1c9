// What an agent's settings say about our server and our hook. Nothing here touches the disk.
import { powerShellLine, shellLine } from "../base/shell.ts";
import { hookCallsTool, type McpAgent } from "./agents.ts";
import { isOurName, OLD_NAME } from "./names.ts";

export interface Program {
  /** The words that start Skillquay. */
  program: string[];
  /** The same, for an agent that lacks the user's PATH. */
  fullPaths?: string[];
}

/** A server that the agent starts itself. */
interface LocalServer extends Program {
  /** What follows `serve`. */
  args: string[];
  /** A path that starts with a dot is from the project's top folder. */
  usageLog?: string;
  /** The environment variables that hold, or go with, the tokens of its sources. */
  tokenVariables?: string[];
}

/** A server that is already running. The program is for a hook that is a command. */
interface SharedServer extends Program {
  url: string;
  /** The environment variable that holds its token, if it takes one. */
  tokenVariable?: string;
  needsSignIn?: boolean;
  /** Its identity provider lets no agent register itself. */
  needsClientId?: boolean;
  clientId?: string;
}

export type Server = LocalServer | SharedServer;
export type Settings = Record<string, unknown>;

export const SEARCH_TOOL = "search_skills";
export const HOOK_TIMEOUT_SECONDS = 5;
/** An entry with a URL has nothing else by which `--remove` could tell it from another product's. */
const MARKER_HEADER = { "X-Configured-By": "skillquay" };

/** Codex starts a server with little more than HOME and PATH. These lead to the cache and to a remote source. */
export const FORWARDED_VARIABLES = [
  ...["SKILLQUAY_CACHE_DIR", "XDG_CACHE_HOME", "SKILLQUAY_SOURCE_TIMEOUT", "SSH_AUTH_SOCK", "NODE_EXTRA_CA_CERTS"],
  ...["HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY", "ALL_PROXY", "https_proxy", "http_proxy", "no_proxy", "all_proxy"],
  ...["GIT_SSH_COMMAND", "GIT_SSL_CAINFO", "SSL_CERT_FILE"],
];

/** The server's entry in the agent's list of servers. It names variables, and never holds their values. */
export function entryFor(agent: McpAgent, server: Server): Settings {
  const { any, stdio, http } = agent.options ?? {};
  if ("url" in server) return { ...http, url: server.url, ...headersFor(agent, server), ...any };
  const [command, ...args] = commandFor(agent, server);
  return { ...stdio, command, args, ...environmentFor(agent, server), ...any };
}

/** An agent that has a variable for the project's folder uses that in place of `--project`. */
export function commandFor({ needsFullPaths, projectVariable }: Partial<McpAgent>, server: LocalServer): string[] {
  const start = [...((needsFullPaths && server.fullPaths) || server.program), "serve"];
  const args = withUsageLog(server);
  if (!projectVariable || args[0] !== "--project") return [...start, ...args];
  const fromTop = (_: string, scope = "", dots = "") => scope + projectVariable + (dots === ".." ? "/.." : "");
  return [...start, ...args.slice(1).map((word) => word.replace(/^([\w-]+=)?(\.\.?)(?=$|[/#])/, fromTop))];
}

/** The server and a hook that is a command write to the same log. */
function withUsageLog({ args, usageLog }: LocalServer): string[] {
  if (usageLog === undefined) return args;
  const lacksProject = /^\.\.?\//.test(usageLog) && args[0] !== "--project";
  return [...(lacksProject ? ["--project"] : []), ...args, "--usage-log", usageLog];
}

function headersFor(agent: McpAgent, { tokenVariable }: SharedServer): Settings {
  if (agent.variables === "fields") {
    return { http_headers: MARKER_HEADER, ...(tokenVariable && { bearer_token_env_var: tokenVariable }) };
  }
  const authorization = tokenVariable && { Authorization: `Bearer ${referenceTo(tokenVariable, agent)}` };
  return { headers: { ...MARKER_HEADER, ...authorization } };
}

function environmentFor(agent: McpAgent, { tokenVariables = [] }: LocalServer): Settings {
  // git fails if it gets the count of its settings without each of them, so these are named only as they are set now.
  const forGit = Object.keys(process.env).filter((name) => name.startsWith("GIT_CONFIG_"));
  if (agent.variables === "fields") return { env_vars: [...tokenVariables, ...FORWARDED_VARIABLES, ...forGit.sort()] };
  if (agent.variables === "none" || agent.inheritsEnvironment || tokenVariables.length === 0) return {};
  return { env: Object.fromEntries(tokenVariables.map((name) => [name, referenceTo(name, agent)])) };
}

const referenceTo = (name: string, { variables }: McpAgent) => variables.replace("NAME", () => name);

/** The variable whose value an entry sends as its token. */
export function tokenVariableIn({ headers, bearer_token_env_var: field }: Settings): string | undefined {
  const header = String((headers as Settings | undefined)?.Authorization);
  return typeof field === "string" ? field : /^Bearer \$\{(?:env:)?(\w+)\}$/.exec(header)?.[1];
}

export const listIn = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** Also true of an entry that was copied from the site's Connect page. */
export function isOurEntry(name: string, entry: unknown): boolean {
  const { command, args, headers, http_headers } = (entry ?? {}) as Settings;
  const isOurProgram = [command, ...listIn(args)].some((word) => /(^|[/\\])skillquay(\.\w+)?$/.test(String(word)));
  return isOurName(name) && (isOurProgram || Object.values(headers ?? http_headers ?? {}).includes("skillquay"));
}

/**
 * Takes an entry's command apart. `args` are the words after `serve` that `connect` writes, and `added` are the options
 * that the user put there, such as `--tools feedback`. With `root`, the variable for the project's folder is filled in.
 */
export function commandIn(entry: Settings, root?: string): LocalServer & Record<"sources" | "added", string[]> {
  const filled = (word: unknown) => String(word).replace("${workspaceFolder}", (variable) => root ?? variable);
  const words = [entry.command ?? [], listIn(entry.args)].flat().map(filled);
  const program = words.splice(0, words.indexOf("serve") + 1).slice(0, -1);
  const [args, sources, added]: [string[], string[], string[]] = [[], [], []];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const takesValue = /^--(?!project$|quiet$)[^=]+$/.test(word);
    const isOurs = !/^--(?!(project|ref|history)(=|$))/.test(word);
    (isOurs ? args : added).push(word, ...words.splice(0, takesValue ? 1 : 0));
    if (!word.startsWith("--")) sources.push(word);
  }
  const at = added.findIndex((word) => /^--usage-log(=|$)/.test(word));
  const option = at < 0 ? [] : added.splice(at, added[at]?.includes("=") ? 1 : 2);
  const usageLog = option.at(-1)?.replace("--usage-log=", "").replace("${workspaceFolder}", ".");
  return { program, args, usageLog, sources, added };
}

export const urlIn = (entry: Settings | null) => [entry?.url, entry?.httpUrl].find((url) => typeof url === "string");

/** The reverse of `entryFor`. An entry with a URL has no program, so it gets the one that is given. */
export function serverIn(entry: Settings, { program }: Program): Server {
  const url = urlIn(entry);
  return url ? { program, url, tokenVariable: tokenVariableIn(entry) } : commandIn(entry);
}

/** Why the agent can have no hook for this server. */
export function hookObstacle(agent: McpAgent, server: Server, global: boolean): string | undefined {
  if (!agent.hook) return "it supports none";
  if (hookCallsTool(agent, global)) return undefined;
  const instead = hookCallsTool(agent, true) ? ". With --global, it gets one that needs no command" : "";
  if ("url" in server && server.needsSignIn) return `a hook's command cannot sign in${instead}`;
  return server.program[0] === "npx" ? `npx is too slow to run for each prompt${instead}` : undefined;
}

/** The hook that passes each prompt to the search of the server with this name. */
export function promptHookFor(agent: McpAgent, server: Server, name: string, global: boolean): Settings {
  if (hookCallsTool(agent, global)) {
    const input = { prompt: "${prompt}", session: "${session_id}", server: name };
    return { type: "mcp_tool", server: name, tool: SEARCH_TOOL, input, timeout: HOOK_TIMEOUT_SECONDS };
  }
  const { format } = agent.hook ?? {};
  const token = "url" in server && server.tokenVariable ? ["--send-token", server.tokenVariable] : [];
  // An agent fills in its variables in a server's entry, but not in a hook's command.
  const local = (own: LocalServer) => (own.usageLog?.includes("${") ? own.args : withUsageLog(own));
  const args = "url" in server ? ["--url", server.url, ...token] : local(server);
  return commandHookFor(agent, server, format ? [...args, "--format", format] : args, name);
}

/** The hook that brings the installed copies up to date when a session starts. */
export function startHookFor(agent: McpAgent, server: LocalServer, name: string, global: boolean): Settings {
  const args = [...server.args, "--install", agent.installsAs as string, ...(global ? ["--global"] : [])];
  return commandHookFor(agent, server, args, name);
}

function commandHookFor(agent: McpAgent, { program }: Program, args: string[], name: string): Settings {
  const { isNamed, inPowerShell } = agent.hook ?? {};
  const words = [...program, "hook", ...args, "--server", name];
  // On Windows the agents run hooks in PowerShell. A project's line usually suits every shell, and so every colleague.
  const needsPowerShell = process.platform === "win32" && powerShellLine(...words) !== shellLine(...words);
  return {
    ...(isNamed && { name }),
    type: "command",
    // An agent may drop the prompt when a hook exits with 2 or more, as a shell does for a command that is not installed.
    command: `${(needsPowerShell ? powerShellLine : shellLine)(...words)}; exit 0`,
    ...(needsPowerShell && inPowerShell),
    timeout: HOOK_TIMEOUT_SECONDS * (isNamed ? 1000 : 1),
  };
}

/** The name of the server that a hook is for, if the hook is ours. */
export function serverOfHook(hook: unknown): string | undefined {
  const { type, server, tool, name, command } = (hook ?? {}) as Settings;
  const inCommand = /skillquay(?:\.\w+)?['"]? hook .*--server ([\w-]+)/.exec(String(command))?.[1];
  const named = type === "mcp_tool" ? tool === SEARCH_TOOL && server : inCommand;
  if (typeof named === "string" && isOurName(named)) return named;
  return name === "skillquay" ? OLD_NAME : undefined;
}
