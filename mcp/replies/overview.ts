import { counted, excerpt } from "../../catalog/base/text.ts";
import type { Catalog } from "../../catalog/model/catalog.ts";
import { popularSkills, trendingSkills } from "../../catalog/search/popularity.ts";
import { topicsOf } from "../../catalog/search/topics.ts";
import type { Pack, Skill } from "../../schema/manifest.ts";
import { countWithin, listWithin } from "./token-budget.ts";

const COVERAGE_TOKENS = 180;
const TOPICS_TOKENS = 500;
const LIST_TOKENS = 150;
const MOST_USED_SHOWN = 5;
const MAX_PACKS_SHOWN = 10;

/** The answer to a search for nothing. Its size does not grow with the catalog. */
export async function overview(catalog: Catalog): Promise<string> {
  const { title, description, featured, packs } = catalog.manifest;
  const topics = (await topicsOf(catalog)).map(({ label, skills }) => `${label} (${skills.length})`);
  const everyId = catalog.skills.map(markedId);
  const lines = [
    `Catalog${title ? ` "${excerpt(title, 80)}"` : ""}: ${counted(catalog.skills.length, "skill")}.`,
    description && `About: ${excerpt(description, 200)}`,
    listLine("Topics", topics, TOPICS_TOKENS),
    (topics.length === 0 || fits(everyId, TOPICS_TOKENS)) && listLine("Skills", everyId, TOPICS_TOKENS),
    listLine("Featured", featured.flatMap((id) => catalog.get(id) ?? []).map(markedId)),
    listLine("Most used", popularSkills(catalog).slice(0, MOST_USED_SHOWN).map(markedId)),
    listLine("Trending", trendingSkills(catalog).slice(0, MOST_USED_SHOWN).map(markedId)),
    ...packs.slice(0, MAX_PACKS_SHOWN).map(packLine),
    listLine(
      "Other packs",
      packs.slice(MAX_PACKS_SHOWN).map(({ name }) => excerpt(name, 64)),
    ),
    `Search with a query${topics.length > 0 ? ", or with a topic as the category" : ""}.`,
  ];
  return lines.filter(Boolean).join("\n");
}

/** One short line on what the catalog holds: its ids while they all fit, or else its topics and then the other ids. */
export async function coverageOf(catalog: Catalog): Promise<string> {
  const ids = catalog.skills.filter(({ manualOnly, deprecated }) => !manualOnly && !deprecated).map(({ id }) => id);
  if (fits(ids, COVERAGE_TOKENS)) return listLine("Skills", ids, COVERAGE_TOKENS);
  const topics = await topicsOf(catalog);
  let labels = topics.map(({ label }) => label);
  if (fits(labels, COVERAGE_TOKENS)) {
    const covered = new Set(topics.flatMap(({ skills }) => skills.map(({ id }) => id)));
    labels = labels.concat(ids.filter((id) => !covered.has(id)));
  }
  return `Topics include: ${labels.slice(0, countWithin(labels, COVERAGE_TOKENS)).join(", ")}.`;
}

function fits(items: readonly string[], tokens: number): boolean {
  return countWithin(items, tokens) === items.length;
}

function listLine(name: string, items: readonly string[], tokens = LIST_TOKENS): string {
  return items.length > 0 ? `${name}: ${listWithin(items, tokens)}.` : "";
}

function packLine({ name, description, skills }: Pack): string {
  return listLine(`Pack ${excerpt(name, 64)}${description ? ` (${excerpt(description, 100)})` : ""}`, skills);
}

function markedId({ id, deprecated, manualOnly }: Skill): string {
  return id + (deprecated ? " (deprecated)" : "") + (manualOnly ? " (use only when the user asks)" : "");
}
