import { excerpt, oneLine } from "../../base/text.ts";
import { VERSION } from "../../base/version.ts";
import type { Rule } from "../../lint/rule.ts";
import { allRules } from "../../lint/rules/index.ts";
import type { ReportedFinding } from "../causes.ts";
import type { NewlyShared } from "../change/summary.ts";
import { byPriority, type Report } from "../report.ts";
import { describeNewlyShared } from "./change-lines.ts";
import { fromRepository, type PathFormatter } from "./display-paths.ts";
import { toJson } from "./json.ts";

/** Code scanning refuses a file with more. */
const MAX_RESULTS = 25_000;
const MAX_RELATED = 100;
const MAX_DESCRIPTION = 1024;
/** Code scanning calls these scores critical and medium, and by default only the first blocks a merge. */
const SECURITY_SEVERITY = { error: "9.0", warning: "5.0" };

export function render({ root, findings, change }: Report): string {
  const displayPath = fromRepository(root);
  const run = {
    tool: { driver: { name: "Skillquay", version: VERSION, rules: allRules.map(describeRule) } },
    columnKind: "utf16CodeUnits",
    results: [
      ...byPriority(findings).map((finding) => resultOf(finding, displayPath)),
      ...(change?.newlyShared ?? []).map((file) => noteOf(file, displayPath(file.path))),
    ].slice(0, MAX_RESULTS),
  };
  return toJson({ $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] });
}

function describeRule({ id, summary, explanation, severity }: Rule) {
  return {
    id,
    name: id,
    shortDescription: { text: summary },
    fullDescription: { text: excerpt(explanation, MAX_DESCRIPTION) },
    help: { text: explanation, markdown: explanation },
    defaultConfiguration: { level: severity },
    properties: id.startsWith("safety/")
      ? { tags: ["security"], "security-severity": SECURITY_SEVERITY[severity] }
      : { tags: ["maintainability"], "problem.severity": severity },
  };
}

function resultOf(
  { rule, severity, file, line, column, message, hint, alsoAt }: ReportedFinding,
  displayPath: PathFormatter,
) {
  return {
    ruleId: rule,
    ruleIndex: allRules.findIndex(({ id }) => id === rule),
    level: severity,
    message: { text: literal(`${message} ${hint}`) },
    locations: locationsOf(displayPath(file), line, column),
    relatedLocations: alsoAt
      ?.slice(0, MAX_RELATED)
      .flatMap((at) => locationsOf(displayPath(at.file), at.line, at.column)),
  };
}

/** A note blocks no merge. */
function noteOf(shared: NewlyShared, file: string) {
  const message = { text: literal(`Newly shared: ${describeNewlyShared(shared)}.`) };
  return { ruleId: "newly-shared", level: "note", message, locations: locationsOf(file, 1, 1) };
}

function locationsOf(file: string, line: number, column: number) {
  const uri = file.toWellFormed().split("/").map(encodeURIComponent).join("/");
  const region = { startLine: line, startColumn: column, endLine: line };
  return [{ physicalLocation: { artifactLocation: { uri }, region } }];
}

/** In a SARIF message, brackets make a link and braces a placeholder. */
function literal(text: string): string {
  return oneLine(text)
    .replace(/[\\[\]]/g, "\\$&")
    .replace(/[{}]/g, "$&$&");
}
