import type { Finding } from "../../../schema/finding.ts";
import { groupBy } from "../../base/collections.ts";
import { oneLine } from "../../base/text.ts";
import { describeGains } from "../../lint/capabilities/kinds.ts";
import { allFixes } from "../../lint/fixes/index.ts";
import type { CapabilityChange, ChangeSummary, SkillSummary } from "../change/summary.ts";
import { byPriority, conclusionOf, type Report, tally } from "../report.ts";
import { describeNewlyShared, describeOtherPlaces, describeSetting, describeSource } from "./change-lines.ts";
import { fromWorkingDirectory, type PathFormatter } from "./display-paths.ts";

export function render(report: Report): string {
  const { change } = report;
  const displayPath = fromWorkingDirectory(report.root);
  const findings = report.findings.map((finding) => describeFinding(finding, displayPath));
  const summary = change ? describeChange(change, displayPath) : summaryByRule(report.findings);
  return [findings, summary, [conclusionOf(report)]].flatMap((lines) => lines.join("\n") || []).join("\n\n");
}

function describeFinding(finding: Finding, displayPath: PathFormatter): string {
  const { file, line, column, severity, message, rule, hint } = finding;
  const heading = `${displayPath(file)}:${line}:${column}: ${severity}: ${message} [${rule}]`;
  return [heading, hint, ...describeOtherPlaces(finding, displayPath)].map(oneLine).join("\n    ");
}

function describeChange(
  { skills, plugins, sources, newlyShared, settings }: ChangeSummary,
  displayPath: PathFormatter,
) {
  return [
    ...skills.flatMap((skill) => [headingOf(skill), ...describeShared(skill), ...describeCapabilities(skill)]),
    ...plugins.flatMap((plugin) => [
      oneLine(`${plugin.kind} ${plugin.name}: ${plugin.status}`),
      ...describeCapabilities(plugin),
    ]),
    ...newlyShared.map((file) => oneLine(`Newly shared: ${describeNewlyShared(file)}`)),
    ...sources.map((source) => oneLine(`source ${describeSource(source)}`)),
    ...settings.map((setting) => oneLine(`Config: ${describeSetting(setting, displayPath)}`)),
  ];
}

function headingOf({ id, status, before, after }: SkillSummary): string {
  const versions = [...new Set([before?.version, after?.version])].filter(Boolean).join(" -> ");
  const origin = status === "renamed" ? ` from ${before?.id}` : "";
  return oneLine(`${id}: ${status}${origin}${versions && ` (${versions})`}${after?.withheld ? ", withheld" : ""}`);
}

function describeShared({ shared }: SkillSummary): string[] {
  return shared.length > 0 ? [`    shared files: ${oneLine(shared.join(", "))}`] : [];
}

function describeCapabilities({ gains, rewritten }: CapabilityChange): string[] {
  const lines = describeGains(gains).map((line) => `new ${line}`);
  if (rewritten.length > 0) lines.push(`rewritten: ${oneLine(rewritten.join(", "))}`);
  return lines.map((line) => `    ${line}`);
}

/** Fewer are taken in at a glance. */
const MIN_FINDINGS = 5;

/** For a repository with many findings: how many each rule has, and what to do next. */
function summaryByRule(findings: Report["findings"]): string[] {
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
    findings.some(({ alsoAt }) => alsoAt) && "A cause is reported once: --format json lists all its places.",
    'To switch a rule off, write "rules: {RULE: off}" in skillquay.yaml.',
  ];
  return ["By rule:", ...rows, `Next: ${steps.filter(Boolean).join("\n      ")}`];
}
