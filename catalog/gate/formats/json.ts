import { safetyScore } from "../../lint/score.ts";
import { withoutSecrets } from "../../model/secret-patterns.ts";
import { type Report, tally } from "../report.ts";

export function render(report: Report): string {
  const { root, findings, change } = report;
  const skills = report.skills.map((skill) => ({
    id: skill.id,
    path: withoutSecrets(skill.path),
    ...safetyScore(skill.findings),
  }));
  return toJson({ root, summary: { skills: skills.length, ...tally(report) }, findings, skills, change });
}

/** GitHub's runner obeys `##[` anywhere in a log. The escape is JSON's own, so the value is unchanged. */
export function toJson(value: unknown): string {
  return JSON.stringify(value, null, 2).replaceAll("##[", "##\\u005b");
}
