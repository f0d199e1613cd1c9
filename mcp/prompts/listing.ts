import type { Prompt } from "@modelcontextprotocol/server";
import { excerpt } from "../../catalog/base/text.ts";
import type { Catalog } from "../../catalog/model/catalog.ts";
import type { Skill } from "../../schema/manifest.ts";

/** Hosts show each prompt as a slash command, so the list must not grow with the catalog. */
const MAX_FEATURED = 10;
const DESCRIPTION_LENGTH = 120;

export const SKILL_PROMPT = {
  name: "skill",
  description: "Use a skill by its id, or find one for a task.",
  arguments: [{ name: "task", description: "A skill's id, or the task in a sentence" }],
} satisfies Prompt;

export function listPrompts(catalog: Catalog): Prompt[] {
  const featured = Array.from(featuredPrompts(catalog), ([name, skill]) => ({
    name,
    description: excerpt(skill.description, DESCRIPTION_LENGTH),
    arguments: [{ name: "task", description: "What to use it for" }],
  }));
  return [SKILL_PROMPT, ...featured];
}

/** The featured skills, by the name of their prompt. A slash command cannot hold the slash of a scoped id. */
export function featuredPrompts(catalog: Catalog): Map<string, Skill> {
  const skills = catalog.manifest.featured.flatMap((id) => catalog.get(id) ?? []);
  const usable = skills.filter(({ id, deprecated }) => !deprecated && id !== SKILL_PROMPT.name);
  return new Map(usable.slice(0, MAX_FEATURED).map((skill) => [skill.id.replaceAll("/", "."), skill]));
}
