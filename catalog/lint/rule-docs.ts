import { groupBy } from "../base/collections.ts";
import { allFixes } from "./fixes/index.ts";
import type { Rule } from "./rule.ts";
import { allRules } from "./rules/index.ts";

const MARKER = "<!-- The rest is generated from catalog/lint/rules by npm run generate. -->";

/** The text of docs/rules.md, with all below its marker written afresh. */
export function ruleReference(page: string): string {
  const groups = groupBy(allRules, ({ id }) => id.slice(0, id.indexOf("/")));
  const sections = [...groups].map(([group, rules]) =>
    [`## ${group}/`, tableOf(rules), ...rules.map(sectionOf)].join("\n\n"),
  );
  return `${[page.split(MARKER)[0] + MARKER, ...sections].join("\n\n")}\n`;
}

function tableOf(rules: Rule[]): string {
  const rows = rules.map(
    ({ id, severity, summary }) => `| [${id}](#${id.replace("/", "")}) | ${severity} | ${summary} |`,
  );
  return ["| Rule | Default | Reports |", "| --- | --- | --- |", ...rows].join("\n");
}

function sectionOf(rule: Rule): string {
  const fixes = allFixes.filter((fix) => fix.rule === rule).map(({ does }) => `\`--fix\` ${does}`);
  return [`### ${rule.id}`, `${rule.summary} ${rule.explanation}`, ...fixes].join("\n\n");
}
