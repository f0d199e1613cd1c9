import { Command } from "commander";
import { counted, oneLine } from "../../../catalog/base/text.ts";
import { LiveCatalog } from "../../../catalog/live/index.ts";
import type { Catalog } from "../../../catalog/model/catalog.ts";
import { namedSources } from "../../../catalog/sources/named-sources.ts";
import { DEFAULT_HOST, DEFAULT_PORT, type Log } from "../../../mcp/http/options.ts";
import { historyOption, refOption, sourcesArgument } from "../options.ts";
import { addressOf, portNumber } from "../serve-options.ts";
import { openOptionsOf, type SourceFlags } from "../sources.ts";
import { fail, note, print } from "../terminal.ts";

interface Flags extends SourceFlags {
  port?: number;
}

/** Folders are watched. This is for remote sources. */
const REFRESH_MS = 60_000;

export const command = new Command("dev")
  .description("serve the site and /mcp on this machine, following edits")
  .addArgument(sourcesArgument())
  .option("--port <port>", `0 takes a free one (default: $PORT, else ${DEFAULT_PORT})`, portNumber)
  .addOption(refOption())
  .addOption(historyOption())
  .action(async (locations: string[], flags: Flags) => {
    const { port } = addressOf({ host: DEFAULT_HOST, port: flags.port });
    const [live, { startHttp }, { previewHandler }] = await Promise.all([
      LiveCatalog.start(namedSources(locations, flags), {
        ...openOptionsOf(flags),
        publishing: true,
        refreshMs: REFRESH_MS,
      }),
      import("../../../mcp/http/server.ts"),
      import("../../../site/dev.ts"),
    ]);
    const { url } = await startHttp({ live, port, fallback: previewHandler(live, fail), log: logFailures });

    const skills = counted(live.current.skills.length, "skill");
    print(`Serving ${skills}. Ctrl+C stops.\n  Site  ${url}/\n  MCP   ${url}/mcp`);
    reportLintErrors(live.current);
    live.onChange((after, before) => {
      note(`Reloaded ${counted(after.skills.length, "skill")}.`);
      reportLintErrors(after, before);
    });
  });

function errorsIn(catalog?: Catalog): string[] {
  return (catalog?.skills ?? []).flatMap(({ scope, findings = [] }) =>
    findings.flatMap(({ severity, file, line, message, hint, rule }) =>
      severity === "error" ? `${scope ? `${scope}: ` : ""}${file}:${line}: ${message} ${hint} [${rule}]` : [],
    ),
  );
}

/** Prints the errors that are new, and says when the last one has gone. */
function reportLintErrors(after: Catalog, before?: Catalog): void {
  const [errors, known] = [new Set(errorsIn(after)), new Set(errorsIn(before))];
  for (const error of errors) if (!known.has(error)) fail(oneLine(error));
  if (known.size > 0 && errors.size === 0) note("No skill that is served has a lint error now.");
}

const logFailures: Log = (_level, event, fields) => {
  if (event === "failure") fail(String(fields?.message));
};
