import type { Catalog } from "../../catalog/model/catalog.ts";
import { rankSkills } from "../../catalog/search/search.ts";

/** The protocol's limit. */
const MAX_VALUES = 100;
const MAX_RANKED = 10;
const MAX_TYPED = 1000;

/** The ids that start with what was typed, then those that contain it. When there are none, the best search hits. */
export async function completeId(catalog: Catalog, typed: string) {
  const text = typed.slice(0, MAX_TYPED).trimStart().toLowerCase().replace(/^[/$]/, "");
  const matches = catalog.skills
    .filter(({ id, deprecated }) => !deprecated && id.includes(text))
    .sort((a, b) => Number(b.id.startsWith(text)) - Number(a.id.startsWith(text)));
  const skills = matches.length > 0 ? matches : await rankSkills(catalog, text, MAX_RANKED);
  const ids = skills.filter(({ deprecated }) => !deprecated).map(({ id }) => id);
  return { values: ids.slice(0, MAX_VALUES), total: ids.length, hasMore: ids.length > MAX_VALUES };
}
