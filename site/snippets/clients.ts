import { shellLine } from "../../catalog/base/shell.ts";
import { type McpAgent, mcpAgents } from "../../catalog/connect/agents.ts";
import { documentOf } from "../../catalog/connect/files/settings-file.ts";
import { entryFor, hookObstacle, type Server } from "../../catalog/connect/settings.ts";
import type { Snippets } from "./commands.ts";

export interface Client {
  anchor: string;
  title: string;
  /** What to do with the snippet. Text between backticks is code. */
  where: string;
  snippet: string;
  /** The server's entry, for someone who edits the agent's settings by hand. */
  byHand?: { file: string; snippet: string };
}

/** The command that connects every agent that it finds: to the manifest, or else to a server that is running. */
export function connectCommand(snippets: Snippets, serverUrl: string | undefined, ...more: string[]): string {
  const source = serverUrl ? ["--url", serverUrl, "--hook"] : [snippets.manifestUrl];
  return snippets.run("connect", ...source, "--global", ...more);
}

/** How each agent is connected to this catalog. */
export function clientsOf(snippets: Snippets, serverUrl?: string): Client[] {
  const docker = {
    anchor: "docker",
    title: "Docker",
    where:
      "Build the image from Skillquay's source and run it. Clients then use `http://localhost:3000/mcp`. To share " +
      "it with other machines, set `SKILLQUAY_AUTH_TOKEN` in place of `--public`.",
    snippet: dockerLines(snippets.packageUrl, snippets.manifestUrl),
  };
  const agents = mcpAgents.map((agent) => clientOf(agent, snippets, agent.urlAdvice ? undefined : serverUrl));
  return serverUrl ? agents : [...agents, docker];
}

function clientOf(agent: McpAgent, snippets: Snippets, url: string | undefined): Client {
  const { name, title, servers, nextSteps } = agent;
  const server = { program: snippets.program, ...(url ? { url } : { args: [snippets.manifestUrl] }) };
  const what = hookObstacle(agent, server, true) ? "the server" : "the server, and a hook that searches on each prompt";
  return {
    anchor: title.toLowerCase().replaceAll(" ", "-"),
    title,
    where: [`This adds ${what}.`, nextSteps.withHook, nextSteps.always].filter(Boolean).join(" "),
    snippet: connectCommand(snippets, url, "--agent", name),
    byHand: {
      file: servers.project ?? servers.user.replace(/.*\//, ""),
      snippet: settingsText(agent, server, snippets.serverName),
    },
  };
}

function settingsText(agent: McpAgent, server: Server, name: string): string {
  const document = documentOf(agent.servers.user);
  for (const [key, value] of Object.entries(agent.defaults ?? {})) document.set([key], value);
  document.set([agent.servers.key, name], entryFor(agent, server));
  return document.text.trimEnd();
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
