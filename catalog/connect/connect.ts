import { randomUUID } from "node:crypto";
import { UsageError, UserError } from "../base/errors.ts";
import { retry } from "../base/retry.ts";
import type { Target } from "../install/target.ts";
import { AgentSettings, type Change } from "./agent-settings.ts";
import { type McpAgent, mcpAgents } from "./agents.ts";
import { FileBusyError } from "./files/settings-file.ts";
import { agentsInUse, agentsSharingWith } from "./locations.ts";
import type { ConnectOptions, Plan } from "./plan.ts";

/** What happened for one agent. One that fails does not stop the others. */
export type AgentOutcome =
  | { agent: McpAgent; changes: Change[]; deletedFiles: string[]; nextSteps: string[] }
  | { agent: McpAgent; error: unknown };

interface Choice {
  target: Target;
  /** Those that the user named. */
  named?: readonly McpAgent[];
  url?: string;
  remove?: boolean;
}

/** The agents to work on, and a note for each one that is in use but cannot be connected this way. */
export function chooseAgents({ target, named, url, remove }: Choice): { agents: McpAgent[]; skipped: string[] } {
  const obstacleOf = ({ title, servers, urlAdvice }: McpAgent) => {
    if (url && urlAdvice) return `${title} takes no URL in its settings file. ${urlAdvice}`;
    return target.global || servers.project ? undefined : `${title} has no settings for a project. Pass --global.`;
  };
  // Agents that share a file lose its entry together, so they lose their hooks together too.
  const wanted = named?.flatMap((agent) => (remove && !obstacleOf(agent) ? agentsSharingWith(agent, target) : agent));
  const candidates = [...new Set(wanted ?? (remove ? mcpAgents : agentsInUse(target)))];
  const agents = candidates.filter((agent) => !obstacleOf(agent));
  const skipped = candidates.flatMap((agent) => obstacleOf(agent) ?? []);
  if (skipped.length > 0 && (named || agents.length === 0)) throw new UsageError(skipped.join(" "));
  if (agents.length === 0) {
    throw new UserError(
      "No agent was found.",
      `Name one with --agent: ${mcpAgents.map(({ name }) => name).join(", ")}.`,
    );
  }
  return { agents, skipped: remove ? [] : skipped };
}

export function connectAgents(plan: Plan, options: ConnectOptions): Promise<AgentOutcome[]> {
  const { global } = options.target;
  const secret = global ? randomUUID() : undefined;
  return editEach(options, (settings, agent) => {
    const { server } = plan.connectionFor(settings.owner);
    const { withHook, notes, server: hookServer } = plan.connectionFor(agent);
    settings.connect(server, { hookServer: withHook ? hookServer : undefined, secret });
    const { always, inProject, withHook: review } = agent.nextSteps;
    return [!global && inProject, withHook && review, always, ...notes].filter((step) => typeof step === "string");
  });
}

/** `only` is a catalog's id or a server's name. Without it, every catalog is disconnected. */
export function disconnectAgents(options: EditOptions, only?: string[]): Promise<AgentOutcome[]> {
  return editEach(options, (settings) => {
    settings.disconnect(only);
    return [];
  });
}

type EditOptions = Pick<ConnectOptions, "target" | "agents" | "dryRun">;

/** Long enough for the lock of an agent that was killed to go stale. */
const WHILE_BUSY = {
  when: (error: Error) => error instanceof FileBusyError,
  retries: 11,
  minTimeout: 10,
  maxRetryTime: 12_000,
};

async function editEach(
  { target, agents, dryRun }: EditOptions,
  edit: (settings: AgentSettings, agent: McpAgent) => string[],
): Promise<AgentOutcome[]> {
  function attempt(agent: McpAgent): AgentOutcome {
    const settings = new AgentSettings(agent, target);
    const nextSteps = [...edit(settings, agent), ...settings.notes];
    const outcome = { agent, changes: settings.changes, deletedFiles: settings.obsoleteFiles, nextSteps };
    if (!dryRun) settings.save();
    return outcome;
  }
  const outcomes: AgentOutcome[] = [];
  for (const agent of agents)
    outcomes.push(await retry(() => attempt(agent), WHILE_BUSY).catch((error) => ({ agent, error })));
  return outcomes;
}
