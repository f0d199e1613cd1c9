import type { Finding } from "../../../schema/finding.ts";
import { oneLine } from "../../base/text.ts";
import { describeGains } from "../../lint/capabilities/describe.ts";
import type { Abilities, ChangeSummary, SkillSummary } from "../change/summary.ts";
import { conclusionOf, type Report } from "../report.ts";
import { summaryByRule } from "./by-rule.ts";
import { describeNewlyShared, describeSetting, describeSource } from "./change-lines.ts";
import { fromWorkingDirectory, type PathFormatter } from "./display-paths.ts";

export function render(report: Report): string {
  const { change } = report;
  const displayPath = fromWorkingDirectory(report.root);
  const findings = report.findings.map((finding) => describeFinding(finding, displayPath(finding.file)));
  const summary = change ? describeChange(change, displayPath) : summaryByRule(report.findings);
  return [findings, summary, [conclusionOf(report)]].flatMap((lines) => lines.join("\n") || []).join("\n\n");
}

function describeFinding({ line, column, severity, message, rule, hint }: Finding, file: string): string {
  return `${oneLine(`${file}:${line}:${column}: ${severity}: ${message} [${rule}]`)}\n    ${oneLine(hint)}`;
}

function describeChange(
  { skills, plugins, sources, newlyShared, settings }: ChangeSummary,
  displayPath: PathFormatter,
): string[] {
  return [
    ...skills.flatMap((skill) => [headingOf(skill), ...describeShared(skill), ...describeAbilities(skill)]),
    ...plugins.flatMap((plugin) => [
      oneLine(`${plugin.kind} ${plugin.name}: ${plugin.status}`),
      ...describeAbilities(plugin),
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

function describeAbilities({ gains, rewritten }: Abilities): string[] {
  const lines = describeGains(gains).map((line) => `new ${line}`);
  if (rewritten.length > 0) lines.push(`rewritten: ${oneLine(rewritten.join(", "))}`);
  return lines.map((line) => `    ${line}`);
}
