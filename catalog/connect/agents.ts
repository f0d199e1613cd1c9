import { agentNamed } from "../model/agents.ts";

/** Where an agent keeps one of its settings files. */
export interface SettingsLocation {
  /** Below the project. Absent when the agent has settings for the user alone. */
  project?: string;
  /** Starts with `~/` for the home folder, or with `APP_DATA/` for the system's folder of application settings. */
  user: string;
  /** A variable that names another folder for the user's file, and the file's path below that folder. */
  movedBy?: [variable: string, path: string];
  /** How its folder in `%LOCALAPPDATA%\Packages` starts, where Windows has it as a packaged (MSIX) app. */
  packagedAs?: string;
  /** The agent holds `FILE.lock` while it changes the user's file. */
  hasLock?: boolean;
}

/** Where an agent keeps its hooks, and what they look like. */
export interface HookSettings extends SettingsLocation {
  /** The event for a prompt. */
  event: string;
  /** The event for the start of a session, if that is not `SessionStart`. */
  startEvent?: string;
  /** Where a hook can call a tool over the agent's own connection. Any other hook is a command. */
  callsTools?: "always" | "for the user";
  /** An event's list holds hooks, and not groups of them. */
  isFlat?: boolean;
  /** What the file needs at its top level. */
  defaults?: Record<string, number>;
  /** What `hook --format` must be for the agent to read the answer. */
  format?: "copilot" | "cursor";
  /** A hook has a name, and its timeout is in milliseconds. */
  isNamed?: boolean;
  /** What a hook needs to be run by PowerShell, if the agent would take another shell on Windows. */
  inPowerShell?: { shell: string };
  /** The agent trusts a hook by its position in the file. This is the event's name in its records of that. */
  trustKey?: string;
  /** The file of servers can hold hooks too, and the agent warns when both files do. */
  mayBeWithServers?: boolean;
  /** The setting that switches all hooks off, and the value that does. */
  offSwitch?: [path: string[], value: boolean];
}

/** An agent that can use an MCP server. `connect`, the site's Connect page and docs/agents.md all follow this table. */
export interface McpAgent {
  /** What `--agent` takes. */
  name: string;
  aliases?: string[];
  title: string;
  /** Files and folders, in a project or the home folder, that show it to be in use. */
  markers: string[];
  /** The file that lists its servers, and the key that they are under. */
  servers: SettingsLocation & { key: string };
  /** What it needs in an entry besides the address of the server. */
  options?: { any?: object; stdio?: object; http?: object };
  /** What it needs at the top level of the same file. A value that the user has set is kept. */
  defaults?: Record<string, number>;
  /** How an entry refers to an environment variable. Codex has fields for that, and Claude Desktop has no way. */
  variables: "${NAME}" | "${env:NAME}" | "fields" | "none";
  /** A server that it starts gets the whole environment. */
  inheritsEnvironment?: boolean;
  /** What stands for the project's folder in an entry. */
  projectVariable?: string;
  /** It is not started from a shell, so it lacks the user's PATH. */
  needsFullPaths?: boolean;
  /** Its file lists only servers that it starts itself. This says where a URL goes instead. */
  urlAdvice?: string;
  /** Where an entry has the OAuth client id. */
  clientIdPath?: string[];
  hook?: HookSettings;
  /** What `install --agent` calls it, if it reads skills from the disk. */
  installsAs?: string;
  /** What is left for the user to do. */
  nextSteps: { always?: string; inProject?: string; withHook?: string };
}

/** The names and markers are those that `install` uses. */
function known(name: string, ...moreMarkers: string[]): Pick<McpAgent, "name" | "title" | "markers" | "installsAs"> {
  const { title = name, markers = [] } = agentNamed(name) ?? {};
  return { name, title, markers: [...markers, ...moreMarkers], installsAs: name };
}

/** A file that has the same path in a project and in the home folder. */
const at = (path: string, movedBy?: SettingsLocation["movedBy"]) => ({ project: path, user: `~/${path}`, movedBy });

const GEMINI_FILE = at(".gemini/settings.json", ["GEMINI_CLI_HOME", ".gemini/settings.json"]);

const TYPED = { stdio: { type: "stdio" }, http: { type: "http" } };

const OAUTH_CLIENT_ID = ["oauth", "clientId"];

/** VS Code and Copilot CLI both run the hooks in these folders. */
const COPILOT_HOOK: HookSettings = {
  project: ".github/hooks/skillquay.json",
  user: "~/.copilot/hooks/skillquay.json",
  event: "UserPromptSubmit",
  isFlat: true,
  defaults: { version: 1 },
  format: "copilot",
};

export const mcpAgents: readonly McpAgent[] = [
  {
    ...known("claude", ".claude.json"),
    aliases: ["claude-code"],
    servers: {
      project: ".mcp.json",
      user: "~/.claude.json",
      movedBy: ["CLAUDE_CONFIG_DIR", ".claude.json"],
      hasLock: true,
      key: "mcpServers",
    },
    // Without alwaysLoad, a turn can start before the server has connected.
    options: { ...TYPED, any: { alwaysLoad: true } },
    variables: "${NAME}",
    inheritsEnvironment: true,
    clientIdPath: OAUTH_CLIENT_ID,
    hook: {
      ...at(".claude/settings.json", ["CLAUDE_CONFIG_DIR", "settings.json"]),
      event: "UserPromptSubmit",
      // Copilot CLI reads the project's file too, and drops all of its hooks if one calls a tool.
      callsTools: "for the user",
      inPowerShell: { shell: "powershell" },
      offSwitch: [["disableAllHooks"], true],
    },
    nextSteps: { inProject: "Start it in the top folder of the project, and approve the server when it asks." },
  },
  {
    ...known("codex"),
    servers: { ...at(".codex/config.toml", ["CODEX_HOME", "config.toml"]), key: "mcp_servers" },
    // With its bundled models, Codex otherwise hides the tools behind a tool search.
    options: { any: { omit_tools_from: ["code_mode", "deferred"] } },
    // Codex waits one second for a server. `required = true` waits longer too, but stops Codex if the server fails.
    defaults: { mcp_optional_startup_grace_ms: 7500 },
    variables: "fields",
    clientIdPath: ["oauth", "client_id"],
    hook: {
      ...at(".codex/hooks.json", ["CODEX_HOME", "hooks.json"]),
      event: "UserPromptSubmit",
      callsTools: "always",
      trustKey: "user_prompt_submit",
      mayBeWithServers: true,
    },
    nextSteps: {
      inProject: "Trust the project when it asks, or it ignores these files.",
      withHook: "Review the hook with /hooks. Codex does not run it until you have.",
    },
  },
  {
    ...known("cursor"),
    servers: { ...at(".cursor/mcp.json"), key: "mcpServers" },
    options: { stdio: TYPED.stdio },
    variables: "${env:NAME}",
    projectVariable: "${workspaceFolder}",
    clientIdPath: ["auth", "CLIENT_ID"],
    hook: {
      ...at(".cursor/hooks.json"),
      event: "beforeSubmitPrompt",
      startEvent: "sessionStart",
      isFlat: true,
      defaults: { version: 1 },
      format: "cursor",
    },
    nextSteps: { always: "Check that the server is switched on in its MCP settings." },
  },
  {
    name: "vscode",
    aliases: ["vs-code", "copilot"],
    title: "VS Code",
    installsAs: "copilot",
    markers: [".vscode", ".github/copilot-instructions.md", ".github/skills"],
    servers: { project: ".vscode/mcp.json", user: "APP_DATA/Code/User/mcp.json", key: "servers" },
    options: TYPED,
    variables: "${env:NAME}",
    projectVariable: "${workspaceFolder}",
    clientIdPath: OAUTH_CLIENT_ID,
    hook: COPILOT_HOOK,
    nextSteps: { always: "Trust the server when it asks." },
  },
  {
    name: "copilot-cli",
    aliases: ["copilot"],
    title: "Copilot CLI",
    installsAs: "copilot",
    markers: [],
    servers: {
      project: ".mcp.json",
      user: "~/.copilot/mcp-config.json",
      movedBy: ["COPILOT_HOME", "mcp-config.json"],
      key: "mcpServers",
    },
    options: TYPED,
    variables: "${NAME}",
    inheritsEnvironment: true,
    clientIdPath: ["oauthClientId"],
    hook: { ...COPILOT_HOOK, movedBy: ["COPILOT_HOME", "hooks/skillquay.json"] },
    nextSteps: { inProject: "Trust the folder when it asks, or it ignores these files." },
  },
  {
    ...known("gemini"),
    aliases: ["gemini-cli"],
    servers: { ...GEMINI_FILE, key: "mcpServers" },
    options: { http: TYPED.http },
    variables: "${NAME}",
    clientIdPath: OAUTH_CLIENT_ID,
    hook: { ...GEMINI_FILE, event: "BeforeAgent", isNamed: true, offSwitch: [["hooksConfig", "enabled"], false] },
    nextSteps: { always: "Trust the folder when it asks, or it starts no server there." },
  },
  {
    name: "claude-desktop",
    title: "Claude Desktop",
    markers: [],
    servers: { user: "APP_DATA/Claude/claude_desktop_config.json", packagedAs: "Claude_", key: "mcpServers" },
    variables: "none",
    needsFullPaths: true,
    urlAdvice: "Add the URL under Settings > Connectors.",
    nextSteps: { always: "Quit it and start it again." },
  },
];

export const MCP_AGENT_NAMES = mcpAgents.map(({ name }) => name).join(", ");

/** The same files and forms, for the hook that runs when a session starts. */
export function atSessionStart(hook: HookSettings): HookSettings {
  return { ...hook, event: hook.startEvent ?? "SessionStart", trustKey: hook.trustKey && "session_start" };
}

/** `copilot` names two. */
export function mcpAgentsNamed(name: string): McpAgent[] {
  return mcpAgents.filter((agent) => agent.name === name || agent.aliases?.includes(name));
}

export const hookCallsTool = ({ hook }: McpAgent, global: boolean) =>
  hook?.callsTools === "always" || (global && hook?.callsTools === "for the user");
