import type { Skill } from "../../schema/manifest.ts";
import type { Catalog } from "../model/catalog.ts";
import { skillsAt } from "./skill-numbers.ts";

export interface Topic {
  /** Unique within a catalog. It may hold any text, so make a slug of it for a URL. */
  label: string;
  skills: Skill[];
}

/** What the catalog covers, largest topic first. A skill may be in several topics, or in none. */
export async function topicsOf(catalog: Catalog): Promise<Topic[]> {
  const { labels, topics } = await catalog.searchIndex();
  return Array.from({ length: topics.length }, (_, topic) => ({
    label: labels.at(topic),
    skills: skillsAt(catalog, topics.at(topic)),
  }));
}
