// The paths that a file names. This depends on the file's own bytes alone, and on nothing else in the source.

import { posix } from "node:path";
import { limits } from "../../../schema/limits.ts";
import { isMarkdown } from "../../../schema/names.ts";
import { ancestorsOf, isWithin, parentOf } from "../../base/paths.ts";
import { isText, type Position, positionsIn } from "../../base/text.ts";
import type { Rule } from "../lint-rules/rule.ts";
import { MAX_HITS } from "../lint-rules/run-rules.ts";
import type { OpenFile } from "../open-file.ts";
import { contextsIn } from "./markdown-spans.ts";
import { joinedPathsIn, linksIn, pythonImportsIn, slashedPathsIn, type WrittenPath } from "./path-syntax.ts";

export interface Reference extends Position, Omit<WrittenPath, "offset"> {
  /** `code` is a script or a fenced block, where a path is often one in the user's own project. */
  form: "link" | "inline code" | "code" | "prose";
  /** Names written close by, since `references/rules.md` is often said to be in some other skill. */
  namesNearby?: string[];
}

/** One of a skill's files, with the paths in it that are not the skill's own. */
export interface NamingFile {
  /** Relative to the skill. */
  path: string;
  /** What findings name. */
  sourcePath: string;
  references: Reference[];
}

/** Where no file can be shared, only the paths that lint checks are of use, and most paths are not among them. */
export type ReferenceSearch = "none" | "checked" | "all";

export function referenceSearchFor(canShare: boolean, rules: readonly Rule[]): ReferenceSearch {
  if (canShare) return "all";
  return rules.some((rule) => rule.on?.includes("deadReference")) ? "checked" : "none";
}

/** A bare path in one of the standard's folders is taken for a file of the skill. */
export const SKILL_FOLDER = /^(?:\.\/)?(references|scripts|assets)\//;

/** Data, in which a path sends nobody to a file. */
const INERT = /\.(xsd|xml|svg|csv|tsv|lock|map|jsonl|min\.js|log)$|-lock\.\w+$|(^|\/)evals\.json$/i;
const SCRIPT_WITH_JOINS = /\.(py|[cm]?[jt]s)$/i;
export const HAS_EXTENSION = /[^./]\.[a-z]\w{0,9}$/i;

export const climbs = (path: string) => isWithin(path, "..");

export function referencesIn(file: OpenFile, { isInstructions = false, isThorough = true } = {}): Reference[] {
  if (file.bytes.length > limits.instructionsBytes || INERT.test(file.path) || !isText(file.bytes)) return [];
  const positionOf = positionsIn(file.text);
  const references = new Map<string, Reference>();
  const found = isInstructions || isMarkdown(file.path) ? inMarkdown(file.text, isThorough) : inCode(file);
  for (const [{ offset, written, path, variable, namesNearby }, form] of found) {
    const key = form === "link" ? String(offset) : `${form} ${variable} ${path}`;
    if (references.has(key)) continue;
    const { line, column } = positionOf(offset);
    references.set(key, { written, path, variable, namesNearby, form, line, column });
    if (references.size === MAX_HITS) break;
  }
  return [...references.values()];
}

type Found = Generator<[WrittenPath & Pick<Reference, "namesNearby">, Reference["form"]]>;

function* inMarkdown(text: string, isThorough: boolean): Found {
  const contextAt = contextsIn(text);
  for (const link of linksIn(text)) if (contextAt(link.offset) === "prose") yield [link, "link"];
  for (const found of slashedPathsIn(text)) {
    const { offset, path, variable } = found;
    const isExplicit = climbs(path) || variable === "plugin" || variable === "skill";
    const isBare = !variable && (isThorough || SKILL_FOLDER.test(path)) && HAS_EXTENSION.test(path);
    if (!isExplicit && !isBare) continue;
    const context = contextAt(offset);
    // A link was found above, and one in code is an example of a link. So is the text of a link.
    const isInLink = !variable && /(\]\(<?|\]: <?|\[`?)$/.test(text.slice(Math.max(0, offset - 4), offset));
    if (context === "comment" || isInLink) continue;
    if (context === "inline code")
      yield [isExplicit ? found : { ...found, namesNearby: namesAround(text, offset) }, context];
    else if (context !== "prose" && (isExplicit || isThorough)) yield [found, "code"];
    else if (isExplicit) yield [found, "prose"];
  }
}

const NEARBY = 160;
const NAME_IN_PROSE = /(?<=`|\*\*)[a-z][a-z0-9-]*(?=`|\*\*)|\b[a-z][a-z0-9]*(?:-[a-z0-9]+)+|\b[a-z]+(?= skill)/g;

function namesAround(text: string, offset: number): string[] {
  return [...new Set(text.slice(Math.max(0, offset - NEARBY), offset + NEARBY).match(NAME_IN_PROSE))];
}

function* inCode({ path, text }: OpenFile): Found {
  const all = [
    SCRIPT_WITH_JOINS.test(path) ? joinedPathsIn(text) : slashedPathsIn(text),
    path.endsWith(".py") ? pythonImportsIn(text) : [],
  ];
  for (const paths of all) {
    for (const found of paths) {
      if (found.variable || found.path.startsWith(".") || HAS_EXTENSION.test(found.path)) yield [found, "code"];
    }
  }
}

/** The paths that a skill's files name, less those that lead to another of its own files. */
export function outsideReferencesOf(
  { files, entry }: { files: readonly OpenFile[]; entry: OpenFile },
  search: ReferenceSearch,
): NamingFile[] {
  let own: Set<string> | undefined;
  function isOwn(from: string, { path, variable }: Reference): boolean {
    own ??= new Set([
      ".",
      ...files.flatMap((file) => [file.path, ...ancestorsOf(file.path)]).map((at) => at.normalize()),
    ]);
    // Agents often count a path from the skill's folder, wherever it is written.
    const folders = variable === "plugin" ? [] : [parentOf(from), ""];
    return folders.some((folder) => own?.has(posix.join(folder, path).replace(/\/$/, "").normalize()));
  }
  return files.flatMap((file) => {
    const all = referencesIn(file, { isInstructions: file === entry, isThorough: search === "all" });
    const references = all.filter((reference) => !isOwn(file.path, reference));
    return references.length > 0 ? { path: file.path, sourcePath: file.sourcePath, references } : [];
  });
}
