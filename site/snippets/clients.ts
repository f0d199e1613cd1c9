import { type Snippets, shellLine } from "./commands.ts";

export interface Client {
  anchor: string;
  title: string;
  /** What to do with the snippet. Text between backticks is code. */
  where: string;
  snippet: string;
}

const SERVER = "skills";

/** How each MCP client is connected to this catalog. */
export function clientsOf(snippets: Snippets): Client[] {
  const words = [...snippets.program, "serve", snippets.manifestUrl];
  const [command, ...args] = words;
  const settings = (key: string, server: object) =>
    `{\n  "${key}": {\n    "${SERVER}": {\n${membersOf(server)}\n    }\n  }\n}`;
  const inTerminal = "Run this in a terminal.";
  return [
    {
      anchor: "claude-code",
      title: "Claude Code",
      where: inTerminal,
      snippet: shellLine("claude", "mcp", "add", "--scope", "user", SERVER, "--", ...words),
    },
    {
      anchor: "claude-desktop",
      title: "Claude Desktop",
      where: "Add this to `claude_desktop_config.json` (Settings, Developer, Edit Config), then restart the app.",
      snippet: settings("mcpServers", { command, args }),
    },
    {
      anchor: "cursor",
      title: "Cursor",
      where: "Add this to `.cursor/mcp.json` in a project, or to `~/.cursor/mcp.json` for every project.",
      snippet: settings("mcpServers", { command, args }),
    },
    {
      anchor: "codex",
      title: "Codex",
      where: inTerminal,
      snippet: shellLine("codex", "mcp", "add", SERVER, "--", ...words),
    },
    {
      anchor: "vs-code",
      title: "VS Code",
      where: "Add this to `.vscode/mcp.json`.",
      snippet: settings("servers", { type: "stdio", command, args }),
    },
    {
      anchor: "docker",
      title: "Docker",
      where:
        "Build the image from Skillquay's source and run it. Clients then use `http://localhost:3000/mcp`. To share " +
        "it with other machines, set `SKILLQUAY_AUTH_TOKEN` in place of `--public`.",
      snippet: dockerLines(snippets.packageUrl, snippets.manifestUrl),
    },
  ];
}

/** One to a line, where `JSON.stringify` would give each argument a line of its own. */
function membersOf(server: object): string {
  const inLine = (value: unknown): string =>
    Array.isArray(value) ? `[${value.map(inLine).join(", ")}]` : JSON.stringify(value);
  const members = Object.entries(server).map(([key, value]) => `      "${key}": ${inLine(value)}`);
  return members.join(",\n");
}

function dockerLines(from: string | undefined, manifestUrl: string): string {
  // Docker builds from a git URL that ends in .git. Otherwise the reader stands in a checkout.
  const gitUrl = from?.replace(/^git\+/, "");
  const context = gitUrl && /^(https|ssh):.*\.git(#.*)?$/.test(gitUrl) ? gitUrl : ".";
  return [
    `docker build --tag skillquay ${shellLine(context)}`,
    `docker run --rm --publish 127.0.0.1:3000:3000 skillquay ${shellLine(manifestUrl)} --http --public`,
  ].join("\n");
}
