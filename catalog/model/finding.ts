import type { Finding, Severity } from "../../schema/finding.ts";
import { compareText } from "../base/text.ts";
import { withoutSecrets } from "./secret-patterns.ts";

type RuleGroup = "spec" | "portability" | "quality" | "safety" | "release" | "search";

/** What a rule found. The position is the file's start when the whole file is meant. */
export interface Problem extends Pick<Finding, "isHarmless"> {
  file: string;
  line?: number;
  column?: number;
  message: string;
  hint: string;
  /** Completes "FILE is missing: …", when the source could not supply it. Every command then says so. */
  omission?: string;
  /** Problems that one decision ends have the same, and are reported once. It is published like the message. */
  cause?: string;
  /** For a lesser case of a rule whose findings are errors. */
  isLesser?: boolean;
}

export type TextLocation = Pick<Problem, "file" | "line" | "column">;

export interface RuleInfo {
  id: `${RuleGroup}/${string}`;
  severity: Severity;
  /** One line, for the rule reference and SARIF. */
  summary: string;
  /** Why it matters, in Markdown. */
  explanation: string;
}

/** Every finding is made here, so no rule can print a secret that it came across. */
export function findingOf(rule: { id: string; severity: Severity }, problem: Problem): Finding {
  const { file, line = 1, column = 1, message, hint, omission, cause, isLesser, isHarmless } = problem;
  const words = { message: withoutSecrets(message), hint: withoutSecrets(hint) };
  const rest = {
    ...(omission && { omission }),
    ...(cause && { cause: withoutSecrets(cause) }),
    ...(isHarmless && { isHarmless }),
  };
  return { rule: rule.id, severity: isLesser ? "warning" : rule.severity, file, line, column, ...words, ...rest };
}

/** Certain harm: the skill is withheld from every channel. */
export function isWithholding({ rule, severity }: Pick<Finding, "rule" | "severity">): boolean {
  return severity === "error" && rule.startsWith("safety/");
}

/** In a file that no agent loads, a risky command is harmless, but a secret is not. */
export function mattersInAnyFile(rule: string, severity: Severity): boolean {
  return isWithholding({ rule, severity }) || rule === "safety/possible-secret";
}

/** Sorted, and each once: a file inside two skills is checked twice. */
export function inOrder(findings: Finding[]): Finding[] {
  const sorted = findings.toSorted(byPlace);
  const seen = new Set<string>();
  const keyOf = ({ cause, ...said }: Finding) => JSON.stringify(said);
  return sorted.filter((finding, index) => {
    const previous = sorted[index - 1];
    if (!previous || byPlace(previous, finding) !== 0) return true;
    return !seen.add(keyOf(previous)).has(keyOf(finding));
  });
}

function byPlace(a: Finding, b: Finding): number {
  return compareText(a.file, b.file) || a.line - b.line || a.column - b.column || compareText(a.rule, b.rule);
}
