import { counted, excerpt } from "../../catalog/base/text.ts";
import type { Insights, SkillUsage } from "../../catalog/usage/insights.ts";
import type { NeedTopic } from "../../catalog/usage/needs.ts";
import type { UserLoads, WhoLoaded } from "../../catalog/usage/who-loaded.ts";

/** The report, with `top` rows in each part. */
export function insightsText(insights: Insights, top: number): string {
  const { period, events, users, mostUsed, rising, mostRejected, neverUsed, unmetNeeds } = insights;
  const { suggestedNeverLoaded, loadedNeverSuggested } = insights;
  if (!period) return "The logs hold no events.";
  const totals = [
    `${counted(events.search + events.miss, "search", "searches")} (${counted(events.miss, "miss", "misses")})`,
    ...(events.suggestion > 0 ? [counted(events.suggestion, "suggestion")] : []),
    counted(events.load, "load"),
    counted(events.outcome + events.need, "report"),
    ...(users > 0 ? [counted(users, "user")] : []),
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
    events.suggestion > 0 &&
      part("Suggested, never loaded: narrow their descriptions and examples", suggestedNeverLoaded, suggestedRow),
    loadedNeverSuggested && part("Loaded, never suggested: give them examples", loadedNeverSuggested, usedRow),
    neverUsed &&
      part("Never used", neverUsed, ({ id, shown }) => [id, `a hit in ${counted(shown, "search", "searches")}`]),
    part("Unmet needs", unmetNeeds, needRow),
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** Every row is shown, since a recall must miss nobody. */
export function whoLoadedText(reference: string, { users, uncertainLoads }: WhoLoaded): string {
  const subjects = new Set(users.flatMap(({ subject }) => subject ?? []));
  const loads = users.reduce((sum, row) => sum + row.loads, 0);
  const heading = `${excerpt(reference, MAX_DETAIL)}: ${counted(loads, "load")}, ${counted(subjects.size, "signed-in user")}`;
  const uncertain = `${counted(uncertainLoads, "more load")} of this skill had no digest in the log. Ask by id or version to see them.`;
  return [heading, ...table(users.map(userRow)), ...(uncertainLoads > 0 ? [uncertain] : [])].join("\n");
}

/** A label, a figure, and lines of detail below them. */
type Row = [label: string, figure: string, ...details: string[]];

const MAX_LABEL = 40;
const MAX_DETAIL = 160;
const MAX_EXAMPLES = 3;
const SHORT_DIGEST = "sha256:".length + 12;

function table(rows: Row[]): string[] {
  const width = rows.reduce((widest, [label]) => Math.max(widest, Math.min(label.length, MAX_LABEL)), 0);
  return rows.flatMap(([label, figure, ...details]) => [
    `  ${excerpt(label, MAX_DETAIL).padEnd(width)}  ${figure}`,
    ...details.map((detail) => `      ${excerpt(detail, MAX_DETAIL)}`),
  ]);
}

function usedRow({ id, loads, users, outcomes, rating }: SkillUsage): Row {
  const by = users > 0 ? ` by ${counted(users, "user")}` : "";
  const worked = outcomes.worked > 0 ? `, ${outcomes.worked} worked` : "";
  return [id, `${counted(loads, "load")}${by}${worked}${rating ? `, rated ${rating.toFixed(1)}` : ""}`];
}

function suggestedRow({ id, suggestions }: SkillUsage): Row {
  return [id, `suggested ${counted(suggestions, "time")}`];
}

function userRow({ subject, version, digest, loads, last }: UserLoads): Row {
  const release = [version, digest?.slice(0, SHORT_DIGEST)].filter(Boolean).join(" ");
  const figures = [release, counted(loads, "load"), `last at ${last.slice(0, 19)}Z`];
  return [subject ?? "(not signed in)", excerpt(figures.filter(Boolean).join(", "), MAX_DETAIL)];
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
