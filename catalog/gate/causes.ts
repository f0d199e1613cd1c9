// A report has one finding for each cause. The other places that have it are listed with that finding.
import type { Finding } from "../../schema/finding.ts";
import { limits } from "../../schema/limits.ts";
import { groupBy } from "../base/collections.ts";
import { digestOf } from "../base/digest.ts";
import { joinPath } from "../base/paths.ts";
import type { LintResult } from "../lint/lint-source.ts";
import { comparePaths } from "../read/discover/in-folders.ts";
import { readLocations } from "../tree/index.ts";

type Place = Pick<Finding, "file" | "line" | "column">;

export interface ReportedFinding extends Finding {
  alsoAt?: Place[];
}

/** `digests` are by path. The same finding in identical files has one cause, whatever its rule says. */
export function onceForEachCause(findings: Finding[], digests?: ReadonlyMap<string, string>): ReportedFinding[] {
  const ofOriginals = merged(
    findings,
    (finding) => digests?.has(finding.file) && wordingOf(finding) + digests.get(finding.file),
  );
  return merged(ofOriginals, ({ rule, severity, cause }) => cause !== undefined && `${rule} ${severity} ${cause}`);
}

/** The digests of the files that may be copies: those with a finding that another file has too. */
export async function digestsOfCopies({ findings, tree, reading }: LintResult): Promise<Map<string, string>> {
  const alike = [...groupBy(findings, wordingOf).values()].filter(({ length }) => length > 1);
  const paths = new Set(alike.flat().map(({ file }) => file));
  const digests = new Map<string, string>();
  if (paths.size === 0) return digests;
  for (const { path, release } of reading.records) {
    for (const file of release.files) {
      const inSource = joinPath(path, file.path);
      if (paths.has(inSource)) digests.set(inSource, file.digest);
    }
  }
  const outsideSkills = tree.files.filter(
    ({ path, size }) => paths.has(path) && !digests.has(path) && size <= limits.fileBytes,
  );
  const contents = await readLocations(outsideSkills.map(({ locator }) => locator));
  for (const [index, { path }] of outsideSkills.entries()) {
    const bytes = contents[index];
    if (bytes instanceof Uint8Array) digests.set(path, digestOf(bytes));
  }
  return digests;
}

function wordingOf({ rule, severity, line, column, message }: Finding): string {
  return `${rule} ${severity} ${line}:${column} ${message}`;
}

/** The findings keep their order. One without a key stays by itself. */
function merged(findings: ReportedFinding[], keyOf: (finding: Finding) => string | false | undefined) {
  const replacements = new Map<Finding, ReportedFinding | []>();
  for (const [key, group] of groupBy(findings, keyOf)) {
    if (!key || group.length === 1) continue;
    const first = group.reduce((best, each) => (comparePaths(each.file, best.file) < 0 ? each : best));
    const others = group.filter((each) => each !== first).map(({ file, line, column }) => ({ file, line, column }));
    for (const each of group) replacements.set(each, []);
    replacements.set(first, { ...first, alsoAt: [...others, ...group.flatMap((each) => each.alsoAt ?? [])] });
  }
  return findings.flatMap((finding) => replacements.get(finding) ?? finding);
}
