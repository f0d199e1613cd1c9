// The installed copies of `connect --install` and `connect --remove`.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../../catalog/base/errors.ts";
import { withFolderMutex } from "../../catalog/base/folder-mutex.ts";
import { counted, oneLine } from "../../catalog/base/text.ts";
import { AgentSettings } from "../../catalog/connect/agent-settings.ts";
import { type McpAgent, mcpAgents } from "../../catalog/connect/agents.ts";
import type { AgentOutcome, ConnectOptions } from "../../catalog/connect/connect.ts";
import { catalogIdOf } from "../../catalog/connect/names.ts";
import { newsFolderOf, whatItRuns } from "../../catalog/connect/news.ts";
import { keepCurrent, planUpdate, takeBack } from "../../catalog/install/connected/keep-current.ts";
import type { LockedSource } from "../../catalog/install/lock/locked-source.ts";
import type { Outcome, Success } from "../../catalog/install/outcome.ts";
import { agentNamed } from "../../catalog/model/agents.ts";
import type { SourceSpec } from "../../catalog/sources/source.ts";
import { report, sourceOpenerOf } from "./install-options.ts";
import { print, showProgress, warn } from "./terminal.ts";

const installNamesOf = (agents: readonly McpAgent[]) => [...new Set(agents.flatMap((agent) => agent.installsAs ?? []))];

/** For the agents that now have the session-start hook, since nothing would keep another's copies current. */
export async function installCopies(
  sources: SourceSpec[],
  connected: AgentOutcome[],
  { target, install, dryRun, history }: ConnectOptions & { history?: string },
): Promise<void> {
  const agents = installNamesOf(connected.flatMap(({ agent, error }) => (error ? [] : agent)));
  if (!install || agents.length === 0) return;
  // The settings name this folder from now on.
  const named = sources.map((spec) => ({ ...spec, isDefault: undefined }));
  const opener = sourceOpenerOf(target, named, { history });
  const outcomes = await (dryRun
    ? planUpdate(opener, named, agents, target)
    : keepCurrent(opener, agents, { target, addsFolders: true, onProgress: showProgress }));
  // Most copies are alike, so only what is out of the ordinary gets a line.
  const added = outcomes.filter((each): each is Success => each.status === "installed");
  const isOrdinary = (each: Outcome) =>
    each.status === "unchanged" ||
    (each.status === "installed" && (!each.reason || each.reason.endsWith("requires it")));
  const running = added.flatMap(({ id, gains }) => (whatItRuns(gains).length > 0 ? id : []));
  const titles = agents.map((name) => agentNamed(name)?.title).join(", ");
  if (added.length > 0)
    print(`${dryRun ? "Would install" : "Installed"} ${counted(added.length, "skill")} for ${titles}.`);
  if (running.length > 0) print(`  These have hooks, scripts or permissions: ${running.join(", ")}`);
  const others = outcomes.filter((each) => !isOrdinary(each));
  if (others.length > 0) report(others, { dryRun });
  const warnings = added.filter(isOrdinary).flatMap((each) => each.warnings);
  for (const warning of new Set(warnings)) warn(oneLine(warning));
}

/** Gives whether there were any. `only` has catalogs' ids and servers' names. */
export async function removeCopies({ target, agents, dryRun }: ConnectOptions, only?: string[]): Promise<boolean> {
  const connections = mcpAgents.flatMap((agent) =>
    (attempt(() => new AgentSettings(agent, target).connections) ?? []).map((each) => ({ ...each, agent })),
  );
  const ids = only && [...only, ...connections.flatMap(({ name, id }) => (only.includes(name) ? id : []))];
  function agentsFor({ source, subfolder }: LockedSource): string[] {
    const id = catalogIdOf({ location: source, path: subfolder }, target.root);
    // VS Code and Copilot CLI read the same copies.
    const staying = connections.filter((each) => each.id === id && each.installs && !agents.includes(each.agent));
    const isInUse = (name: string) => staying.some(({ agent }) => agent.installsAs === name);
    return !ids || ids.includes(id) ? installNamesOf(agents).filter((name) => !isInUse(name)) : [];
  }
  // An update that a session began must end first, or it would put the copies back.
  const news = newsFolderOf(target);
  for (const each of existsSync(news) && !dryRun ? readdirSync(news, { withFileTypes: true }) : [])
    if (each.isDirectory()) await withFolderMutex(join(news, each.name), async () => {});
  const outcomes = await takeBack(agentsFor, { target, dryRun });
  const shown = outcomes.flatMap((outcome) => {
    if (outcome.status === "failed") return outcome;
    return outcome.folders.length > 0 ? { ...outcome, warnings: [] } : [];
  });
  if (shown.length > 0) report(shown, { dryRun });
  return outcomes.length > 0;
}
