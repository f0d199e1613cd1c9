import { counted, excerpt } from "../../catalog/base/text.ts";
import type { Catalog } from "../../catalog/model/catalog.ts";
import { popularSkills, trendingSkills } from "../../catalog/search/popularity.ts";
import { topicsOf } from "../../catalog/search/topics.ts";
import type { Pack, Skill } from "../../schema/manifest.ts";
import { countWithin, listWithin } from "./token-budget.ts";

const TOPICS_TOKENS = 500;
const LIST_TOKENS = 150;
const MAX_POPULAR = 5;
const MAX_PACKS_SHOWN = 10;

/** The answer to a search for nothing. Its size does not grow with the catalog. */
export async function overview(catalog: Catalog): Promise<string> {
  const { title, description, featured, packs } = catalog.manifest;
  const topics = (await topicsOf(catalog)).map(({ label, skills }) => `${label} (${skills.length})`);
  const everyId = catalog.skills.map(markedId);
  const allFit = countWithin(everyId, TOPICS_TOKENS) === everyId.length;
  const lines = [
    `Catalog${title ? ` "${excerpt(title, 80)}"` : ""}: ${counted(catalog.skills.length, "skill")}.`,
    description && `About: ${excerpt(description, 200)}`,
    listLine("Topics", topics, TOPICS_TOKENS),
    (topics.length === 0 || allFit) && listLine("Skills", everyId, TOPICS_TOKENS),
    listLine("Featured", featured.flatMap((id) => catalog.get(id) ?? []).map(markedId)),
    listLine("Most used", popularSkills(catalog).slice(0, MAX_POPULAR).map(markedId)),
    listLine("Trending", trendingSkills(catalog).slice(0, MAX_POPULAR).map(markedId)),
    ...packs.slice(0, MAX_PACKS_SHOWN).map(packLine),
    listLine(
      "Other packs",
      packs.slice(MAX_PACKS_SHOWN).map(({ name }) => excerpt(name, 64)),
    ),
    `Search with a query${topics.length > 0 ? ", or with a topic as the category" : ""}.`,
  ];
  return lines.filter(Boolean).join("\n");
}

function listLine(name: string, items: readonly string[], tokens = LIST_TOKENS): string {
  return items.length > 0 ? `${name}: ${listWithin(items, tokens)}.` : "";
}

function packLine({ name, description, skills }: Pack): string {
  return listLine(`Pack ${excerpt(name, 64)}${description ? ` (${excerpt(description, 100)})` : ""}`, skills);
}

/** What an agent should know of a skill before it tries to load it. */
export const loadingMarksOf = ({ guards, manualOnly }: Skill) => [
  guards && "(needs installing)",
  manualOnly && "(use only when the user asks)",
];

function markedId(skill: Skill): string {
  return [skill.id, skill.deprecated && "(deprecated)", ...loadingMarksOf(skill)].filter(Boolean).join(" ");
}
