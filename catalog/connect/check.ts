// What `connect --check` finds out. It changes no settings.
import { resolve } from "node:path";
import { getDefaultEnvironment } from "@modelcontextprotocol/client/stdio";
import { getOrAdd } from "../base/collections.ts";
import { describeError } from "../base/errors.ts";
import { isUrl } from "../base/repository-url.ts";
import { shellLine } from "../base/shell.ts";
import { counted, oneLine, someOf } from "../base/text.ts";
import { cachedSources } from "../cache/last-good.ts";
import { catalogIdOf } from "../install/connected/catalog-id.ts";
import { planUpdate } from "../install/connected/keep-current.ts";
import { SourceOpener } from "../install/fetch/source-opener.ts";
import { failure } from "../install/outcome.ts";
import type { Target } from "../install/target.ts";
import { namedSources } from "../sources/named-sources.ts";
import { parseSpec } from "../sources/parse-spec.ts";
import { AgentSettings, type Connection } from "./agent-settings.ts";
import { type McpAgent, mcpAgents } from "./agents.ts";
import { proveLocalServer, proveSharedServer } from "./client.ts";
import { agentsInUse, agentsSharingWith, connectTarget } from "./locations.ts";
import { OLD_NAME, tokenVariableFor } from "./names.ts";
import { inFewLines } from "./news.ts";
import { commandIn, FORWARDED_VARIABLES, type Program, tokenVariableIn, urlIn } from "./settings.ts";

interface CheckOptions extends Program {
  target: Target;
  /** The agents that the user named. */
  named?: readonly McpAgent[];
  /** The catalog that the user named, by its id or its server's name. */
  only?: string[];
}

interface Result {
  works: boolean;
  lines: string[];
}

/** A catalog in one agent's settings. A project's may be anyone's, so it is trusted with tokens only if it was named. */
type Subject = Connection & { agent: McpAgent; scope: Target; isTrusted: boolean };

const good = (...lines: string[]): Result => ({ works: true, lines });
const bad = (...lines: string[]): Result => ({ works: false, lines });

/** A result for each catalog of each agent. Covers the user's own settings, and the project's unless the target is the user. */
export async function checkAgents(options: CheckOptions): Promise<Map<McpAgent, Result[]>> {
  const { target, named, only } = options;
  // Read first, since trying a server refreshes its copy.
  const cached = cachedSources();
  const trials = new Map<string, Promise<Result>>();

  async function check(subject: Subject, whyHooksAreOff: string | undefined): Promise<Result> {
    const { name, file, hasHook, installs, entry } = subject;
    const [url, { sources }] = [urlIn(entry), commandIn(entry)];
    const results = [
      good(`In ${file}, ${hasHook ? "with a" : "with no"} hook.`),
      whyHooksAreOff && (hasHook || installs) ? bad(whyHooksAreOff) : good(),
      await (url ? tryShared(url, subject, trials) : tryLocal(subject, options, trials)),
      good(...sources.flatMap((source) => ageOfCopy(source, sources.length > 1, cached))),
      installs ? await checkInstalled(subject) : good(),
      name === OLD_NAME ? good("Next: Run connect again, to give it a name that no project can take.") : good(),
    ];
    const details = results.flatMap(({ lines }) => lines.map((line) => `  ${oneLine(line)}`));
    const heading = oneLine(`${name}: ${url ?? sources.join(" ")}`);
    return { works: results.every(({ works }) => works), lines: [heading, ...details] };
  }

  const inUse = named ?? agentsInUse(target);
  const report = new Map<McpAgent, Result[]>();
  for (const agent of new Set(named ?? mcpAgents)) {
    const results: Result[] = [];
    for (const scope of target.global ? [target] : [target, connectTarget(true)]) {
      const isReadHere = inUse.includes(agent) || agentsSharingWith(agent, scope)[0] === agent;
      if (!isReadHere || !(scope.global || agent.servers.project)) continue;
      const isTrusted = scope.global || only !== undefined;
      try {
        const { connections, whyHooksAreOff } = new AgentSettings(agent, scope);
        for (const each of connections.filter(({ id, name }) => !only || only.includes(id) || only.includes(name))) {
          results.push(await check({ ...each, agent, scope, isTrusted }, whyHooksAreOff));
        }
      } catch (error) {
        results.push(bad(oneLine(describeError(error))));
      }
    }
    if (inUse.includes(agent) || results.length > 0) report.set(agent, results);
  }
  return report;
}

function ageOfCopy(source: string, isOneOfSeveral: boolean, cached: ReturnType<typeof cachedSources>): string[] {
  const spec = parseSpec(source);
  if (!isUrl(spec.location)) return [];
  const copy = isOneOfSeveral ? `copy of ${source}` : "copy";
  const time = cached.find((each) => catalogIdOf(each) === catalogIdOf(spec) && each.ref === spec.ref)?.askedAt;
  return [time === undefined ? `There was no cached ${copy}.` : `Its ${copy} was ${ageOf(time)} old.`];
}

function ageOf(time: number): string {
  const minutes = Math.floor((Date.now() - time) / 60_000);
  if (minutes < 1) return "less than a minute";
  if (minutes < 120) return counted(minutes, "minute");
  return minutes < 48 * 60 ? counted(Math.floor(minutes / 60), "hour") : counted(Math.floor(minutes / 60 / 24), "day");
}

/** A dry run of the session-start hook. */
async function checkInstalled({ entry, agent, scope, isTrusted }: Subject): Promise<Result> {
  const name = agent.installsAs as string;
  const specs = namedSources(commandIn(entry, scope.root).sources).map((spec) =>
    isUrl(spec.location) ? spec : { ...spec, location: resolve(scope.root, spec.location) },
  );
  // A source that is not named gets no token, and is opened as a lock's would be.
  const opener = new SourceOpener(scope, isTrusted ? specs : []);
  const outcomes = await planUpdate(opener, specs, [name], scope).catch((error: unknown) => [failure(name, error)]);
  const having = (...statuses: string[]) => outcomes.filter(({ status }) => statuses.includes(status));
  const idsOf = (...statuses: string[]) => [...new Set(having(...statuses).map(({ id }) => id))];
  const [current, due] = [idsOf("unchanged", "kept"), idsOf("installed", "updated", "removed")];
  const next = due.length > 0 ? ` The next session updates ${someOf(due)}.` : "";
  const summary = `Installed and up to date: ${counted(current.length, "skill")}.${next}`;
  const problems = inFewLines([...having("failed"), ...having("skipped")]);
  return { works: having("failed").length === 0, lines: [summary, ...problems] };
}

/** Only the user's own entry is started with the options and variables that were added to it. */
function tryLocal({ entry, scope, isTrusted }: Subject, ours: Program, trials: Map<string, Promise<Result>>) {
  const { program, args, added } = commandIn(entry, scope.root);
  const line = shellLine(...program);
  const isOurs = [["skillquay"], ours.program, ours.fullPaths ?? []].some((words) => shellLine(...words) === line);
  if (!scope.global && !isOurs) return bad(`It was not started, since the project would run another program: ${line}`);

  const harmless = Object.fromEntries(FORWARDED_VARIABLES.map((name) => [name, process.env[name]]));
  const env: NodeJS.ProcessEnv = isTrusted ? { ...process.env } : { ...getDefaultEnvironment(), ...harmless };
  for (const [name, value] of Object.entries((scope.global && entry.env) || {})) {
    env[name] = String(value).replace(/\$\{(?:env:)?(\w+)\}/g, (_, variable) => process.env[variable] ?? "");
  }
  const words = [...program, "serve", ...args, ...(scope.global ? added : [])];
  const hint = isTrusted ? "" : " A project's server gets your tokens only if you name its source after --check.";
  return getOrAdd(trials, JSON.stringify([words, scope.root, env]), () =>
    proveLocalServer(words, scope.root, env).then(
      () => good("It starts."),
      (error) => bad(describeError(error) + hint),
    ),
  );
}

function tryShared(url: string, { entry, scope }: Subject, trials: Map<string, Promise<Result>>) {
  const variable = (scope.global && tokenVariableIn(entry)) || tokenVariableFor(url);
  return getOrAdd(trials, `${url} ${variable}`, async () => {
    try {
      const { kind, isProven } = await proveSharedServer(url, false, variable);
      if (isProven) return good("It answers.");
      if (kind === "sign-in") return good("It is up, and asks the agent to sign in.");
      return bad(`It is up, and needs a token in ${variable}.`);
    } catch (error) {
      return bad(describeError(error));
    }
  });
}
