import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { originOfCopy } from "../../../catalog/authoring/package-url.ts";
import { describeError, UsageError, UserError } from "../../../catalog/base/errors.ts";
import { isUrl, withoutCredentials } from "../../../catalog/base/repository-url.ts";
import { counted, oneLine } from "../../../catalog/base/text.ts";
import type { Change } from "../../../catalog/connect/agent-settings.ts";
import { MCP_AGENT_NAMES, type McpAgent, mcpAgentsNamed } from "../../../catalog/connect/agents.ts";
import {
  type AgentOutcome,
  type ConnectOptions,
  chooseAgents,
  connectAgents,
  disconnectAgents,
} from "../../../catalog/connect/connect.ts";
import { pathArgument, portabilityWarnings, programFor, sourceArguments } from "../../../catalog/connect/launch.ts";
import { connectTarget } from "../../../catalog/connect/locations.ts";
import { tokenVariableFor } from "../../../catalog/connect/names.ts";
import { commandFor, type Program, type Server } from "../../../catalog/connect/settings.ts";
import { recordTokenOrigin, refuseSharedToken, releaseToken } from "../../../catalog/connect/source-token.ts";
import { catalogIdOf } from "../../../catalog/install/connected/catalog-id.ts";
import type { Target } from "../../../catalog/install/target.ts";
import { namedSources } from "../../../catalog/sources/named-sources.ts";
import { openCatalog } from "../../../catalog/sources/open-catalog.ts";
import { parseSpec, resolvePage } from "../../../catalog/sources/parse-spec.ts";
import type { SourceSpec } from "../../../catalog/sources/source.ts";
import { installCopies, removeCopies } from "../connect-install.ts";
import { historyOption, refOption, sourcesArgument } from "../options.ts";
import { openOptionsOf, type SourceFlags, warnOfUnavailable } from "../sources.ts";
import { failRun, note, print, warn } from "../terminal.ts";

interface Flags extends SourceFlags {
  agent?: McpAgent[];
  global?: boolean;
  url?: string;
  hook?: boolean;
  install?: boolean;
  dryRun?: boolean;
  remove?: boolean;
  check?: boolean;
  clientId?: string;
  usageLog?: string;
}

export const command = new Command("connect")
  .description("set up your agents to find and load a catalog's skills")
  .addArgument(sourcesArgument())
  .option("--agent <name>", `${MCP_AGENT_NAMES}; repeat for several (default: those that are found)`, agentsNamed)
  .option("--install", "also install the skills, and keep them current at each session's start")
  .option("--global", "in your own settings, for every project")
  .option("--url <url>", "use a shared server's /mcp, in place of a source")
  .option("--client-id <id>", "the OAuth client id, where a --url lets no agent register itself", validClientId)
  .option("--hook", "search for skills on each prompt (default: yes, unless that would send prompts to a --url)")
  .option("--no-hook", "write no hook, and remove one that is there")
  .option("--usage-log <file>", "log searches, suggestions and loads there, for skillquay insights")
  .option("--dry-run", "show what would change, and change nothing")
  .option("--remove", "take out what connect wrote: for the catalog or server that you name, or else for all")
  .option("--check", "say what is connected, whether it starts, and how old its copy is")
  .addOption(refOption())
  .addOption(historyOption())
  .action(async (sources: string[], flags: Flags) => {
    const { agent: named, remove, hook, install, dryRun } = flags;
    if (flags.url !== undefined && sources.length > 0) throw new UsageError("Name a source or a --url, not both.");
    const url = flags.url === undefined ? undefined : serverUrl(flags.url);
    if (flags.clientId && !url)
      throw new UsageError("--client-id is for a server with sign-in.", "Name it with --url.");
    const target = connectTarget(flags.global);
    const only = flags.check || remove ? await namedCatalog(sources, url) : undefined;
    if (flags.check) return check(target, named, only);
    const { agents, skipped } = chooseAgents(target, named, url, remove);
    const options = { target, agents, hook, install, dryRun };
    if (remove) {
      // An agent whose settings cannot be edited keeps its copies, or its hook would install them again.
      const editable = agentsDone(await disconnectAgents({ ...options, dryRun: true }, only));
      const hadCopies = await removeCopies({ ...options, agents: editable }, only);
      report(await disconnectAgents(options, only), flags, hadCopies);
      if (!dryRun) releaseToken();
      return;
    }

    const program = await programIn(target);
    const tried = await (url ? tryShared(url, program, flags) : tryLocal(sources, flags, program, options));
    const { server, specs, warnings = [] } = tried;
    const outcomes = await connectAgents(server, options);
    if (specs?.[0] && !dryRun) recordTokenOrigin(specs[0]);
    if (specs && install) await installCopies(specs, { ...options, agents: agentsDone(outcomes) }, flags.history);
    report(outcomes, flags);
    for (const text of skipped) note(`Skipped: ${text}`);
    for (const text of warnings) warn(oneLine(text));
  });

const CONFLICTS: Record<string, string[]> = {
  url: ["install", "usageLog", "ref", "history"],
  remove: ["usageLog"],
  check: ["install", "remove", "dryRun", "hook", "clientId", "usageLog", "ref", "history"],
};
for (const option of command.options) option.conflicts(CONFLICTS[option.attributeName()] ?? []);

const agentsDone = (outcomes: AgentOutcome[]) => outcomes.flatMap(({ agent, error }) => (error ? [] : agent));

/** Fails when nothing is connected, or something that is does not work. */
async function check(target: Target, named?: McpAgent[], only?: string[]): Promise<void> {
  const { checkAgents } = await import("../../../catalog/connect/check.ts");
  const agents = await checkAgents({ target, named, only, ...(await programIn(target)) });
  if (agents.size === 0) print("No agent was found.");
  for (const [{ title }, results] of agents) {
    print([title, ...(results.length > 0 ? results.flatMap(({ lines }) => lines) : ["Not connected"])].join("\n  "));
  }
  const all = [...agents.values()].flat();
  if (all.length === 0 || all.some(({ works }) => !works)) process.exitCode = 1;
}

function agentsNamed(value: string, earlier: McpAgent[] = []): McpAgent[] {
  const agents = value.split(",").map((name) => mcpAgentsNamed(name.trim().toLowerCase()));
  if (agents.some((named) => named.length === 0)) throw new InvalidArgumentError(`Expected one of ${MCP_AGENT_NAMES}.`);
  return [...earlier, ...agents.flat()];
}

function validClientId(value: string): string {
  if (!/^[!-~]+$/.test(value.trim())) throw new InvalidArgumentError("Expected an id with no spaces.");
  return value.trim();
}

async function programIn(target: Target): Promise<Program> {
  const script = realpathSync(process.argv[1] as string);
  return programFor(target, script, await originOfCopy(resolve(script, "../..")));
}

/** Not an option's parser, whose error would repeat a secret. */
function serverUrl(typed: string): string {
  const url = URL.parse(typed.trim());
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new UsageError("--url takes a full URL, such as https://skills.example.com/mcp.");
  }
  if (withoutCredentials(url.href) !== url.href) {
    const hint = `Leave it out, and put the token in ${tokenVariableFor(url.href)}.`;
    throw new UsageError("--url holds what may be a secret.", hint);
  }
  if (url.pathname.endsWith(".json")) throw new UsageError("A manifest is a source.", "Name it without --url.");
  if (url.pathname === "/") url.pathname = "/mcp";
  return url.href;
}

/** What was typed may be a source or a server's name. */
async function namedCatalog(locations: string[], url: string | undefined): Promise<string[] | undefined> {
  if (url) return [catalogIdOf({ location: url })];
  const [typed] = locations;
  return typed === undefined ? undefined : [typed, catalogIdOf(await resolvePage(parseSpec(typed), {}))];
}

type Tried = Promise<{ server: Server; specs?: SourceSpec[]; warnings?: string[] }>;

/** All agents call one running server. Its answer tells whether they need a token. */
async function tryShared(url: string, program: Program, { hook = false, clientId }: Flags): Tried {
  const { proveSharedServer } = await import("../../../catalog/connect/client.ts");
  const { kind, isProven, needsClientId } = await proveSharedServer(url, hook, tokenVariableFor(url));
  if (clientId && kind !== "sign-in") {
    const access = kind === "open" ? "lets anyone in" : "takes a token";
    throw new UserError(`${url} ${access}, so it needs no sign-in.`, "Leave out --client-id.");
  }
  print(isProven ? `${url} answers.` : `${url} is up. It needs a token or a sign-in, so no search was tried.`);
  const tokenVariable = kind === "token" ? tokenVariableFor(url) : undefined;
  return { server: { ...program, url, tokenVariable, needsSignIn: kind === "sign-in", needsClientId, clientId } };
}

/** Each agent starts a server of its own. Unless this is a dry run, that is tried first. */
async function tryLocal(locations: string[], flags: Flags, program: Program, options: ConnectOptions): Tried {
  const { target, agents } = options;
  const { specs, catalog, tokenVariables } = await openAsWritten(locations, flags, agents);
  const args = [...sourceArguments(specs, target), ...(flags.history ? ["--history", flags.history] : [])];
  // SKILLQUAY_SOURCE limits where the token may go, so the two travel together.
  if (/^https?:/.test(specs[0]?.location ?? "")) tokenVariables.unshift("SKILLQUAY_SOURCE_TOKEN", "SKILLQUAY_SOURCE");
  const server = { ...program, args, tokenVariables };
  const { proveLocalServer } = await import("../../../catalog/connect/client.ts");
  for (const needsFullPaths of new Set(flags.dryRun ? [] : agents.map((agent) => agent.needsFullPaths))) {
    await proveLocalServer(commandFor({ needsFullPaths }, server), target.root);
  }
  print(`${flags.dryRun ? "The catalog" : "The server starts, and"} has ${counted(catalog.skills.length, "skill")}.`);
  const { repository } = catalog.manifest.sources[0] ?? {};
  const warnings = target.global ? [] : portabilityWarnings(program, specs, target, repository);
  const log = flags.usageLog && { usageLog: pathArgument(flags.usageLog, target) };
  return { server: { ...server, ...log }, specs, warnings };
}

/** Opens the sources as the agent's server will, without any secret in their URLs, and so fills the cache. */
async function openAsWritten(locations: string[], flags: Flags, agents: readonly McpAgent[]) {
  const named = namedSources(locations, flags).map((spec) => {
    const location = isUrl(spec.location) ? withoutCredentials(spec.location) : spec.location;
    if (location !== spec.location)
      warn(`${location} is used without its credentials: settings are no place for them.`);
    return { ...spec, location };
  });
  refuseSharedToken(named[0] as SourceSpec, agents);
  const specs = await Promise.all(named.map((spec) => resolvePage(spec, {})));
  const tokenVariables: string[] = [];
  const checkSpec = (spec: SourceSpec) => {
    if (spec.tokenEnv) tokenVariables.push(spec.tokenEnv);
    return spec;
  };
  const catalog = await openCatalog(specs, { ...openOptionsOf(flags), checkSpec });
  await catalog.searchIndex();
  warnOfUnavailable(catalog);
  // The agent's settings will name the folder, and its server would then send them.
  if (named[0]?.isDefault && tokenVariables.length > 0) {
    const problem = `The config in this folder would have your agent send ${oneLine(tokenVariables.join(" and "))} to its sources.`;
    throw new UsageError(problem, "If you trust it, name the folder: skillquay connect .");
  }
  return { specs, catalog, tokenVariables };
}

function report(outcomes: AgentOutcome[], { dryRun, remove, global }: Flags, hadCopies = false): void {
  const shown = outcomes.filter(({ error, changes }) => error || changes.length > 0);
  if (remove && shown.length === 0 && !hadCopies)
    print(`Nothing to remove.${global ? "" : " For your own settings, pass --global."}`);
  for (const { agent, changes, nextSteps, error } of shown) {
    const done = changes.map((change) => describeChange(change, dryRun));
    if (error) failRun(oneLine(`${agent.title}: ${describeError(error)}`));
    else print([agent.title, ...done, ...nextSteps.map((step) => `Next: ${step}`)].map(oneLine).join("\n  "));
  }
}

const WORDING = {
  added: ["Added", "Would add", "to"],
  updated: ["Updated", "Would update", "in"],
  unchanged: ["Kept", "Would keep", "in"],
  renamed: ["Renamed", "Would rename", "in"],
  removed: ["Removed", "Would remove", "from"],
  deleted: ["Deleted", "Would delete"],
};

function describeChange({ status, setting, file }: Change, dryRun?: boolean): string {
  const [done, planned, preposition] = WORDING[status];
  return `${dryRun ? planned : done} ${preposition ? `${setting} ${preposition} ${file}` : `${file}, now empty`}`;
}
