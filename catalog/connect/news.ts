// What the user is told when a session starts. An update may end after its session has begun, so its news is stored.
import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import envPaths from "env-paths";
import { groupBy } from "../base/collections.ts";
import { shortHash } from "../base/digest.ts";
import { attempt, describeError } from "../base/errors.ts";
import { saveFile } from "../base/staging.ts";
import { counted, excerpt, oneLine, someOf } from "../base/text.ts";
import { describeOutcome, type Outcome, type Success } from "../install/outcome.ts";
import type { Target } from "../install/target.ts";
import { describeGains } from "../lint/capabilities/kinds.ts";

const MAX_SKILLS = 10;
const MAX_PROBLEMS = 3;
const MAX_LINE = 500;
const DAY_MS = 24 * 60 * 60 * 1000;

/** It is outside the project, where a pull request could write news of its own. */
export const newsFolderOf = ({ root }: Target) =>
  join(envPaths("skillquay", { suffix: "" }).data, "news", shortHash(root));

/** The same problems are told once a day, so that a laptop which is offline does not nag. */
export function saveNews(folder: string, about: string, outcomes: readonly Outcome[]): void {
  const isProblem = (each: Outcome) => each.status === "failed" || (each.status === "kept" && each.reason);
  const problems = inFewLines(outcomes.filter(isProblem)).join("\n");
  const told = join(folder, `${shortHash(about)}.told`);
  const isKnown = attempt(
    () => readFileSync(told, "utf8") === problems && Date.now() - statSync(told).mtimeMs < DAY_MS,
  );
  const lines = [...changesIn(outcomes.filter((each) => each.status !== "failed")), ...(isKnown ? [] : [problems])];
  const text = lines.filter(Boolean).join("\n");
  if (text) saveFile(join(folder, `${Date.now()}-${process.pid}.txt`), `Skills from ${oneLine(about)}:\n${text}`);
  if (!isKnown) saveFile(told, problems);
}

/** Skills that met the same fate share a line. */
export function inFewLines(outcomes: readonly Outcome[]): string[] {
  const groups = groupBy(outcomes, (each) => (each.status === "failed" ? describeError(each.error) : each.reason));
  const lines = [...groups.values()].map((all) => describeOutcome({ ...all[0], id: someOf(all.map(({ id }) => id)) }));
  const more = lines.splice(MAX_PROBLEMS).length;
  return more > 0 ? [...lines, `And ${counted(more, "more problem")}.`] : lines;
}

/** Of sessions that start together, the one that deletes a piece of news tells it. */
export function takeNews(folder: string): string {
  const take = (file: string) => {
    const text = readFileSync(file, "utf8");
    rmSync(file);
    return text;
  };
  const names = (attempt(() => readdirSync(folder)) ?? []).filter((name) => /^\d+-\d+\.txt$/.test(name));
  return names
    .sort()
    .flatMap((name) => attempt(() => take(join(folder, name))) ?? [])
    .join("\n");
}

/** To name a host is not to run anything. */
export const whatItRuns = (gains: Success["gains"] = []) => describeGains(gains.filter(({ what }) => what !== "hosts"));

/** What has gone and why, what can newly run something, and what is new. An ordinary update is no news. */
function changesIn(outcomes: readonly Success[]): string[] {
  const line = (text: string) => excerpt(oneLine(text), MAX_LINE);
  const gone = outcomes.flatMap(({ id, status, reason, warnings, isRecall }) => {
    if (status === "removed") return [`Removed ${id}${reason ? `: ${reason}` : "."}`, ...warnings];
    return isRecall ? [`Replaced ${id} with another release.`, ...warnings] : [];
  });
  const gained = outcomes.flatMap(({ id, gains }) => {
    const runs = whatItRuns(gains);
    return runs.length > 0 ? { id, runs } : [];
  });
  const others = gained.slice(MAX_SKILLS).map(({ id }) => id);
  const added = outcomes.flatMap(({ id, status, before }) => (status === "installed" && !before ? id : []));
  return [
    ...new Set(gone),
    ...gained.slice(0, MAX_SKILLS).map(({ id, runs }) => `${id} now has ${runs.join("; ")}`),
    ...(others.length > 0 ? [`These can now run something too: ${others.join(", ")}`] : []),
    ...(added.length > 0 ? [`Installed ${someOf(added, MAX_SKILLS)}.`] : []),
  ].map(line);
}
