import { withoutSecrets } from "../../model/secret-patterns.ts";
import { type Report, tally } from "../report.ts";

export async function render(report: Report): Promise<string> {
  const scores = await report.scores();
  const { root, findings, change } = report;
  const skills = report.skills.map((skill) => ({
    id: skill.id,
    path: withoutSecrets(skill.path),
    ...scores.get(skill.id),
  }));
  return toJson({ root, summary: { skills: skills.length, ...tally(report) }, findings, skills, change });
}

/** GitHub's runner obeys `##[` anywhere in a log. The escape is JSON's own, so the value is unchanged. */
export function toJson(value: unknown): string {
  return JSON.stringify(value, null, 2).replaceAll("##[", "##\\u005b");
}
