import type { Finding } from "../../../schema/finding.ts";
import { oneLine } from "../../base/text.ts";
import type { ChangeSummary, SkillSummary } from "../change/summary.ts";
import { conclusionOf, type Report } from "../report.ts";
import { fromWorkingDirectory } from "./display-paths.ts";

export function render(report: Report): string {
  const displayPath = fromWorkingDirectory(report.root);
  const findings = report.findings.map((finding) => describeFinding(finding, displayPath(finding.file)));
  const sections = [findings, report.change ? describeChange(report.change) : [], [conclusionOf(report)]];
  return sections.flatMap((lines) => lines.join("\n") || []).join("\n\n");
}

function describeFinding({ line, column, severity, message, rule, hint }: Finding, file: string): string {
  return `${oneLine(`${file}:${line}:${column}: ${severity}: ${message} [${rule}]`)}\n    ${oneLine(hint)}`;
}

function describeChange({ skills, settings }: ChangeSummary): string[] {
  const toReview = settings.map(({ what, detail }) => oneLine(`Config: ${what}: ${detail}`));
  return [...skills.flatMap(describeSkill), ...toReview];
}

function describeSkill({ id, status, before, after, gains, rewritten }: SkillSummary): string[] {
  const versions = [...new Set([before?.version, after?.version])].filter(Boolean).join(" -> ");
  const origin = status === "renamed" ? ` from ${before?.id}` : "";
  const abilities = gains.map(({ what, items }) => `    new ${what}: ${oneLine(items.join(", "))}`);
  if (rewritten.length > 0) abilities.push(`    rewritten: ${oneLine(rewritten.join(", "))}`);
  return [oneLine(`${id}: ${status}${origin}${versions && ` (${versions})`}`), ...abilities];
}
