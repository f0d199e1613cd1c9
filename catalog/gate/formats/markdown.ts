import type { Finding } from "../../../schema/finding.ts";
import { groupBy } from "../../base/collections.ts";
import { counted } from "../../base/text.ts";
import { byPriority, conclusionOf, describeAutomatic, describeTally, type Report } from "../report.ts";
import { describeOtherPlaces } from "./change-lines.ts";
import { fromRepository, type PathFormatter } from "./display-paths.ts";
import { changeSections, comparisonOf, type Section } from "./markdown-change.ts";
import { code, prose } from "./markdown-text.ts";

/** GitHub limits a comment to 65,536 characters. The rest is left for headings and notes. */
const MAX_CHARACTERS = 60_000;

/** The report for a reviewer: the job summary, or a comment. */
export function render(report: Report): string {
  const { change, findings, notes } = report;
  const displayPath = fromRepository(report.root);
  const itemsOf = (found: Finding[]) =>
    [...groupBy(byPriority(found), ({ severity, rule }) => severity + rule).values()].flatMap((ofRule) =>
      findingItems(ofRule, displayPath),
    );
  const sections = [
    ...(change ? changeSections(change, displayPath) : []),
    { title: "Findings", lines: itemsOf(findings) },
    { title: "Already there, in the skills that it edits", lines: itemsOf(change?.inherited ?? []) },
  ];
  const blocks = [
    `## Skillquay: ${headlineOf(report)}`,
    conclusionOf(report),
    ...notes.map((note) => `> Note: ${prose(note)}`),
    ...(change ? [comparisonOf(change)] : []),
    ...fitted(sections.filter(({ lines }) => lines.length > 0)),
  ];
  return blocks.join("\n\n");
}

function headlineOf({ findings, change }: Report): string {
  const automatic = change ? describeAutomatic(change) : "";
  return describeTally(findings) + (automatic && `; ${automatic}`);
}

/** A short section is shown whole. The long ones share what is left. */
function fitted(sections: Section[]): string[] {
  const sizeOf = ({ lines }: Section) => lines.join("\n").length + 1;
  const shares = new Map<Section, number>();
  let left = MAX_CHARACTERS;
  for (const [index, section] of sections.toSorted((a, b) => sizeOf(a) - sizeOf(b)).entries()) {
    shares.set(section, Math.min(sizeOf(section), left / (sections.length - index)));
    left -= shares.get(section) as number;
  }
  return sections.flatMap((section) => blocksOf(section, shares.get(section) as number));
}

function blocksOf({ title, head = [], lines }: Section, maxCharacters: number): string[] {
  let characters = 0;
  const shown = lines.filter((line) => {
    characters += line.length + 1;
    return characters <= maxCharacters;
  });
  const more = lines.length - shown.length;
  const rest = more > 0 ? [`And ${counted(more, "more line")}: ${code("--format json")} lists them all.`] : [];
  return [`### ${title}`, [...head, ...shown].join("\n"), ...rest];
}

/** One rule's findings. A hint that they all share is given once. */
function findingItems(findings: [Finding, ...Finding[]], displayPath: PathFormatter): string[] {
  const [{ severity, rule, hint: firstHint }] = findings;
  const isHintShared = findings.length > 1 && findings.every(({ hint }) => hint === firstHint);
  const items = findings.map((finding) => {
    const { file, line, message, hint } = finding;
    const words = [
      prose(isHintShared ? message : `${message} ${hint}`),
      ...describeOtherPlaces(finding, displayPath, code),
    ];
    return `  - ${code(`${displayPath(file)}:${line}`)}: ${words.join(" ")}`;
  });
  return [`- **${severity}** ${code(rule)}${isHintShared ? `: ${prose(firstHint)}` : ""}`, ...items];
}
