// A report has one finding for each cause. The other places that have it are listed with that finding.
import type { Finding } from "../../schema/finding.ts";
import { groupBy } from "../base/collections.ts";
import { ancestorsOf } from "../base/paths.ts";
import { brokenLink } from "../lint/rules/quality/broken-link.ts";
import { escapingLink, hintForAll } from "../lint/rules/quality/escaping-link.ts";
import { comparePaths } from "../read/discover/in-folders.ts";

export interface ReportedFinding extends Finding {
  alsoAt?: Pick<Finding, "file" | "line" | "column">[];
}

type KeyOf = (finding: Finding) => string | undefined;

export function onceForEachCause(findings: Finding[], skills: readonly { path: string }[]): ReportedFinding[] {
  const folders = new Set(skills.map(({ path }) => path).filter(Boolean));
  const skillsAbove = (file: string) => [...ancestorsOf(file)].filter((folder) => folders.has(folder));
  const keys: KeyOf[] = [
    // Copies of a file have its name, and that of its folder.
    ({ file, line, column, message }) => [file.split("/").slice(-2), line, column, message].join(),
    ({ cause }) => cause,
    ({ rule, severity, cause, file }) => {
      // The paths in a nested skill often count from the outer one.
      if (rule === brokenLink.id) return skillsAbove(file).slice(1).at(-1);
      // A team accepts a risk for a skill, or does not. Errors and counted repeats stay by themselves.
      return rule.startsWith("safety/") && severity === "warning" && cause ? (skillsAbove(file)[0] ?? file) : undefined;
    },
  ];
  return keys.reduce(merged, findings);
}

/** Merges a rule's findings that have the same key. They keep their order, and one without a key stays by itself. */
function merged(findings: ReportedFinding[], keyOf: KeyOf): ReportedFinding[] {
  const groups = groupBy(findings, (finding) => {
    const key = keyOf(finding);
    return key === undefined ? finding : `${finding.rule} ${finding.severity} ${key}`;
  });
  const byFirst = new Map(Array.from(groups.values(), firstOf));
  return findings.flatMap((finding) => byFirst.get(finding) ?? []);
}

function firstOf(group: ReportedFinding[]): [Finding, ReportedFinding] {
  const first = group.reduce((best, each) => (comparePaths(each.file, best.file) < 0 ? each : best));
  if (group.length === 1) return [first, first];
  const others = group.filter((each) => each !== first).map(({ file, line, column }) => ({ file, line, column }));
  const hint = first.rule === escapingLink.id ? hintForAll(first, group) : first.hint;
  return [first, { ...first, hint, alsoAt: [...others, ...group.flatMap((each) => each.alsoAt ?? [])] }];
}
