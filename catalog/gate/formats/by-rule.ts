import type { Finding } from "../../../schema/finding.ts";
import { groupBy } from "../../base/collections.ts";
import { allFixes } from "../../lint/fixes/index.ts";
import { byPriority, tally } from "../report.ts";

/** Fewer are taken in at a glance. */
const MIN_FINDINGS = 5;

/** For a repository with many findings: how many each rule has, and what to do next. */
export function summaryByRule(findings: Finding[]): string[] {
  if (findings.length < MIN_FINDINGS) return [];
  const isFixable = ({ rule }: Finding) => allFixes.some((fix) => fix.rule.id === rule);
  const width = String(findings.length).length;
  const rows = [...groupBy(byPriority(findings), ({ rule }) => rule).values()].map((found) => {
    const [first] = found;
    return `  ${String(found.length).padStart(width)}  ${first.severity.padEnd(7)}  ${first.rule}${isFixable(first) ? " (--fix)" : ""}`;
  });
  const steps = [
    findings.some(isFixable) && "Run skillquay lint --fix for the rules marked so.",
    tally({ findings }).errors > 0 &&
      "Gate pull requests now with lint --base origin/main: it fails only on new errors.",
    'To switch a rule off, write "rules: {RULE: off}" in skillquay.yaml.',
  ];
  return ["By rule:", ...rows, `Next: ${steps.filter(Boolean).join("\n      ")}`];
}
