import { UsageError, UserError } from "../base/errors.ts";
import type { Target } from "../install/target.ts";
import { AgentSettings, type Change } from "./agent-settings.ts";
import { type McpAgent, mcpAgents } from "./agents.ts";
import { agentsInUse, connectTarget } from "./locations.ts";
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
  const candidates = [...new Set(named ?? (remove ? mcpAgents : agentsInUse(target)))];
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

export function connectAgents(plan: Plan, options: ConnectOptions): AgentOutcome[] {
  const { global } = options.target;
  return editEach(options, (settings, agent) => {
    const { server, withHook, notes } = plan.connectionFor(agent);
    if ("url" in server && !withHook && !global) refuseIfUsersHookWouldCall(agent);
    settings.connect(server, { withHook });
    const { always, inProject, withHook: review } = agent.nextSteps;
    return [!global && inProject, withHook && review, always, ...notes].filter((step) => typeof step === "string");
  });
}

export function disconnectAgents(options: Pick<ConnectOptions, "target" | "agents" | "dryRun">): AgentOutcome[] {
  return editEach(options, (settings) => {
    settings.disconnect();
    return [];
  });
}

function editEach(
  { target, agents, dryRun }: Pick<ConnectOptions, "target" | "agents" | "dryRun">,
  edit: (settings: AgentSettings, agent: McpAgent) => string[],
): AgentOutcome[] {
  return agents.map((agent) => {
    try {
      const settings = new AgentSettings(agent, target);
      const nextSteps = edit(settings, agent);
      const outcome = { agent, changes: settings.changes, deletedFiles: settings.obsoleteFiles, nextSteps };
      if (!dryRun) settings.save();
      return outcome;
    } catch (error) {
      return { agent, error };
    }
  });
}

/** Such a hook calls the server by name, and a project's server takes the place of the user's. */
function refuseIfUsersHookWouldCall(agent: McpAgent): void {
  if (agent.hook?.type !== "mcp_tool" || !new AgentSettings(agent, connectTarget(true)).hasHook()) return;
  throw new UserError(
    `The hook in ${agent.hook.user} would send each of your prompts in this project to that URL.`,
    "Pass --hook to accept that, or first run connect --global again with --no-hook.",
  );
}
