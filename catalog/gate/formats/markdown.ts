import type { Finding } from "../../../schema/finding.ts";
import { groupBy } from "../../base/collections.ts";
import { counted, someOf } from "../../base/text.ts";
import type { ChangeSummary, SkillSummary, Tokens } from "../change/summary.ts";
import { byPriority, conclusionOf, describeTally, type Report } from "../report.ts";
import { fromRepository, type PathFormatter } from "./display-paths.ts";
import { code, prose } from "./markdown-text.ts";

/** Four sections of this size fit in a pull-request comment, which GitHub limits to 65,536 characters. */
const SECTION_CHARACTERS = 15_000;
const MAX_ITEMS_NAMED = 20;

/** The report for a reviewer: the job summary, or a comment. */
export function render(report: Report): string {
  const { change, findings, notes } = report;
  const displayPath = fromRepository(report.root);
  const byRule = groupBy(byPriority(findings), ({ severity, rule }) => severity + rule);
  const items = [...byRule.values()].flatMap((found) => findingItems(found, displayPath));
  const blocks = [
    `## Skillquay: ${describeTally(findings)}`,
    conclusionOf(report),
    ...notes.map((note) => `> Note: ${prose(note)}`),
    ...(change ? changeBlocks(change) : []),
    ...section("Findings", items),
  ];
  return blocks.join("\n\n");
}

function changeBlocks({ base, skills, settings }: ChangeSummary): string[] {
  const counts = [...groupBy(skills, ({ status }) => status)].map(([status, { length }]) => `${length} ${status}`);
  const toReview = settings.map(({ what, detail }) => `- ${what}: ${code(detail)}`);
  const head = ["| Skill | Change | Version | Tokens to list | Tokens to load |", "| --- | --- | --- | ---: | ---: |"];
  return [
    `Compared with ${code(base.ref)} at ${code(base.commit.slice(0, 7))}: ${counts.join(", ") || "no skill changed"}.`,
    ...section("Settings to review", toReview),
    ...section("Skills", [...skills.map(skillRow), ...totalRow(skills)], head),
    ...section("What they can newly do", skills.flatMap(gainsItem)),
  ];
}

function section(title: string, lines: string[], head: string[] = []): string[] {
  if (lines.length === 0) return [];
  let characters = 0;
  const shown = lines.filter((line) => {
    characters += line.length + 1;
    return characters <= SECTION_CHARACTERS;
  });
  const more = lines.length - shown.length;
  const rest = more > 0 ? [`And ${counted(more, "more line")}: ${code("--format json")} lists them all.`] : [];
  return [`### ${title}`, [...head, ...shown].join("\n"), ...rest];
}

/** One rule's findings. A hint that they all share is given once. */
function findingItems(findings: [Finding, ...Finding[]], displayPath: PathFormatter): string[] {
  const [{ severity, rule, hint: firstHint }] = findings;
  const isHintShared = findings.length > 1 && findings.every(({ hint }) => hint === firstHint);
  const items = findings.map(
    ({ file, line, message, hint }) =>
      `  - ${code(`${displayPath(file)}:${line}`)}: ${prose(isHintShared ? message : `${message} ${hint}`)}`,
  );
  return [`- **${severity}** ${code(rule)}${isHintShared ? `: ${prose(firstHint)}` : ""}`, ...items];
}

function skillRow(skill: SkillSummary): string {
  const releases = [skill.before, skill.after].filter((release) => release !== undefined);
  const versions = releases.map(({ version }) => (version ? code(version) : "none"));
  return row(
    [code(skill.id), statusOf(skill), fromTo(versions)],
    releases.map(({ tokens }) => tokens),
  );
}

function totalRow(skills: SkillSummary[]): string[] {
  const totals = (["before", "after"] as const).map((when) => {
    const sum = (use: keyof Tokens) => skills.reduce((total, skill) => total + (skill[when]?.tokens[use] ?? 0), 0);
    return { listed: sum("listed"), loaded: sum("loaded") };
  });
  return skills.length > 1 ? [row(["Together", "", ""], totals)] : [];
}

function row(cells: string[], tokens: Tokens[]): string {
  const cost = (use: keyof Tokens) => fromTo(tokens.map((counts) => counts[use].toLocaleString("en")));
  return `| ${[...cells, cost("listed"), cost("loaded")].join(" | ")} |`;
}

function fromTo(values: string[]): string {
  return [...new Set(values)].join(" → ");
}

function statusOf({ status, before, after }: SkillSummary): string {
  const origin = status === "renamed" && before ? ` from ${code(before.id)}` : "";
  const move = before && after && status !== "renamed" && before.path !== after.path ? after.path || "." : undefined;
  const destination = move ? `${status === "moved" ? "" : ", moved"} to ${code(move)}` : "";
  return status + origin + destination + (after?.withheld ? ", **withheld**" : "");
}

function gainsItem({ id, gains, rewritten }: SkillSummary): string[] {
  const lines = [...gains, { what: "rewritten", items: rewritten }]
    .filter(({ items }) => items.length > 0)
    .map(({ what, items }) => `  - ${what}: ${someOf(items.map(code), MAX_ITEMS_NAMED)}`);
  return lines.length > 0 ? [[`- ${code(id)}`, ...lines].join("\n")] : [];
}
