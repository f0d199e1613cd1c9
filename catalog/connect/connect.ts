import { randomUUID } from "node:crypto";
import { UsageError, UserError } from "../base/errors.ts";
import { retry } from "../base/retry.ts";
import type { Target } from "../install/target.ts";
import { AgentSettings, type Change } from "./agent-settings.ts";
import { MCP_AGENT_NAMES, type McpAgent, mcpAgents } from "./agents.ts";
import { FileBusyError } from "./files/settings-file.ts";
import { agentsInUse, agentsSharingWith } from "./locations.ts";
import { hookObstacle, type Server } from "./settings.ts";

/** What happened for one agent. One that fails does not stop the others. */
export interface AgentOutcome {
  agent: McpAgent;
  changes: Change[];
  nextSteps: string[];
  error?: unknown;
}

export interface ConnectOptions {
  target: Target;
  agents: readonly McpAgent[];
  /** `--hook` or `--no-hook`. */
  hook?: boolean;
  install?: boolean;
  dryRun?: boolean;
}

/** The agents to work on, and a note for each one that is in use but cannot be connected this way. */
export function chooseAgents(target: Target, named: readonly McpAgent[] | undefined, url?: string, remove?: boolean) {
  const obstacleOf = ({ title, servers, urlAdvice }: McpAgent) => {
    if (url && !remove && urlAdvice) return `${title} takes no URL in its settings file. ${urlAdvice}`;
    return target.global || servers.project ? undefined : `${title} has no settings for a project. Pass --global.`;
  };
  // Agents that share a file lose its entry with the first of them, so they lose their hooks too.
  const withSharers = (agent: McpAgent) => {
    const sharers = remove && !obstacleOf(agent) ? agentsSharingWith(agent, target) : [];
    return sharers[0] === agent ? sharers : agent;
  };
  const wanted = named?.flatMap(withSharers);
  const candidates = [...new Set(wanted ?? (remove ? mcpAgents : agentsInUse(target)))];
  const agents = candidates.filter((agent) => !obstacleOf(agent));
  const skipped = candidates.flatMap((agent) => obstacleOf(agent) ?? []);
  if (skipped.length > 0 && (named || agents.length === 0)) throw new UsageError(skipped.join(" "));
  if (agents.length === 0) throw new UserError("No agent was found.", `Name one with --agent: ${MCP_AGENT_NAMES}.`);
  return { agents, skipped: remove ? [] : skipped };
}

export function connectAgents(server: Server, options: ConnectOptions): Promise<AgentOutcome[]> {
  const { target, install, hook: wantsHook = !("url" in server) } = options;
  const secret = target.global ? randomUUID() : undefined;
  return editEach(options, (settings, agent) => {
    const obstacle = wantsHook && hookObstacle(agent, server, target.global);
    const withHook = wantsHook && !obstacle;
    const { always, inProject, withHook: review } = agent.nextSteps;
    const reminder = 'Add "Before you start a task, call search_skills." to its instructions';
    const steps = [
      !target.global && inProject,
      (withHook || install) && review,
      always,
      obstacle && `${reminder}. It gets no hook, since ${obstacle}.`,
      tokenStep(agent, server),
      install && server.program[0] === "npx" && "Put skillquay on your PATH and run this again: npx slows each start.",
    ];
    settings.nextSteps.push(...steps.filter((step) => typeof step === "string"));
    settings.connect(server, { withHook, install, secret });
  });
}

/** `only` is a catalog's id or a server's name. Without it, every catalog is disconnected. */
export function disconnectAgents(options: ConnectOptions, only?: string[]): Promise<AgentOutcome[]> {
  return editEach(options, (settings) => settings.disconnect(options.agents, only));
}

function tokenStep({ variables }: McpAgent, server: Server): string | false {
  if ("url" in server) return false;
  const inUse = server.tokenVariables?.filter((name) => name !== "SKILLQUAY_SOURCE" && process.env[name]).join(" and ");
  const byHand = `It passes no variables to a server, so add ${inUse} to the entry's "env" yourself.`;
  return Boolean(inUse) && (variables === "none" ? byHand : `Start it with ${inUse} set.`);
}

async function editEach(
  { target, agents, dryRun }: ConnectOptions,
  edit: (settings: AgentSettings, agent: McpAgent) => void,
): Promise<AgentOutcome[]> {
  function attempt(agent: McpAgent): AgentOutcome {
    const settings = new AgentSettings(agent, target);
    edit(settings, agent);
    settings.save(dryRun);
    return { agent, changes: settings.changes, nextSteps: settings.nextSteps };
  }
  // Long enough for the lock of an agent that was killed to go stale.
  const backoff = { retries: 11, minTimeout: 10, maxRetryTime: 12_000 };
  const whileBusy = { ...backoff, when: (error: Error) => error instanceof FileBusyError };
  const outcomes: AgentOutcome[] = [];
  for (const agent of agents) {
    const failed = (error: unknown) => ({ agent, changes: [], nextSteps: [], error });
    outcomes.push(await retry(() => attempt(agent), whileBusy).catch(failed));
  }
  return outcomes;
}
