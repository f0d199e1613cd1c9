import { Command } from "commander";
import { describeError, errorCode, UsageError, UserError } from "../../../catalog/base/errors.ts";
import { saveFile } from "../../../catalog/base/staging.ts";
import { counted, excerpt } from "../../../catalog/base/text.ts";
import type { Catalog } from "../../../catalog/model/catalog.ts";
import { type Insights, insightsOf, type SkillUsage, usageCountsOf } from "../../../catalog/usage/insights.ts";
import type { NeedTopic } from "../../../catalog/usage/needs.ts";
import { readLogs } from "../../../catalog/usage/read-logs.ts";
import { Tally } from "../../../catalog/usage/tally.ts";
import { USAGE_FILE } from "../../../schema/usage-counts.ts";
import { formatOption, fromOption, refOption, wholeNumber } from "../options.ts";
import { openNamed, type SourceFlags } from "../sources.ts";
import { note, print, printJson, warn, withoutCommands } from "../terminal.ts";

interface Flags extends SourceFlags {
  from?: string[];
  format: "text" | "json";
  top: number;
  writeUsage?: boolean;
}

export const command = new Command("insights")
  .description("show what was used, and what was looked for and not found")
  .argument("<log...>", "files written by serve --usage-log, plain or .gz")
  .addOption(fromOption())
  .addOption(refOption())
  .addOption(formatOption("text", "json"))
  .option("--top <count>", "how many rows each part of the text shows", wholeNumber, 10)
  .option("--write-usage", `write ${USAGE_FILE} here: counts only, for the site and the search overview`)
  .action(async (logs: string[], flags: Flags) => {
    if (flags.top < 1) throw new UsageError("--top must be 1 or more.");
    const catalog = await catalogFor(flags);
    const tally = new Tally(catalog);
    for await (const line of readLogs(logs, warn)) tally.add(line);
    const insights = insightsOf(tally, catalog);
    if (flags.format === "json") printJson(insights);
    else print(withoutCommands(asText(insights, flags.top)));
    if (flags.writeUsage && catalog) writeUsage(tally, catalog);
  });

/** Logs are often read far from their catalog, and most of the report needs none. */
async function catalogFor(flags: Flags): Promise<Catalog | undefined> {
  try {
    return await openNamed(flags.from, flags);
  } catch (error) {
    if (flags.from || flags.writeUsage || !(error instanceof UserError)) throw error;
    warn(`${error.message} Pass --from SOURCE to see which skills are never used.`);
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

function asText({ period, events, mostUsed, rising, mostRejected, neverUsed, unmetNeeds }: Insights, top: number) {
  if (!period) return "The logs hold no events.";
  const totals = [
    `${counted(events.search + events.miss, "search", "searches")} (${counted(events.miss, "miss", "misses")})`,
    counted(events.load, "load"),
    counted(events.outcome + events.need, "report"),
  ];
  function part<Item>(title: string, items: Item[], rowOf: (item: Item) => Row): string {
    const more = items.length > top ? [`  and ${items.length - top} more`] : [];
    return [title, ...(items.length > 0 ? table(items.slice(0, top).map(rowOf)) : ["  none"]), ...more].join("\n");
  }
  return [
    `${period.from.slice(0, 10)} to ${period.to.slice(0, 10)}: ${totals.join(", ")}`,
    part("Most used", mostUsed, usedRow),
    part("Rising: loads in the last 7 days, against the 7 before", rising, risingRow),
    part("Most rejected", mostRejected, rejectedRow),
    neverUsed &&
      part("Never used", neverUsed, ({ id, shown }) => [id, `a hit in ${counted(shown, "search", "searches")}`]),
    part("Unmet needs", unmetNeeds, needRow),
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** A label, a figure, and lines of detail below them. */
type Row = [label: string, figure: string, ...details: string[]];

const MAX_LABEL = 40;
const MAX_DETAIL = 160;
const MAX_EXAMPLES = 3;

function table(rows: Row[]): string[] {
  const width = rows.reduce((widest, [label]) => Math.max(widest, Math.min(label.length, MAX_LABEL)), 0);
  return rows.flatMap(([label, figure, ...details]) => [
    `  ${excerpt(label, MAX_DETAIL).padEnd(width)}  ${figure}`,
    ...details.map((detail) => `      ${excerpt(detail, MAX_DETAIL)}`),
  ]);
}

function usedRow({ id, loads, outcomes, rating }: SkillUsage): Row {
  const worked = outcomes.worked > 0 ? `, ${outcomes.worked} worked` : "";
  return [id, `${counted(loads, "load")}${worked}${rating ? `, rated ${rating.toFixed(1)}` : ""}`];
}

function risingRow({ id, recentLoads, earlierLoads }: SkillUsage): Row {
  return [id, `${recentLoads} against ${earlierLoads}`];
}

function rejectedRow({ id, outcomes, reasons }: SkillUsage): Row {
  return [id, `${outcomes.rejected} rejected, ${outcomes.failed} failed`, ...reasons];
}

function needRow({ topic, count, needs }: NeedTopic): Row {
  const examples = needs.slice(0, MAX_EXAMPLES).map(({ text }) => `"${text}"`);
  const sketches = needs.flatMap((need) => need.sketches).slice(0, MAX_EXAMPLES);
  return [topic, counted(count, "time"), ...examples, ...sketches.map((sketch) => `Sketch: ${sketch}`)];
}
