import { Command, Option } from "commander";
import { describeError, errorCode, UsageError, UserError } from "../../../catalog/base/errors.ts";
import { saveFile } from "../../../catalog/base/staging.ts";
import { counted } from "../../../catalog/base/text.ts";
import type { Catalog } from "../../../catalog/model/catalog.ts";
import { insightsOf, usageCountsOf } from "../../../catalog/usage/insights.ts";
import { readLogs } from "../../../catalog/usage/read-logs.ts";
import { Tally } from "../../../catalog/usage/tally.ts";
import { whoLoaded } from "../../../catalog/usage/who-loaded.ts";
import { USAGE_FILE } from "../../../schema/usage-counts.ts";
import { insightsText, whoLoadedText } from "../insights-text.ts";
import { formatOption, fromOption, refOption, wholeNumber } from "../options.ts";
import { openNamed, type SourceFlags } from "../sources.ts";
import { note, print, printJson, warn } from "../terminal.ts";

interface Flags extends SourceFlags {
  from?: string[];
  format: "text" | "json";
  top: number;
  who?: string;
  writeUsage?: boolean;
}

export const command = new Command("insights")
  .description("show what was used, and what was looked for and not found")
  .argument("<log...>", "files written by serve --usage-log, plain or .gz")
  .addOption(fromOption())
  .addOption(refOption())
  .addOption(formatOption("text", "json"))
  .option("--top <count>", "how many rows each part of the text shows", wholeNumber, 10)
  .addOption(new Option("--who <skill>", "list the users who loaded this id or id@version").conflicts("writeUsage"))
  .option("--write-usage", `write ${USAGE_FILE} here: counts only, for the site and the search overview`)
  .action(async (logs: string[], flags: Flags) => {
    if (flags.top < 1) throw new UsageError("--top must be 1 or more.");
    const catalog = await catalogFor(flags);
    if (flags.who !== undefined) {
      const answer = await whoLoaded(readLogs(logs, warn), flags.who, catalog);
      return flags.format === "json" ? printJson(answer) : print(whoLoadedText(flags.who, answer));
    }
    const tally = new Tally(catalog);
    for await (const line of readLogs(logs, warn)) tally.add(line);
    const insights = insightsOf(tally, catalog);
    if (flags.format === "json") printJson(insights);
    else print(insightsText(insights, flags.top));
    if (flags.writeUsage && catalog) writeUsage(tally, catalog);
  });

/** Logs are often read far from their catalog, and most of the report needs none. */
async function catalogFor(flags: Flags): Promise<Catalog | undefined> {
  try {
    return await openNamed(flags.from, flags);
  } catch (error) {
    if (flags.from || flags.writeUsage || !(error instanceof UserError)) throw error;
    const gain = flags.who === undefined ? "see which skills are never used" : "count loads under a former id too";
    warn(`${error.message} Pass --from SOURCE to ${gain}.`);
    return undefined;
  }
}

function writeUsage(tally: Tally, catalog: Catalog): void {
  const counts = usageCountsOf(tally, catalog);
  if (counts.skills.length === 0) {
    throw new UserError(`${USAGE_FILE} was not written: the logs hold no load of a skill in this catalog.`);
  }
  try {
    saveFile(USAGE_FILE, `${JSON.stringify(counts, null, 2)}\n`);
  } catch (error) {
    throw new UserError(`${USAGE_FILE} cannot be written here (${errorCode(error) ?? describeError(error)}).`);
  }
  note(`Wrote ${USAGE_FILE}, with ${counted(counts.skills.length, "skill")}. Commit it at the root of the catalog.`);
}
