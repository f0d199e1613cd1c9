// What the Connect page gives a visitor to copy.
import { powerShellLine, shellLine } from "../../catalog/base/shell.ts";
import { TARBALL_FILE } from "../../catalog/base/version.ts";
import { type McpAgent, mcpAgents } from "../../catalog/connect/agents.ts";
import { documentOf } from "../../catalog/connect/files/settings-file.ts";
import { entryFor, type Server } from "../../catalog/connect/settings.ts";
import type { Snippets } from "./commands.ts";

/** From npm 12 on, a URL must be allowed. Its tarball changes with each upgrade, so npm must not trust its cache. */
const FROM_URL = ["--allow-remote=all", "--prefer-online"];

/** The words after `skillquay` that connect every agent: to a server that is running, or else to a source. */
export function connectWords(source: string, serverUrl?: string): string[] {
  return serverUrl
    ? ["connect", "--url", serverUrl, "--hook", "--global"]
    : ["connect", source, "--global", "--install"];
}

/**
 * Installs a tarball and then runs it. npm's own folder often needs root, except on Windows. There the commands end
 * in `.cmd`, since PowerShell refuses scripts by default, and its version 5 has no `&&`.
 */
export function setUpLines(tarball: string, words: string[]) {
  const from = tarball === `./${TARBALL_FILE}` ? [tarball] : [...FROM_URL, tarball];
  return {
    posix: `npm install --global --prefix ~/.local ${shellLine(...from)} && ~/.local/bin/skillquay ${shellLine(...words)}`,
    powerShell: `${powerShellLine("npm.cmd", "install", "--global", ...from)}; if ($?) { ${powerShellLine("skillquay.cmd", ...words)} }`,
  };
}

/** Each agent's entry, for someone who edits its settings. One that lacks the user's PATH could not start it. */
export function settingsByHand(snippets: Snippets, serverUrl?: string) {
  const server = { program: ["skillquay"], ...(serverUrl ? { url: serverUrl } : { args: [snippets.manifestUrl] }) };
  return mcpAgents
    .filter(({ needsFullPaths }) => !needsFullPaths)
    .map((agent) => ({
      title: agent.title,
      file: agent.servers.project,
      text: settingsText(agent, server, snippets.serverName()),
    }));
}

function settingsText(agent: McpAgent, server: Server, name: string): string {
  const document = documentOf(agent.servers.user);
  for (const [key, value] of Object.entries(agent.defaults ?? {})) document.set([key], value);
  document.set([agent.servers.key, name], entryFor(agent, server));
  return document.text.trimEnd();
}
