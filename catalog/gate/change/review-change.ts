import type { Finding } from "../../../schema/finding.ts";
import { isShallow, UNSHALLOW_HINT } from "../../history/published-range.ts";
import { allRules } from "../../lint/rules/index.ts";
import { findingOf, inOrder } from "../../model/finding.ts";
import { RulePolicy } from "../../model/rule-policy.ts";
import { readerOf } from "../read-skills.ts";
import { overlaps, type Report } from "../report.ts";
import type { Base } from "./base.ts";
import { describeChange } from "./describe-change.ts";
import { splitFindings } from "./new-findings.ts";
import { pairSkills, statusOf } from "./pairs.ts";
import { settingsToReview } from "./settings.ts";
import { lintPast, type Side } from "./side.ts";
import { summarizeSkills } from "./summary.ts";

/** The part of the catalog that was asked about. */
interface Scope {
  within: string;
  isPreview?: boolean;
  shown(findings: Finding[]): Finding[];
}

/** What a change must answer for, and what a reviewer should know of it. */
export async function reviewChange(
  base: Base,
  after: Side,
  { within, shown, isPreview }: Scope,
): Promise<Pick<Report, "findings" | "change" | "notes">> {
  const before = await lintPast(base.tree, isPreview);
  const pairs = await pairSkills(before, after);
  const { ref, commit } = base;
  const { caused, existing } = await splitFindings(before, after, pairs);

  const change = await describeChange(base, pairs, before, after);
  const found = allRules.flatMap((rule) => Array.from(rule.checkChange?.(change) ?? [], (it) => findingOf(rule, it)));

  const reported = pairs
    .filter((pair) => statusOf(pair) !== "unchanged")
    .filter((pair) => [pair.before, pair.after].some((skill) => skill && overlaps(skill, within)));
  const missesLabels = change.edits.some(({ after }) => after.version) && (await isShallow(base.tip.repository));
  return {
    findings: shown(inOrder([...caused, ...new RulePolicy(after.config).apply(found)])),
    change: {
      base: { ref, commit },
      skills: await summarizeSkills(reported, readerOf(before.reading), readerOf(after.reading)),
      settings: settingsToReview(before.config, after.config),
      existing: shown(existing),
    },
    notes: missesLabels ? [`This clone is shallow, so a reused version may go unnoticed. ${UNSHALLOW_HINT}`] : [],
  };
}
