import type { Finding } from "../../schema/finding.ts";
import type { Skill } from "../../schema/manifest.ts";
import { groupBy } from "../base/collections.ts";
import { isWithin } from "../base/paths.ts";
import { counted } from "../base/text.ts";
import { isAutomatic } from "../lint/capabilities/kinds.ts";
import type { SafetyScore } from "../lint/score.ts";
import type { CatalogPart } from "../sources/tree/find-root.ts";
import type { ReportedFinding } from "./causes.ts";
import type { ChangeSummary } from "./change/summary.ts";

/** The part of a catalog that the gate was asked about. */
export interface Target extends CatalogPart {
  /** The user named the root itself, so its config's `tokenEnv` may be sent. */
  isNamed?: boolean;
}

/** What the gate found: all that any format prints. Paths are relative to `root`. */
export interface Report extends Pick<Target, "root" | "isNamed"> {
  /** The skills that were asked about, withheld ones included. */
  skills: Skill[];
  /** With a base, only those that the change causes. */
  findings: ReportedFinding[];
  change?: ChangeSummary;
  /** By id. They take another pass over every file, so they are worked out only when they are asked for. */
  scores(): Promise<Map<string, SafetyScore>>;
  /** What the caller should know about how the check was made. */
  notes: string[];
}

export function tally({ findings }: Pick<Report, "findings">): { errors: number; warnings: number } {
  const errors = findings.filter(({ severity }) => severity === "error").length;
  return { errors, warnings: findings.length - errors };
}

export function fails(report: Report, { strict = false } = {}): boolean {
  return strict ? report.findings.length > 0 : tally(report).errors > 0;
}

/** "1 error and 2 warnings", or "no findings". */
export function describeTally(findings: Finding[]): string {
  const { errors, warnings } = tally({ findings });
  const parts = [errors > 0 && counted(errors, "error"), warnings > 0 && counted(warnings, "warning")];
  return parts.filter(Boolean).join(" and ") || "no findings";
}

/** The closing line of every format that people read. */
export function conclusionOf({ skills, findings, change }: Report): string {
  const checked = `Checked ${counted(skills.length, "skill")}: ${describeTally(findings)}`;
  if (!change) return `${checked}.`;
  const automatic = describeAutomatic(change);
  const sentences = [
    `${checked} in this change.`,
    automatic && `It brings ${automatic}.`,
    change.existing.length > 0 &&
      `Already there, and not held against it: ${describeTally(change.existing)} (lint without --base lists them).`,
  ];
  return sentences.filter(Boolean).join(" ");
}

/** "2 new hooks and 1 new server", or "". A report must not end on "no findings" alone when there are some. */
export function describeAutomatic({ skills, plugins }: ChangeSummary): string {
  const gains = [...skills, ...plugins].flatMap((subject) => subject.gains).filter(isAutomatic);
  const counts = Array.from(
    groupBy(gains, ({ what }) => what),
    ([what, ofKind]) => counted(ofKind.flatMap(({ items }) => items).length, `new ${what.replace(/s$/, "")}`),
  );
  return counts.join(" and ");
}

const GROUPS_BY_PRIORITY = ["search/", "release/", "safety/"];

/** Whatever shows only a few findings must show those that fail the gate, and then those that a diff hides best. */
export function byPriority(findings: readonly ReportedFinding[]): ReportedFinding[] {
  const weightOf = ({ severity, rule }: Finding) =>
    severity === "error" ? GROUPS_BY_PRIORITY.length : GROUPS_BY_PRIORITY.findIndex((group) => rule.startsWith(group));
  return findings.toSorted((a, b) => weightOf(b) - weightOf(a));
}

/** Whether a skill lies in a part of the catalog, or that part in the skill. */
export function overlaps(skill: Pick<Skill, "path">, within: string): boolean {
  return isWithin(skill.path, within) || isWithin(within, skill.path);
}
