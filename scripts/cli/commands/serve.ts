import { Command, Option } from "commander";
import { describeError, UsageError } from "../../../catalog/base/errors.ts";
import { counted, oneLine } from "../../../catalog/base/text.ts";
import { DEFAULT_REFRESH_MS, LiveCatalog } from "../../../catalog/live/index.ts";
import type { Catalog } from "../../../catalog/model/catalog.ts";
import { namedSources } from "../../../catalog/sources/named-sources.ts";
import { checkExposure, type Log, linkSecretsIn, tokensIn } from "../../../mcp/http/options.ts";
import { DEFAULT_LIST_TOKENS } from "../../../mcp/options.ts";
import { optionalTools } from "../../../mcp/tools/optional.ts";
import { count, historyOption, projectOption, refOption, sourcesArgument } from "../options.ts";
import { addressOf, duration, type HttpFlags, httpOptions, listOf, signInOf } from "../serve-options.ts";
import { enterProject, type SourceFlags } from "../sources.ts";
import { note, warn } from "../terminal.ts";

interface Flags extends SourceFlags, HttpFlags {
  http?: boolean;
  refresh: number;
  tools?: string[];
  listTokens: number;
  usageLog?: string;
  installDir?: string;
}

type Warn = (message: string) => void;

const LAST_WRITES_MS = 1000;

export const command = new Command("serve")
  .description("serve the skills over MCP, on stdio or HTTP")
  .addArgument(sourcesArgument())
  .addOption(refOption())
  .addOption(historyOption())
  .addOption(projectOption())
  .addOption(
    new Option("--refresh <duration>", 'how often to ask the sources for changes: "30s", "5m", or "off"')
      .argParser(duration)
      .default(DEFAULT_REFRESH_MS, `${DEFAULT_REFRESH_MS / 60_000}m`),
  )
  .option("--tools <names>", `add any of these tools: ${[...optionalTools.keys()].join(",")}`, listOf(String))
  .option(
    "--list-tokens <count>",
    "the most that the list of skills may cost an agent; 0 gives only a short map",
    count,
    DEFAULT_LIST_TOKENS,
  )
  .option("--usage-log <file>", "append searches, loads and outcomes to this file, for skillquay insights")
  .option("--install-dir <dir>", "where the install tool writes, in place of the agents' own folders")
  .optionsGroup("Over HTTP:")
  .option("--http", "serve Streamable HTTP at /mcp, in place of stdio")
  .hook("preAction", (called) => enterProject(called.opts()))
  .action((sources: string[], flags: Flags) => (flags.http ? overHttp : overStdio)(sources, flags));
for (const option of httpOptions) command.addOption(option);

async function overStdio(sources: string[], flags: Flags): Promise<void> {
  const stray = httpOptions.find((option) => option.attributeName() in flags);
  if (stray) throw new UsageError(`${stray.long} has no meaning on stdio; add --http.`);

  const [live, { serverFactory }, { serveOnStdio }] = await Promise.all([
    follow(sources, flags, warn),
    import("../../../mcp/server.ts"),
    import("../../../mcp/stdio.ts"),
  ]);
  try {
    const options = { ...mcpOptions(flags, warn), sources: namedSources(sources, flags), history: flags.history };
    const factory = await serverFactory(live, { ...options, transport: "stdio" });
    // The index is opened while the host shakes hands. A failure comes back to the first search.
    live.current.searchIndex().catch(() => {});
    if (process.stdin.isTTY) note(`Serving ${counted(live.current.skills.length, "skill")} on stdio. Ctrl+D stops.`);
    await serveOnStdio(factory, (error) => warn(oneLine(describeError(error)).slice(0, 300)));
  } finally {
    shutDown(live);
  }
}

async function overHttp(sources: string[], flags: Flags): Promise<void> {
  const tokens = tokensIn(process.env.SKILLQUAY_AUTH_TOKEN);
  const linkSecrets = linkSecretsIn(process.env.SKILLQUAY_LINK_SECRET);
  const access = { ...flags, ...addressOf(flags), tokens, linkSecrets, signIn: signInOf(flags) };
  checkExposure(access);
  const log = jsonLog(flags);
  const onWarning = (message: string) => log("warn", "warning", { message });
  if (access.public && tokens.length > 0) onWarning("SKILLQUAY_AUTH_TOKEN is set, so --public is ignored.");
  else if (access.public && access.signIn) onWarning("--oidc-issuer is set, so --public is ignored.");
  if (access.signIn && linkSecrets.length === 0) {
    onWarning("Agents get no links to a skill's scripts, since SKILLQUAY_LINK_SECRET is not set.");
  }

  const [live, { startHttp }] = await Promise.all([
    follow(sources, flags, onWarning),
    import("../../../mcp/http/server.ts"),
  ]);
  try {
    // Ready means ready to search.
    await live.current.searchIndex();
    const server = await startHttp({ ...access, live, log, mcp: mcpOptions(flags, onWarning) });
    const stopping = stopSignal();
    const whole = live.viewFor("all");
    whole.onChange((catalog) => log("info", "catalog_changed", summaryOf(catalog)));
    log("info", "listening", { url: `${server.url}/mcp`, ...summaryOf(whole.current) });
    log("info", "draining", { signal: await stopping });
    await server.close();
  } finally {
    shutDown(live);
  }
}

function follow(sources: string[], flags: Flags, onWarning: Warn): Promise<LiveCatalog> {
  const options = { history: flags.history, refreshMs: flags.refresh, opensRestricted: Boolean(flags.issuer) };
  return LiveCatalog.start(namedSources(sources, flags), { ...options, onWarning });
}

/** A refresh or an index that is still under way does not hold the process for long. */
function shutDown(live: LiveCatalog): void {
  live.close();
  process.stdout.write("", () => setTimeout(() => process.exit(), LAST_WRITES_MS).unref());
}

function mcpOptions({ tools, listTokens, usageLog, installDir }: Flags, onWarning: Warn) {
  return { tools, listTokens, usageLog, installDir, onWarning };
}

const summaryOf = ({ skills, revision }: Catalog) => ({ skills: skills.length, revision });

function jsonLog({ quiet }: Flags): Log {
  // Losing the log's reader is no reason to stop serving.
  process.stderr.on("error", () => {});
  return (level, event, fields) => {
    if (quiet && level === "info" && event === "request") return;
    note(JSON.stringify({ time: new Date().toISOString(), level, event, ...fields }));
  };
}

/** The first SIGTERM or SIGINT. A second one ends the process as it otherwise would. */
function stopSignal(): Promise<NodeJS.Signals> {
  return new Promise((resolve) => {
    const stop = (signal: NodeJS.Signals) => {
      process.off("SIGTERM", stop).off("SIGINT", stop);
      resolve(signal);
    };
    process.on("SIGTERM", stop).on("SIGINT", stop);
  });
}
