import type { Finding } from "../../../schema/finding.ts";
import { groupBy } from "../../base/collections.ts";
import { ancestorsOf, joinPath } from "../../base/paths.ts";
import { isWithholding } from "../../model/finding.ts";
import { isEdited, type Pair } from "./pairs.ts";

interface Comparison {
  before: readonly Finding[];
  after: readonly Finding[];
  pairs: readonly Pair[];
  changedPaths: ReadonlySet<string>;
}

/**
 * A change answers for whatever was not wrong before, and in what it edits for old errors and safety findings too.
 * Other old warnings would come up on every edit, and bury the new ones.
 */
export function splitFindings({ before, after, pairs, changedPaths }: Comparison): {
  caused: Finding[];
  existing: Finding[];
} {
  const owners = new Map(pairs.flatMap((pair) => (pair.after ? [[pair.after.path, pair] as const] : [])));
  const earlier = groupBy(before, fingerprintOf);

  /** Findings that read alike cannot be told apart, so one more of them makes them all new. */
  function areExisting([finding, ...alike]: [Finding, ...Finding[]]): boolean {
    const folder = [finding.file, ...ancestorsOf(finding.file)].find((path) => owners.has(path));
    const owner = folder === undefined ? undefined : owners.get(folder);
    const isTouched = owner ? isEdited(owner) : changedPaths.has(finding.file);
    if (isTouched && isPressing(finding)) return false;
    const file = owner ? beforeMove(finding.file, owner) : finding.file;
    return (earlier.get(fingerprintOf({ ...finding, file }))?.length ?? 0) > alike.length;
  }

  const existing = new Set([...groupBy(after, fingerprintOf).values()].filter(areExisting).flat());
  return {
    caused: after.filter((found) => !existing.has(found)),
    existing: after.filter((found) => existing.has(found)),
  };
}

function isPressing({ severity, rule }: Finding): boolean {
  return severity === "error" || rule.startsWith("safety/");
}

function beforeMove(file: string, { before, after }: Pair): string {
  if (!before || !after) return file;
  return joinPath(before.path, file.slice(after.path.length).replace(/^\//, ""));
}

/** Raising a rule's severity does not make its old findings new, unless that takes their skills out of the catalog. */
function fingerprintOf(finding: Finding): string {
  return JSON.stringify([finding.rule, finding.file, finding.message, isWithholding(finding)]);
}
