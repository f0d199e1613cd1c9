import { groupBy } from "../../base/collections.ts";
import { someOf } from "../../base/text.ts";
import { type Gain, hasLineEach, isAutomatic } from "../../lint/capabilities/kinds.ts";
import type { ChangeSummary, SkillSummary, Tokens } from "../change/summary.ts";
import { describeNewlyShared, describeSetting, describeSource } from "./change-lines.ts";
import type { PathFormatter } from "./display-paths.ts";
import { code, commandCode, prose } from "./markdown-text.ts";

export interface Section {
  title: string;
  /** The first lines of a table. */
  head?: string[];
  lines: string[];
}

const MAX_ITEMS_NAMED = 50;

export function comparisonOf({ base, skills, plugins }: ChangeSummary): string {
  const counts = [...groupBy(skills, ({ status }) => status)].map(([status, { length }]) => `${length} ${status}`);
  const others = plugins.map(({ kind, name, status }) => `${kind} ${code(name)} ${status}`);
  const besides = others.length > 0 ? ` Besides skills: ${someOf(others, 10)}.` : "";
  return `Compared with ${code(base.ref)} at ${code(base.commit.slice(0, 7))}: ${counts.join(", ") || "no skill changed"}.${besides}`;
}

export function changeSections(change: ChangeSummary, displayPath: PathFormatter): Section[] {
  const { skills, plugins, sources, newlyShared, settings } = change;
  const subjects = [
    ...plugins.map((plugin) => ({ ...plugin, title: `${plugin.kind} ${code(plugin.name)}` })),
    ...skills.map((skill) => ({ ...skill, title: code(skill.id) })),
  ];
  const itemsOf = (isWanted: (gain: Gain) => boolean) =>
    subjects.flatMap(({ title, gains, rewritten }) => {
      const lines = [...gains, { what: "rewritten", items: rewritten }].filter(isWanted).flatMap(gainLines);
      return lines.length > 0 ? [`- ${title}`, ...lines] : [];
    });
  const head = ["| Skill | Change | Version | Tokens to list | Tokens to load |", "| --- | --- | --- | ---: | ---: |"];
  return [
    { title: "What will run unasked", lines: itemsOf(isAutomatic) },
    { title: "Newly shared files", lines: newlyShared.map((file) => `- ${describeNewlyShared(file, code)}`) },
    { title: "Settings to review", lines: settings.map((each) => `- ${describeSetting(each, displayPath, code)}`) },
    { title: "Sources", lines: sources.map((source) => `- ${describeSource(source, code, prose)}`) },
    { title: "Skills", head, lines: [...skills.map(skillRow), ...totalRow(skills)] },
    { title: "What they can newly do", lines: itemsOf((gain) => !isAutomatic(gain)) },
  ];
}

function gainLines(gain: Gain): string[] {
  const items = gain.items.map(commandCode);
  const lines = hasLineEach(gain) || items.length === 0 ? items : [someOf(items, MAX_ITEMS_NAMED)];
  return lines.map((line) => `  - ${gain.what}: ${line}`);
}

function skillRow(skill: SkillSummary): string {
  const releases = [skill.before, skill.after].filter((release) => release !== undefined);
  const versions = releases.map(({ version }) => (version ? code(version) : "none"));
  const tokens = releases.map((release) => release.tokens);
  return row([code(skill.id), statusOf(skill), fromTo(versions)], tokens);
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

function statusOf({ status, before, after, shared }: SkillSummary): string {
  const origin = status === "renamed" && before ? ` from ${code(before.id)}` : "";
  const move = before && after && status !== "renamed" && before.path !== after.path ? after.path || "." : undefined;
  const destination = move ? `${status === "moved" ? "" : ", moved"} to ${code(move)}` : "";
  const files = shared.length > 0 ? `, with shared ${someOf(shared.map((path) => code(path)))}` : "";
  return status + origin + destination + files + (after?.withheld ? ", **withheld**" : "");
}
