// The paths that a file names. This depends on the file's own bytes alone, and on nothing else in the source.

import { limits } from "../../../schema/limits.ts";
import { isMarkdown } from "../../../schema/names.ts";
import { ancestorsOf, baseName, isWithin, pathBelow } from "../../base/paths.ts";
import { isText, positionsIn } from "../../base/text.ts";
import { climbs, pathsMeantBy, type Reference } from "../../model/written-paths.ts";
import type { Rule } from "../lint-rules/rule.ts";
import { MAX_HITS } from "../lint-rules/run-rules.ts";
import type { OpenFile } from "../open-file.ts";
import { contextsIn } from "./markdown-spans.ts";
import { joinedPathsIn, linksIn, type PathInText, pythonImportsIn, slashedPathsIn } from "./path-syntax.ts";

/** A file, with the paths in it that lead out of its skill. */
export interface FileReferences {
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
const IMPORT = /\b(from|import|require) ?\(?["']$/;
export const HAS_EXTENSION = /[^./]\.[a-z]\w{0,9}$/i;

/** Paths in templates and samples are meant for where they will be copied to, and those in a README or a test are for people. */
const NOT_FOR_AGENTS =
  /(^|\/)((assets|readme|changelog|contributing)\b|(tests?|evals|fixtures)\/|\.\w+rc\b)|template|example|sample/i;

export function isForAgents(file: string, skillFolder: string, entry: string): boolean {
  const name = isWithin(file, skillFolder) ? pathBelow(file, skillFolder) : baseName(file);
  return name === entry || !NOT_FOR_AGENTS.test(name);
}

export function referencesIn(file: OpenFile, { isInstructions = false, isThorough = true } = {}): Reference[] {
  if (file.bytes.length > limits.instructionsBytes || INERT.test(file.path) || !isText(file.bytes)) return [];
  const positionOf = positionsIn(file.text);
  const references = new Map<string, Reference>();
  const found = isInstructions || isMarkdown(file.path) ? inMarkdown(file.text, isThorough) : inCode(file, isThorough);
  for (const [{ offset, written, path, variable, namesNearby, isDoubtful }, form] of found) {
    const key = form === "link" ? String(offset) : `${form} ${variable} ${path}`;
    if (references.has(key)) continue;
    const { line, column } = positionOf(offset);
    references.set(key, { written, path, variable, namesNearby, isDoubtful, form, line, column });
    if (references.size === MAX_HITS) break;
  }
  return [...references.values()];
}

type Found = Generator<[PathInText, Reference["form"]]>;

/** Any other path may well be one in the user's project. */
const isExplicit = ({ path, variable }: PathInText) => climbs(path) || variable === "plugin" || variable === "skill";

function* inMarkdown(text: string, isThorough: boolean): Found {
  const contextAt = contextsIn(text);
  const notShipped = new Set<string>();
  for (const link of linksIn(text)) if (contextAt(link.offset) === "prose") yield [link, "link"];
  for (const found of slashedPathsIn(text)) {
    const { offset, path, variable } = found;
    const isBare = !variable && (isThorough || SKILL_FOLDER.test(path)) && HAS_EXTENSION.test(path);
    if (!isExplicit(found) && !isBare) continue;
    const context = contextAt(offset);
    // A link was found above, and one in code is an example of a link. So is the text of a link.
    const isInLink = !variable && /(\]\(<?|\]: <?|\[`?)$/.test(text.slice(Math.max(0, offset - 4), offset));
    if (context === "comment" || isInLink) continue;
    if (isExplicit(found)) {
      yield [found, context === "inline code" || context === "prose" ? context : "code"];
      continue;
    }
    const lead = text.slice(Math.max(0, offset - 80), offset);
    if (context === "inline code") {
      if (NOT_SHIPPED.test(lead)) notShipped.add(path);
      const form = IN_MANY_PROJECTS.test(path) && !SENDS_TO.test(lead) ? "prose" : context;
      yield [{ ...found, namesNearby: namesNear(text, offset), isDoubtful: notShipped.has(path) || undefined }, form];
    } else if (context === "fence" && IN_MANY_PROJECTS.test(path) && RUNS.test(lead) && !notShipped.has(path)) {
      yield [found, "command"];
    } else if (context !== "prose" && isThorough) yield [found, "code"];
  }
}

const NEARBY = 160;
const NAME_IN_PROSE = /(?<=`|\*\*)[a-z][a-z0-9-]*(?=`|\*\*)|\b[a-z][a-z0-9]*(?:-[a-z0-9]+)+|\b[a-z]+(?= skill)/g;

/** Words that lead up to an example, to a file of the user's project, to one that is yet to be made, or to another skill's. */
const NOT_SHIPPED =
  /(?:\be\.g\.|\b(?:for example|such as|your (?:project|repo|app)|do not edit|check (?:if|whether)|(?<!\b(?:this|the) )skill['’]s(?= `$)|(?:creates?|generates?|existing)(?: an?| the)?(?= `$)|(?:save|write|output)\w* (?:\w+ ){0,3}(?:to|as)(?= `$)))[^.\n]{0,60}$/i;

/** Many projects have these folders, so such a path is the skill's only if the text sends the agent there, or lists it. */
const IN_MANY_PROJECTS = /^(?:\.\/)?(?:scripts|assets)\//;
const SENDS_TO =
  /(?:\b(?:see|read|run|load|follow|open|use|execute|copy|call|refer to|reference|template|script)\b[^.`\n]{0,24}`|\b(?:with|via|using|bundled) `|(?:\n *(?:[-*]|\d+\.)|\|) \**`|\b(?:python3?|node|bash|sh|pwsh|tsx|run) )$/i;

/** The start of a command, with no `cd` just above it. */
const RUNS = /(?<!\bcd .*\n?.*)\n[ \t]*(?:\$ )?(?:python3?|node|bash|sh|pwsh|uv run) $/;

function namesNear(text: string, offset: number): string[] {
  return [...new Set(text.slice(Math.max(0, offset - NEARBY), offset + NEARBY).match(NAME_IN_PROSE))];
}

function* inCode({ path, text }: OpenFile, isThorough: boolean): Found {
  const all = [
    SCRIPT_WITH_JOINS.test(path) ? joinedPathsIn(text) : slashedPathsIn(text),
    path.endsWith(".py") ? pythonImportsIn(text) : [],
  ];
  for (const paths of all) {
    for (const found of paths) {
      // A bare import names a package, or a folder of the user's project.
      const isImport = IMPORT.test(text.slice(Math.max(0, found.offset - 12), found.offset));
      if (isImport && !found.variable && !found.path.startsWith(".")) continue;
      const isPath = found.variable || found.path.startsWith(".") || HAS_EXTENSION.test(found.path);
      if (isThorough ? isPath : isExplicit(found)) yield [found, "code"];
    }
  }
}

/** The paths that a skill's files name, less those that lead to another of its own files. */
export function outsideReferencesOf(
  files: readonly OpenFile[],
  entry: string,
  search: ReferenceSearch,
): FileReferences[] | undefined {
  if (search === "none") return undefined;
  let own: Set<string> | undefined;
  function isOwn(file: string, reference: Reference): boolean {
    own ??= new Set(files.flatMap(({ path }) => [path, ...ancestorsOf(path)]).map((path) => path.normalize()));
    return pathsMeantBy(reference, { file, skillFolder: "" }).some((path) => own?.has(path.normalize()));
  }
  return files.flatMap((file) => {
    const all = referencesIn(file, { isInstructions: file.path === entry, isThorough: search === "all" });
    const references = all.filter((reference) => !isOwn(file.path, reference));
    return references.length > 0 ? { path: file.path, sourcePath: file.sourcePath, references } : [];
  });
}
