import type { Finding } from "../../../schema/finding.ts";
import { getOrAdd } from "../../base/collections.ts";
import { counted } from "../../base/text.ts";
import { findingOf, type Problem } from "../../model/finding.ts";
import type { RulePolicy } from "../../model/rule-policy.ts";
import type { OpenFile } from "../open-file.ts";
import type { OpenSkill } from "../open-skill.ts";
import { type Rule, type RuleOn, rulesOn, type Subjects } from "./rule.ts";

/** A file can have millions of one fault. No rule looks further than this. */
export const MAX_HITS = 2000;
/** Findings of one rule. */
const MAX_FOR_A_FILE = 10;

/** The findings of the rules that look at this kind of subject. */
export function runRules<On extends Exclude<keyof Subjects, "source">>(
  rules: readonly Rule[],
  on: On,
  subjects: readonly Subjects[On][],
): Finding[] {
  const problemsOf = (rule: RuleOn<On>) => subjects.map((subject) => rule.check(subject));
  return rulesOn(on, rules).flatMap((rule) => findingsOf(rule, problemsOf(rule)));
}

export function checkFiles(files: readonly OpenFile[], rules: readonly Rule[]): Finding[] {
  return files.flatMap((file) => runRules(rules, "file", [file]));
}

/** Without a policy, every finding stands at its rule's own severity. */
export function checkSkill(skill: OpenSkill, rules: readonly Rule[], policy?: RulePolicy): Finding[] {
  const standing = (found: Finding[]) => policy?.apply(found) ?? found;
  let findings = standing([...checkFiles(skill.files, rules), ...runRules(rules, "skill", [skill])]);
  for (const rule of rulesOn("findings", rules)) {
    for (const { replaces = [], ...problem } of rule.check({ skill, findings })) {
      findings = [...findings.filter((found) => !replaces.includes(found)), ...standing([findingOf(rule, problem)])];
    }
  }
  return findings;
}

type Tally = { count: number; last?: Finding };

/** Keeps a rule's first few problems in each file. The last one kept counts the rest. */
export function findingsOf(rule: Rule, results: Iterable<Problem>[]): Finding[] {
  const findings: Finding[] = [];
  let tallies: Map<string, Tally> | undefined;
  for (const problems of results) {
    for (const problem of problems) {
      tallies ??= new Map();
      // Harmless ones must not use up the room of the others.
      const key = problem.isHarmless ? `${problem.file}\0` : problem.file;
      const tally = getOrAdd(tallies, key, (): Tally => ({ count: 0 }));
      if (++tally.count > MAX_FOR_A_FILE) continue;
      tally.last = findingOf(rule, problem);
      findings.push(tally.last);
    }
  }
  for (const { count, last } of tallies?.values() ?? []) {
    const rest = count - MAX_FOR_A_FILE;
    if (!last || rest <= 0) continue;
    last.message += ` This file has ${count < MAX_HITS ? "" : "at least "}${counted(rest, "more", "more")} like it.`;
    // The rest may have another cause, and a reviewer must hear that they are there.
    if (rule.id.startsWith("safety/")) last.cause = undefined;
  }
  return findings;
}
