import type { Finding } from "../../../schema/finding.ts";
import { groupBy } from "../../base/collections.ts";
import { digestOf } from "../../base/digest.ts";
import { ancestorsOf, joinPath } from "../../base/paths.ts";
import { isText, unixTextOf } from "../../base/text.ts";
import type { LintResult } from "../../lint/lint-source.ts";
import { isWithholding } from "../../model/finding.ts";
import { readLocations } from "../../tree/index.ts";
import type { Pair } from "./pairs.ts";

/** A finding, and the text that it is about. */
export interface Quoted {
  finding: Finding;
  passage?: string;
}

/** A line that ends like this goes on in the next one. */
const CONTINUES = /(\\|\||&&|-----)\s*$/;

/** A change answers for what was not wrong before it. */
export async function splitFindings(before: LintResult, after: LintResult, pairs: readonly Pair[]) {
  const owners = new Map(pairs.flatMap((pair) => (pair.after ? [[pair.after.path, pair] as const] : [])));
  function formerPathOf(file: string): string {
    const folder = [file, ...ancestorsOf(file)].find((path) => owners.has(path));
    const { before, after } = (folder !== undefined && owners.get(folder)) || {};
    return before && after ? joinPath(before.path, file.slice(after.path.length).replace(/^\//, "")) : file;
  }
  const existing = existingAmong(await withPassages(before), await withPassages(after), formerPathOf);
  const isOld = (finding: Finding) => existing.has(finding);
  return { caused: after.findings.filter((finding) => !isOld(finding)), existing: after.findings.filter(isOld) };
}

/** Findings that read alike cannot be told apart, so one more of them makes them all new. */
export function existingAmong(before: Quoted[], after: Quoted[], formerPathOf = (file: string) => file): Set<Finding> {
  const earlier = groupBy(before, (quoted) => fingerprintOf(quoted, quoted.finding.file));
  const groups = groupBy(after, (quoted) => fingerprintOf(quoted, formerPathOf(quoted.finding.file)));
  const old = [...groups].flatMap(([key, alike]) => ((earlier.get(key)?.length ?? 0) >= alike.length ? alike : []));
  return new Set(old.map(({ finding }) => finding));
}

/**
 * A size or a count that has changed does not make a finding new. Nor does a raised severity, unless it withholds the
 * skill. But a safety finding is new if its text is: the message is the same for a harmless command and a harmful one.
 */
function fingerprintOf({ finding, passage }: Quoted, file: string): string {
  const message = isSafety(finding) ? finding.message : finding.message.replace(/("[^"]*")|\b\d[\d,]*/g, "$1");
  return JSON.stringify([finding.rule, file, message, isWithholding(finding), passage]);
}

const isSafety = ({ rule }: Finding) => rule.startsWith("safety/");

export async function withPassages({ findings, tree }: Pick<LintResult, "findings" | "tree">): Promise<Quoted[]> {
  const byPath = new Map(tree.files.map((file) => [file.path, file]));
  // A member of an archive is not a file of the tree. The whole archive stands for its passage.
  const fileOf = (path: string) => [path, ...ancestorsOf(path)].flatMap((above) => byPath.get(above) ?? [])[0];
  const files = [...new Set(findings.filter(isSafety).flatMap(({ file }) => fileOf(file) ?? []))];
  const contents = await readLocations(files.map(({ locator }) => locator));
  return findings.map((finding) => {
    const file = isSafety(finding) ? fileOf(finding.file) : undefined;
    const bytes = file && contents[files.indexOf(file)];
    if (!(bytes instanceof Uint8Array)) return { finding };
    return { finding, passage: file?.path === finding.file ? passageAt(bytes, finding.line) : digestOf(bytes) };
  });
}

export function passageAt(bytes: Uint8Array, line: number): string {
  if (!isText(bytes)) return digestOf(bytes);
  const lines = unixTextOf(bytes).split("\n");
  const last = lines.findIndex((text, at) => at >= line - 1 && !CONTINUES.test(text));
  const passage = lines.slice(line - 1, last + 1 || undefined);
  return passage.map((text) => text.trim()).join("\n");
}
