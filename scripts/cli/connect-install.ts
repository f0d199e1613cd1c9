// The installed copies of `connect --install`, of its session-start hook and of `connect --remove`.
import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { groupBy } from "../../catalog/base/collections.ts";
import { shortHash } from "../../catalog/base/digest.ts";
import { attempt } from "../../catalog/base/errors.ts";
import { withFolderMutex } from "../../catalog/base/folder-mutex.ts";
import { counted, oneLine } from "../../catalog/base/text.ts";
import { connectionsOf } from "../../catalog/connect/agent-settings.ts";
import { type McpAgent, mcpAgents } from "../../catalog/connect/agents.ts";
import type { ConnectOptions } from "../../catalog/connect/connect.ts";
import { newsFolderOf, saveNews, whatItRuns } from "../../catalog/connect/news.ts";
import { firstSourceId, keepCurrent, planUpdate, takeBack } from "../../catalog/install/connected/keep-current.ts";
import { SourceOpener } from "../../catalog/install/fetch/source-opener.ts";
import type { LockedSource } from "../../catalog/install/lock/locked-source.ts";
import { failure, type Outcome, type Success } from "../../catalog/install/outcome.ts";
import type { Target } from "../../catalog/install/target.ts";
import { agentNamed } from "../../catalog/model/agents.ts";
import type { SourceSpec } from "../../catalog/sources/source.ts";
import { openerOf, report } from "./install-options.ts";
import { openOptionsOf } from "./sources.ts";
import { print, showProgress, warn } from "./terminal.ts";

const installNamesOf = (agents: readonly McpAgent[]) => [...new Set(agents.flatMap((agent) => agent.installsAs ?? []))];

export async function installCopies(sources: SourceSpec[], options: ConnectOptions, history?: string): Promise<void> {
  const { target, dryRun } = options;
  const agents = installNamesOf(options.agents);
  if (agents.length === 0) return;
  // The settings name this folder from now on.
  const named = sources.map((spec) => ({ ...spec, isDefault: undefined }));
  const opener = new SourceOpener(target, named, openOptionsOf({ history }));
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
  // A warning about an agent can come for each skill, and starts alike each time.
  const warnings = new Set(added.filter(isOrdinary).flatMap((each) => each.warnings));
  for (const [first, ...alike] of groupBy(warnings, (text) => text.split(" ", 4).join()).values()) {
    warn(oneLine(alike.length > 0 ? `${first} The same goes for ${alike.length} more.` : first));
  }
}

/** The work of a session's start. What it has to tell is saved as news. */
export async function updateCopies(from: string[], agent: string, target: Target, history?: string): Promise<void> {
  const news = newsFolderOf(target);
  // Sessions that start together take turns, so that each change is made and told once. No catalog waits for another.
  const turns = join(news, shortHash(from.join(" ")));
  mkdirSync(turns, { recursive: true });
  await withFolderMutex(turns, async () => {
    const outcomes = await openerOf(target, { from, history })
      .then(({ opener }) => keepCurrent(opener, [agent], { target }))
      .catch((error: unknown) => [failure("Nothing was updated", error)]);
    saveNews(news, from.join(" "), outcomes);
  });
}

/** Gives whether there were any. `only` has catalogs' ids and servers' names. */
export async function removeCopies({ target, agents, dryRun }: ConnectOptions, only?: string[]): Promise<boolean> {
  const connections = mcpAgents.flatMap((agent) => connectionsOf(agent, target).map((each) => ({ ...each, agent })));
  const ids = only && [...only, ...connections.flatMap(({ name, id }) => (only.includes(name) ? id : []))];
  function agentsFor(source: LockedSource): string[] {
    const id = firstSourceId(source, target);
    // VS Code and Copilot CLI read the same copies.
    const staying = connections.filter((each) => each.id === id && each.installs && !agents.includes(each.agent));
    const isInUse = (name: string) => staying.some(({ agent }) => agent.installsAs === name);
    return !ids || ids.includes(id) ? installNamesOf(agents).filter((name) => !isInUse(name)) : [];
  }
  // An update that a session began must end first, or it would put the copies back.
  const news = newsFolderOf(target);
  for (const each of (!dryRun && attempt(() => readdirSync(news, { withFileTypes: true }))) || [])
    if (each.isDirectory()) await withFolderMutex(join(news, each.name), async () => {});
  const outcomes = await takeBack(agentsFor, { target, dryRun });
  const shown = outcomes.flatMap((outcome) => {
    if (outcome.status === "failed") return outcome;
    return outcome.folders.length > 0 ? { ...outcome, warnings: [] } : [];
  });
  if (shown.length > 0) report(shown, { dryRun });
  return outcomes.length > 0;
}
