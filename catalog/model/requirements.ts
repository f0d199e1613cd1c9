// Resolves `metadata.requires` in one catalog.
import type { Skill } from "../../schema/manifest.ts";
import { nameOf, splitReference } from "../../schema/names.ts";
import { groupBy } from "../base/collections.ts";
import { UserError } from "../base/errors.ts";
import { joinPath } from "../base/paths.ts";
import { shortenForMessage } from "../base/text.ts";
import { releasesOf, type SkillResolver } from "./resolve.ts";
import { isInRange } from "./versions.ts";

export type SkillLookup = Pick<SkillResolver, "find" | "resolve">;
type Requirer = Pick<Skill, "id" | "scope" | "plugin" | "requires">;

export interface Requirement {
  /** As the skill wrote it: an id, with any `@range`. */
  written: string;
  range?: string;
  /** The id of the skill that wrote it. */
  by: string;
  /** The id of the skill that it means, if the catalog has one. */
  id?: string;
  /** The release that meets it. */
  skill?: Skill;
  /** Why no release does. */
  problem?: string;
}

/** The name of the skill that a requirement means, without its plugin, scope or range. */
export function requiredNameOf(written: string): string {
  return nameOf(splitReference(written).id.replace(":", "/")).toLowerCase().replace(/^\$/, "");
}

/** What one skill requires itself, each met by the best release in its range. */
export function directRequirementsOf(catalog: SkillLookup, requirer: Requirer): Requirement[] {
  return (requirer.requires ?? []).map((written) => {
    const { id, version: range } = splitReference(written);
    const requirement: Requirement = { written, range, by: requirer.id };
    try {
      const present = requiredSkill(catalog, requirer, id.toLowerCase());
      requirement.id = present.id;
      return { ...requirement, skill: range ? catalog.resolve(`${present.id}@${range}`) : present };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return { ...requirement, problem: error.message };
    }
  });
}

/** Looks in the same plugin first. A skill of another source must be named with its scope. */
function requiredSkill(catalog: SkillLookup, { scope = "", plugin }: Requirer, id: string): Skill {
  const inPlugin = plugin && !/[:/]/.test(id) ? catalog.find(joinPath(scope, `${plugin.name}:${id}`)) : undefined;
  if (inPlugin && (inPlugin.scope ?? "") === scope) return inPlugin;
  const skill = catalog.resolve(joinPath(scope, id));
  if ((skill.scope ?? "") === scope || id.includes("/")) return skill;
  throw new UserError(
    `No skill of its source has the id "${shortenForMessage(id)}", though ${skill.id} has that name.`,
  );
}

export interface Requirements {
  /** One release of each skill that is required, directly or not. Nearest first, and never a skill that was asked about. */
  skills: Skill[];
  unmet: (Requirement & { problem: string })[];
}

/** All that some skills require. A cycle ends where it meets a skill that is already there. */
export function requirementsOf(catalog: SkillLookup, asked: Skill | Skill[]) {
  const roots = [asked].flat();
  const [chosen, tried] = [new Map<string, Skill>(), new Set<string>()];
  for (;;) {
    const reached = new Map(roots.map((root) => [root.id, root]));
    const [rootIds, requirements]: [Set<string>, Requirement[]] = [new Set(reached.keys()), []];
    for (const requirer of reached.values()) {
      for (const requirement of directRequirementsOf(catalog, requirer)) {
        requirements.push(requirement);
        const { skill } = requirement;
        if (skill && !reached.has(skill.id)) reached.set(skill.id, chosen.get(skill.id) ?? skill);
      }
    }
    const isMet = ({ skill, range }: Requirement) => !skill || isInRange(reached.get(skill.id) as Skill, range);
    // Where two ranges meet, a release in both is looked for. Each is tried once, so this ends.
    const triedBefore = tried.size;
    for (const [id, all] of groupBy(requirements, ({ skill }) => skill?.id)) {
      if (id === undefined || rootIds.has(id) || all.every(isMet)) continue;
      const release = releasesOf(catalog.resolve(id)).find((each) => all.every(({ range }) => isInRange(each, range)));
      if (!release || tried.has(id + release.digest)) continue;
      tried.add(id + release.digest);
      chosen.set(id, release);
    }
    if (tried.size > triedBefore) continue;

    const unmet = requirements.flatMap((each) => {
      const taken = each.skill && !isMet(each) ? reached.get(each.skill.id) : undefined;
      const problem = taken ? `${taken.id}@${taken.version} is needed too, and only one can be used.` : each.problem;
      return problem ? { ...each, problem } : [];
    });
    return { skills: [...reached.values()].slice(rootIds.size), unmet, reached, requirements };
  }
}

/** The range that a skill requires of each other, as a lock has it. `*` would leave out a release with no version. */
export function requiredRangesOf(catalog: SkillLookup, skill: Skill): Record<string, string> | undefined {
  const pairs = directRequirementsOf(catalog, skill).flatMap(({ id, range = "latest" }) => (id ? [[id, range]] : []));
  return pairs.length > 0 ? Object.fromEntries(pairs.sort()) : undefined;
}

export function explainUnmet({ by, written, problem }: Requirement): string {
  return `${by} requires ${shortenForMessage(written)}, which is not available. ${problem}`;
}

/** For each id, the requirements that present skills have of it. */
export function requiredBy(catalog: SkillLookup, skills: readonly Skill[]): Map<string | undefined, Requirement[]> {
  const requirements = skills.flatMap((skill) => directRequirementsOf(catalog, skill));
  return groupBy(requirements, ({ skill }) => skill?.id);
}
