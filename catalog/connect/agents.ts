import { agentNamed } from "../model/agents.ts";

/** Where an agent keeps one of its settings files. */
export interface SettingsLocation {
  /** Below the project. Absent when the agent has settings for the user alone. */
  project?: string;
  /** Starts with `~/` for the home folder, or with `APP_DATA/` for the system's folder of application settings. */
  user: string;
  /** A variable that names another folder for the user's file, and the file's path below that folder. */
  movedBy?: [variable: string, path: string];
  /** The agent holds `FILE.lock` while it changes the user's file. */
  hasLock?: boolean;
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
  /** Only where its makers document that a hook can add text to a prompt. */
  hook?: SettingsLocation & {
    event: string;
    type: "mcp_tool" | "command";
    /** The agent trusts a hook by its position in the file. This is the event's name in its records of that. */
    trustKey?: string;
  };
  /** What is left for the user to do. */
  nextSteps: { always?: string; inProject?: string; withHook?: string };
}

/** The names and markers are those that `install` uses. */
function known(name: string, ...moreMarkers: string[]): Pick<McpAgent, "name" | "title" | "markers"> {
  const { title = name, markers = [] } = agentNamed(name) ?? {};
  return { name, title, markers: [...markers, ...moreMarkers] };
}

const TYPED = { stdio: { type: "stdio" }, http: { type: "http" } };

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
    hook: {
      project: ".claude/settings.json",
      user: "~/.claude/settings.json",
      movedBy: ["CLAUDE_CONFIG_DIR", "settings.json"],
      event: "UserPromptSubmit",
      type: "mcp_tool",
    },
    nextSteps: {
      inProject: "Start it in the top folder of the project, and approve the server when it asks.",
    },
  },
  {
    ...known("codex"),
    servers: {
      project: ".codex/config.toml",
      user: "~/.codex/config.toml",
      movedBy: ["CODEX_HOME", "config.toml"],
      key: "mcp_servers",
    },
    // With its bundled models, Codex otherwise hides the tools behind a tool search.
    options: { any: { omit_tools_from: ["code_mode", "deferred"] } },
    // Codex waits one second for a server. `required = true` waits longer too, but stops Codex if the server fails.
    defaults: { mcp_optional_startup_grace_ms: 7500 },
    variables: "fields",
    hook: {
      project: ".codex/hooks.json",
      user: "~/.codex/hooks.json",
      movedBy: ["CODEX_HOME", "hooks.json"],
      event: "UserPromptSubmit",
      type: "mcp_tool",
      trustKey: "user_prompt_submit",
    },
    nextSteps: {
      inProject: "Trust the project when it asks, or it ignores these files.",
      withHook: "Review the hook with /hooks. Codex does not run it until you have.",
    },
  },
  {
    ...known("cursor"),
    servers: { project: ".cursor/mcp.json", user: "~/.cursor/mcp.json", key: "mcpServers" },
    options: { stdio: TYPED.stdio },
    variables: "${env:NAME}",
    projectVariable: "${workspaceFolder}",
    nextSteps: { always: "Check that the server is switched on in its MCP settings." },
  },
  {
    ...known("copilot", ".vscode"),
    aliases: ["vscode", "vs-code"],
    title: "VS Code",
    servers: { project: ".vscode/mcp.json", user: "APP_DATA/Code/User/mcp.json", key: "servers" },
    options: TYPED,
    variables: "${env:NAME}",
    projectVariable: "${workspaceFolder}",
    nextSteps: { always: "Trust the server when it asks." },
  },
  {
    ...known("gemini"),
    aliases: ["gemini-cli"],
    servers: {
      project: ".gemini/settings.json",
      user: "~/.gemini/settings.json",
      movedBy: ["GEMINI_CLI_HOME", ".gemini/settings.json"],
      key: "mcpServers",
    },
    options: { http: TYPED.http },
    variables: "${NAME}",
    hook: {
      project: ".gemini/settings.json",
      user: "~/.gemini/settings.json",
      movedBy: ["GEMINI_CLI_HOME", ".gemini/settings.json"],
      event: "BeforeAgent",
      type: "command",
    },
    nextSteps: { always: "Trust the folder when it asks, or it starts no server there." },
  },
  {
    name: "claude-desktop",
    title: "Claude Desktop",
    markers: [],
    servers: { user: "APP_DATA/Claude/claude_desktop_config.json", key: "mcpServers" },
    variables: "none",
    needsFullPaths: true,
    urlAdvice: "Add the URL under Settings > Connectors.",
    nextSteps: { always: "Quit it and start it again." },
  },
];

export function mcpAgentNamed(name: string): McpAgent | undefined {
  return mcpAgents.find((agent) => agent.name === name || agent.aliases?.includes(name));
}
