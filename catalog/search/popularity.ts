import type { Skill } from "../../schema/manifest.ts";
import type { UsageCounts } from "../../schema/usage-counts.ts";
import { compareText } from "../base/text.ts";
import type { Catalog } from "../model/catalog.ts";

type Usage = UsageCounts["skills"][number];

/** The skills that were loaded at all, most loaded first. */
export function popularSkills(catalog: Catalog): Skill[] {
  return orderedBy(catalog, ({ loads }) => loads);
}

/** The skills loaded more in the last week than in the week before. */
export function trendingSkills(catalog: Catalog): Skill[] {
  return orderedBy(catalog, growthOf);
}

/** The increase in loads, divided by how much they would vary by chance. */
export function growthOf({ recentLoads, earlierLoads }: Usage): number {
  return (recentLoads - earlierLoads) / Math.sqrt(earlierLoads + 1);
}

function orderedBy(catalog: Catalog, measure: (usage: Usage) => number): Skill[] {
  return (catalog.manifest.usage ?? [])
    .filter((usage) => measure(usage) > 0)
    .sort((a, b) => measure(b) - measure(a) || compareText(a.id, b.id))
    .flatMap(({ id }) => catalog.get(id) ?? [])
    .filter((skill) => !skill.deprecated);
}
