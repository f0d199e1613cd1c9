// Lines that every format words alike. A format passes the functions that make users' text safe in it.
import { CONFIG_FILE, isConfigFile } from "../../../schema/names.ts";
import { baseName } from "../../base/paths.ts";
import { someOf } from "../../base/text.ts";
import type { ReportedFinding } from "../causes.ts";
import type { SettingChange } from "../change/settings.ts";
import type { NewlyShared, SourceSummary } from "../change/summary.ts";
import type { PathFormatter } from "./display-paths.ts";

const asItIs = (text: string) => text;

/** The other places that have a finding's cause, as one line or none. */
export function describeOtherPlaces(
  { alsoAt, rule }: ReportedFinding,
  displayPath: PathFormatter,
  code = asItIs,
): string[] {
  if (!alsoAt) return [];
  const places = alsoAt.map(({ file, line }) => code(`${displayPath(file)}:${line}`));
  // A reviewer should see each risk, and each thing that is or is not published.
  const most = rule.startsWith("safety/") || rule === "quality/left-out" ? 20 : 3;
  return [`Also at ${someOf(places, most)}.`];
}

export function describeSetting({ what, detail, file }: SettingChange, displayPath: PathFormatter, code = asItIs) {
  return `${what}: ${code(detail)}${!isConfigFile(baseName(file)) || file === CONFIG_FILE ? "" : ` in ${code(displayPath(file))}`}`;
}

export function describeNewlyShared({ path, skills }: NewlyShared, code = asItIs): string {
  return `${code(path)}, published with ${someOf(skills.map((id) => code(id)))}`;
}

export function describeSource(source: SourceSummary, code = asItIs, prose = asItIs): string {
  const { scope, status, before, after, unreviewed } = source;
  const [from, to] = [before, after].map((commit) => commit && code(commit.slice(0, 7)));
  const commits = to && (from && from !== to ? ` from ${from} to ${to}` : ` at ${to}`);
  return `${code(scope)}: ${status}${commits ?? ""}${unreviewed ? `, unreviewed: ${prose(unreviewed)}` : ""}`;
}
