import type { LockedSkill } from "../../schema/lock.ts";
import { describeError } from "../base/errors.ts";
import { oneLine } from "../base/text.ts";
import { describeGains, type Gain } from "../lint/capabilities/kinds.ts";
import { changesBetween } from "./disk/installed-copy.ts";

/** What happened to one skill. One that fails does not stop the others. */
export type Outcome = Success | Failure;

export interface Success {
  id: string;
  status: "installed" | "updated" | "unchanged" | "kept" | "skipped" | "removed";
  /** Why it was kept, skipped or removed, where the user did not ask for that. */
  reason?: string;
  /** Its entry in the lock before and after. */
  before?: LockedSkill;
  after?: LockedSkill;
  formerId?: string;
  /** It replaces a release that was withdrawn. A warning says why. */
  isRecall?: boolean;
  /** Its folders, as they are shown. */
  folders: string[];
  /** A line for each file in them that was deleted or overwritten, besides what the releases differ in. */
  losses?: string[];
  /** What it can do, less what the copy that it replaces could, if it had one. */
  gains?: Gain[];
  hadCopy?: boolean;
  /** The ids of the skills that its instructions point to. */
  mentions?: string[];
  warnings: string[];
}

export interface Failure {
  id: string;
  status: "failed";
  error: unknown;
}

export const failure = (id: string, error: unknown): Failure => ({ id, status: "failed", error });

/** A line that says what happened, and below it a line for each file that is changed or lost. */
export function describeOutcome(outcome: Outcome, { dryRun = false } = {}): string {
  if (outcome.status === "failed") {
    const problem = oneLine(describeError(outcome.error));
    return problem.startsWith(outcome.id) ? problem : `${oneLine(outcome.id)}: ${problem}`;
  }
  const { status, before, after, reason, losses = [], gains = [], hadCopy } = outcome;
  const changes =
    status === "updated" && before && after ? [...fileLines(before, after), ...sharedChanges(before, after)] : [];
  const capabilities = describeGains(gains).map((line) => (hadCopy ? `new ${line}` : line));
  const heading = headingOf(outcome, dryRun) + (reason ? `: ${reason}` : "");
  return [heading, ...changes, ...capabilities, ...losses].map(oneLine).join("\n  ");
}

/** A list of this length is quicker to read again than to look up. */
const MAX_REPEATS = 5;

/** Dozens of skills can share the same hundred scripts and hosts. Those are named for the first, and then counted. */
export function withoutRepeatedGains(outcomes: readonly Success[]): Success[] {
  const listed = new Set<string>();
  function shortened({ what, items }: Gain): Gain {
    const fresh = items.filter((item) => !listed.has(`${what} ${item}`));
    for (const item of fresh) listed.add(`${what} ${item}`);
    const repeats = items.length - fresh.length;
    return { what, items: repeats > MAX_REPEATS ? [...fresh, `${repeats} that are listed above`] : items };
  }
  return outcomes.map((outcome) => ({ ...outcome, gains: outcome.gains?.map(shortened) }));
}

function headingOf(outcome: Success, dryRun: boolean): string {
  const { id, status, before, after, formerId } = outcome;
  const folders = outcome.folders.join(", ");
  const label = after?.version ? `${id}@${after.version}` : id;
  if (status === "removed") return `${dryRun ? "Would remove" : "Removed"} ${id}${folders && ` from ${folders}`}`;
  if (status === "kept") return `Kept ${label} as it is`;
  if (status === "skipped") return `Skipped ${label}`;
  if (status === "unchanged") return `${label} is up to date in ${folders}`;
  if (status === "installed" || !before || !after)
    return `${dryRun ? "Would install" : "Installed"} ${label} in ${folders}`;
  const isSame = before.digest === after.digest && !formerId;
  if (isSame && before.installPath !== after.installPath)
    return `${dryRun ? "Would move" : "Moved"} ${label} to ${folders}`;
  if (isSame) return `The shared files of ${label} have changed`;
  const name = formerId ? `${formerId} (now ${id})` : id;
  return `${dryRun ? "Would update" : "Updated"} ${name} ${versionStep(before, after)} in ${folders}`;
}

function versionStep(before: LockedSkill, after: LockedSkill): string {
  const labelOf = ({ version, digest }: LockedSkill) => {
    const short = digest.slice(0, "sha256:".length + 8);
    if (version === undefined) return short;
    return before.version === after.version ? `${version} (${short})` : version;
  };
  return `from ${labelOf(before)} to ${labelOf(after)}`;
}

/** A lock that lists no shared files may be older than they are, so there it is not known what has changed. */
export function sharedChanges(before: LockedSkill, after: LockedSkill | undefined): string[] {
  if (!before.shared && before.digest === after?.digest) return [];
  return changesBetween(before.shared ?? {}, after?.shared ?? {}).map(
    ({ path, change }) => `${change} ${path} (shared)`,
  );
}

function fileLines(before: LockedSkill, after: LockedSkill): string[] {
  const [ran, runs] = [new Set(before.executables), new Set(after.executables)];
  const edits = changesBetween(before.files, after.files).map(({ path, change }) => `${change} ${path}`);
  const gained = [...runs].filter((path) => !ran.has(path)).map((path) => `now executable: ${path}`);
  const lost = [...ran].filter((path) => !runs.has(path) && path in after.files);
  const lines = [...edits, ...gained, ...lost.map((path) => `no longer executable: ${path}`)];
  return lines.length === 0 && before.digest !== after.digest ? ["only line ends changed"] : lines;
}
