import type { Finding } from "../../../schema/finding.ts";
import type { Problem, RuleInfo } from "../../model/finding.ts";
import type { OpenFile } from "../open-file.ts";
import type { OpenSkill } from "../open-skill.ts";
import type { DeadReference } from "../shared/check-references.ts";

type ExampleFile = string | Uint8Array | { symlink: string } | { submodule: true };

/** The files of a source, or text to end the SKILL.md of a sound skill. See `examples.ts`. */
export type Example = string | Partial<Record<string, ExampleFile>>;

/** What a rule can look at. `lint/rule.ts` adds those that the reader does not have. */
export interface Subjects {
  file: OpenFile;
  skill: OpenSkill;
  deadReference: DeadReference;
  /** A skill's other findings, after severities and waivers. */
  findings: { skill: OpenSkill; findings: readonly Finding[] };
}

type Problems = Iterable<Problem & { replaces?: readonly Finding[] }>;

/** The reader's own rules have no `on` and no `check`. */
export interface Rule extends RuleInfo {
  on?: readonly (keyof Subjects)[];
  /** Run by the tests: each of `fires` gets a finding, and none of the look-alikes in `passes` does. */
  examples?(): { fires: Example[]; passes: Example[] };
  check?(subject: never): unknown;
}

export type SkillRule = Rule;

/** A rule's findings may be cached by its subject, so it must look at nothing else. Only a source can be waited for. */
interface Check<On extends keyof Subjects> {
  check(subject: Subjects[On]): On extends "source" ? Problems | Promise<Problems> : Problems;
}

export function defineRule<On extends keyof Subjects>(on: On | On[], rule: Omit<Rule, "on" | "check"> & Check<On>) {
  return { ...rule, on: typeof on === "string" ? [on] : on };
}

export function rulesOn<On extends keyof Subjects>(on: On, rules: readonly Rule[]) {
  return rules.filter((rule): rule is Rule & Check<On> => rule.on?.includes(on) ?? false);
}
