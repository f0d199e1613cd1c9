import type { Finding } from "../../../schema/finding.ts";
import { oneLine } from "../../base/text.ts";
import { describeGains } from "../../lint/capabilities/describe.ts";
import type { Abilities, ChangeSummary, SkillSummary } from "../change/summary.ts";
import { conclusionOf, type Report } from "../report.ts";
import { summaryByRule } from "./by-rule.ts";
import { fromWorkingDirectory } from "./display-paths.ts";

export function render(report: Report): string {
  const displayPath = fromWorkingDirectory(report.root);
  const findings = report.findings.map((finding) => describeFinding(finding, displayPath(finding.file)));
  const summary = report.change ? describeChange(report.change) : [];
  const byRule = report.change ? [] : summaryByRule(report.findings);
  const sections = [findings, summary, [...byRule, conclusionOf(report)]];
  return sections.flatMap((lines) => lines.join("\n") || []).join("\n\n");
}

function describeFinding({ line, column, severity, message, rule, hint }: Finding, file: string): string {
  return `${oneLine(`${file}:${line}:${column}: ${severity}: ${message} [${rule}]`)}\n    ${oneLine(hint)}`;
}

function describeChange({ skills, settings }: ChangeSummary): string[] {
  const toReview = settings.map(({ what, detail }) => oneLine(`Config: ${what}: ${detail}`));
  return [...skills.flatMap(describeSkill), ...toReview];
}

function describeSkill({ id, status, before, after, ...abilities }: SkillSummary): string[] {
  const versions = [...new Set([before?.version, after?.version])].filter(Boolean).join(" -> ");
  const origin = status === "renamed" ? ` from ${before?.id}` : "";
  return [oneLine(`${id}: ${status}${origin}${versions && ` (${versions})`}`), ...describeAbilities(abilities)];
}

function describeAbilities({ gains, rewritten }: Abilities): string[] {
  const lines = describeGains(gains).map((line) => `new ${line}`);
  if (rewritten.length > 0) lines.push(`rewritten: ${oneLine(rewritten.join(", "))}`);
  return lines.map((line) => `    ${line}`);
}
