// Resolves `metadata.requires` in one catalog.
import type { Skill } from "../../schema/manifest.ts";
import { nameOf, splitReference } from "../../schema/names.ts";
import { UserError } from "../base/errors.ts";
import { joinPath } from "../base/paths.ts";
import { shortenForMessage } from "../base/text.ts";
import { atRelease, type SkillResolver } from "./resolve.ts";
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
  /** One release of each skill that is required, directly or not. Nearest first, and never the skill itself. */
  skills: Skill[];
  unmet: (Requirement & { problem: string })[];
}

/** All that a skill requires. A cycle ends where it meets a skill that is already there. */
export function requirementsOf(catalog: SkillLookup, root: Skill): Requirements {
  const chosen = new Map([[root.id, root]]);
  // Each choice is revised at most once, so this ends.
  for (;;) {
    const { reached, requirements } = walk(catalog, root, chosen);
    const isMet = ({ skill, range }: Requirement) => !skill || isInRange(reached.get(skill.id) as Skill, range);
    const revised = requirements
      .flatMap((each) => (each.skill && !isMet(each) && !chosen.has(each.skill.id) ? each.skill.id : []))
      .map((id) => releaseForAll(catalog, id, requirements))
      .find(Boolean);
    if (revised) {
      chosen.set(revised.id, revised);
      continue;
    }
    const unmet = requirements.flatMap((each) => {
      const taken = each.skill && !isMet(each) ? reached.get(each.skill.id) : undefined;
      const problem = taken ? `${taken.id}@${taken.version} is needed too, and only one can be used.` : each.problem;
      return problem ? { ...each, problem } : [];
    });
    return { skills: [...reached.values()].slice(1), unmet };
  }
}

function walk(catalog: SkillLookup, root: Skill, chosen: ReadonlyMap<string, Skill>) {
  const reached = new Map([[root.id, root]]);
  const requirements: Requirement[] = [];
  for (const requirer of reached.values()) {
    for (const requirement of directRequirementsOf(catalog, requirer)) {
      requirements.push(requirement);
      const { skill } = requirement;
      if (skill && !reached.has(skill.id)) reached.set(skill.id, chosen.get(skill.id) ?? skill);
    }
  }
  return { reached, requirements };
}

function releaseForAll(catalog: SkillLookup, id: string, requirements: readonly Requirement[]): Skill | undefined {
  const ranges = requirements.filter(({ skill }) => skill?.id === id).map(({ range }) => range);
  return releasesOf(catalog.resolve(id)).find((release) => ranges.every((range) => isInRange(release, range)));
}

/** A present skill, and then itself at each past release, newest first. */
export function releasesOf(present: Skill): Skill[] {
  return [present, ...(present.releases ?? []).map((release) => atRelease(present, release))];
}

export function explainUnmet({ by, written, problem }: Requirement): string {
  return `${by} requires ${shortenForMessage(written)}, which is not available. ${problem}`;
}

/** For each id, the skills whose present release requires it directly. */
export function requiredBy(catalog: SkillLookup, skills: readonly Skill[]): Map<string, Skill[]> {
  const requirers = new Map<string, Skill[]>();
  for (const requirer of skills) {
    const ids = new Set(directRequirementsOf(catalog, requirer).flatMap(({ skill }) => skill?.id ?? []));
    for (const id of ids) requirers.set(id, [...(requirers.get(id) ?? []), requirer]);
  }
  return requirers;
}
