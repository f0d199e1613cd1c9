import type { Finding } from "../../../schema/finding.ts";
import { counted } from "../../base/text.ts";
import { findingOf, type Problem } from "../../model/finding.ts";
import type { OpenFile } from "../open-file.ts";
import type { OpenSkill } from "../open-skill.ts";
import type { SkillRule } from "./skill-rule.ts";

/** A file can have millions of one fault. No rule looks further than this. */
export const MAX_HITS = 2000;
/** Findings of one rule. */
export const MAX_FOR_A_FILE = 10;

export function checkSkill(skill: OpenSkill, rules: readonly SkillRule[]): Finding[] {
  const findings = checkFiles(skill.files, rules);
  for (const rule of rules) {
    if (rule.checkSkill) collect(findings, rule, rule.checkSkill(skill));
  }
  return findings;
}

export function mergeFindings(findings: Finding[], skill: OpenSkill, rules: readonly SkillRule[]): Finding[] {
  return findings.length === 0
    ? findings
    : rules.reduce((merged, rule) => rule.merge?.(merged, skill) ?? merged, findings);
}

export function checkFiles(files: readonly OpenFile[], rules: readonly SkillRule[]): Finding[] {
  const findings: Finding[] = [];
  for (const file of files) {
    for (const rule of rules) {
      if (rule.checkFile) collect(findings, rule, rule.checkFile(file));
    }
  }
  return findings;
}

/** Keeps a rule's first few problems in each file. The last one kept counts the rest. */
export function collect(findings: Finding[], rule: SkillRule, problems: Iterable<Problem>): void {
  let tallies: Map<string, { count: number; last?: Finding }> | undefined;
  for (const problem of problems) {
    tallies ??= new Map();
    const tally = tallies.get(problem.file) ?? { count: 0 };
    tallies.set(problem.file, tally);
    if (++tally.count > MAX_FOR_A_FILE) continue;
    tally.last = findingOf(rule, problem);
    findings.push(tally.last);
  }
  for (const { count, last } of tallies?.values() ?? []) {
    const rest = count - MAX_FOR_A_FILE;
    if (last && rest > 0)
      last.message += ` This file has ${count < MAX_HITS ? "" : "at least "}${counted(rest, "more", "more")} like it.`;
  }
}
