import type { Finding } from "../../../schema/finding.ts";
import { oneLine } from "../../base/text.ts";
import { VERSION } from "../../base/version.ts";
import type { Rule } from "../../lint/rule.ts";
import { allRules } from "../../lint/rules/index.ts";
import type { Report } from "../report.ts";
import { fromRepository } from "./display-paths.ts";
import { toJson } from "./json.ts";

export function render({ root, findings }: Report): string {
  const displayPath = fromRepository(root);
  const run = {
    tool: { driver: { name: "Skillquay", version: VERSION, rules: allRules.map(describeRule) } },
    columnKind: "utf16CodeUnits",
    results: findings.map((finding) => resultOf(finding, displayPath(finding.file))),
  };
  return toJson({ $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] });
}

function describeRule({ id, summary, explanation, severity }: Rule) {
  return {
    id,
    shortDescription: { text: summary },
    fullDescription: { text: explanation },
    help: { text: explanation, markdown: explanation },
    defaultConfiguration: { level: severity },
    properties: { tags: [id.startsWith("safety/") ? "security" : "maintainability"] },
  };
}

function resultOf({ rule, severity, line, column, message, hint }: Finding, file: string) {
  const uri = file.toWellFormed().split("/").map(encodeURIComponent).join("/");
  const physicalLocation = { artifactLocation: { uri }, region: { startLine: line, startColumn: column } };
  return {
    ruleId: rule,
    ruleIndex: allRules.findIndex(({ id }) => id === rule),
    level: severity,
    message: { text: literal(`${message} ${hint}`) },
    locations: [{ physicalLocation }],
  };
}

/** In a SARIF message, brackets make a link and braces a placeholder. */
function literal(text: string): string {
  return oneLine(text)
    .replace(/[\\[\]]/g, "\\$&")
    .replace(/[{}]/g, "$&$&");
}
