import type { Catalog } from "../../catalog/model/catalog.ts";
import { popularSkills } from "../../catalog/search/popularity.ts";
import type { Skill } from "../../schema/manifest.ts";

/** The featured skills and then the most used, each once. They come first wherever an agent is given skills. */
export function prominentSkills(catalog: Catalog): Skill[] {
  const featured = catalog.manifest.featured.flatMap((id) => catalog.get(id) ?? []);
  return [...new Set([...featured, ...popularSkills(catalog)])].filter(isOffered);
}

/** The skills that a model may choose by itself, prominent ones first. */
export function offeredSkills(catalog: Catalog): Skill[] {
  return [...new Set([...prominentSkills(catalog), ...catalog.skills.filter(isOffered)])];
}

export const isOffered = ({ manualOnly, deprecated }: Skill) => !manualOnly && !deprecated;
