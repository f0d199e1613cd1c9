import type { Finding } from "../../../schema/finding.ts";
import type { Problem } from "../../model/finding.ts";
import type { OpenFile } from "../open-file.ts";
import type { OpenSkill } from "../open-skill.ts";
import type { DocumentedRule } from "./examples.ts";

/** What a rule can look at. `shared/` adds dead references, and `lint/rule.ts` what the reader does not have. */
export interface Subjects {
  file: OpenFile;
  skill: OpenSkill;
  /** A skill's other findings, after severities and waivers. */
  findings: { skill: OpenSkill; findings: readonly Finding[] };
}

type Problems = Iterable<Problem & { replaces?: readonly Finding[] }>;

/** The reader's own rules have no `on` and no `check`. */
export interface Rule extends DocumentedRule {
  on?: readonly (keyof Subjects)[];
  check?(subject: never): unknown;
}

/** A rule's findings may be cached by its subject, so it must look at nothing else. Only a source can be waited for. */
interface Check<On extends keyof Subjects> {
  check(subject: Subjects[On]): On extends "source" ? Problems | Promise<Problems> : Problems;
}

export function defineRule<On extends keyof Subjects>(on: On | On[], rule: Omit<Rule, "on" | "check"> & Check<On>) {
  return { ...rule, on: typeof on === "string" ? [on] : on };
}

export type RuleOn<On extends keyof Subjects> = Rule & Check<On>;

export function rulesOn<On extends keyof Subjects>(on: On, rules: readonly Rule[]) {
  return rules.filter((rule): rule is RuleOn<On> => rule.on?.includes(on) ?? false);
}
