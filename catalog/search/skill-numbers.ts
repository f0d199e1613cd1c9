import type { Skill } from "../../schema/manifest.ts";
import type { Catalog } from "../model/catalog.ts";
import { damagedIndex } from "../search-index/format.ts";
import { bisect } from "../search-index/lists.ts";

export function skillAt(catalog: Catalog, skillNumber: number): Skill {
  const skill = catalog.skills[skillNumber];
  if (!skill) throw damagedIndex();
  return skill;
}

export function skillsAt(catalog: Catalog, skillNumbers: Iterable<number>): Skill[] {
  return Array.from(skillNumbers, (skillNumber) => skillAt(catalog, skillNumber));
}

export function numberOf({ skills }: Catalog, id: string): number | undefined {
  const skillNumber = bisect(skills.length, (at) => (skills[at]?.id ?? "") < id);
  return skills[skillNumber]?.id === id ? skillNumber : undefined;
}
