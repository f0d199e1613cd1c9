import type { Finding } from "../../../schema/finding.ts";
import { baseName, cleanPath, isWithin, joinPath, pathBelow } from "../../base/paths.ts";
import { requiredNameOf } from "../../model/requirements.ts";
import type { Rule } from "../lint-rules/rule.ts";
import { runRules } from "../lint-rules/run-rules.ts";
import type { PublishedTree } from "../publishing/published-tree.ts";
import type { SkillRecord } from "../skill-record.ts";
import type { Destination } from "./locate.ts";
import type { NamingFile, Reference } from "./references.ts";

export interface Located {
  reference: Reference;
  destination: Destination;
}

/** A path that an agent could not follow from a skill. */
export interface DeadReference {
  reference: Reference;
  /** The file that it is written in. */
  file: string;
  destination: Exclude<Destination, { status: "found" }>;
  skill: SkillRecord;
  isInPlugin: boolean;
  /** Its plugin is at the top of a repository, and has the file, but not in a folder that it shares. */
  isInApplication: boolean;
}

declare module "../lint-rules/rule.ts" {
  interface Subjects {
    deadReference: DeadReference;
  }
}

/** Paths in templates and samples are meant for where they will be copied to, and a README's are for people. */
const NOT_FOR_AGENTS = /(^|\/)(assets|readme|changelog|contributing)\b|template|example|sample/i;

/** The findings about one file's references. Its path is relative to the source. */
export function checkReferences(
  { path, sourcePath }: NamingFile,
  located: readonly Located[],
  { skill, pluginRoot, isRootPlugin = false }: { skill: SkillRecord; pluginRoot?: string; isRootPlugin?: boolean },
  published: PublishedTree,
  rules: readonly Rule[],
): Finding[] {
  const inSkill = isWithin(path, skill.path) ? pathBelow(path, skill.path) : baseName(path);
  const isForAgents = inSkill === skill.release.entry || !NOT_FOR_AGENTS.test(inSkill);
  const dead = located.flatMap(({ reference, destination }): DeadReference | [] => {
    if (destination.status === "found" || isInRequiredSkill(destination, skill, published)) return [];
    const isInApplication = isRootPlugin && destination.status === "outside" && destination.shared !== undefined;
    const { path: target = "" } = destination;
    const comesAnyway = isInApplication && published.files.has(target) && isNamedByVariable(target, skill, pluginRoot);
    if (comesAnyway || !(isForAgents || isInApplication)) return [];
    return { reference, file: sourcePath, destination, skill, isInPlugin: pluginRoot !== undefined, isInApplication };
  });
  return runRules(rules, "deadReference", dead);
}

/** Whether one of the skill's own files names this very path after a plugin-root variable. */
export function isNamedByVariable(path: string, { naming = [] }: SkillRecord, pluginRoot = ""): boolean {
  const isIt = (named: Reference) =>
    named.variable === "plugin" && joinPath(pluginRoot, cleanPath(named.path)) === path;
  return naming.some(({ references }) => references.some(isIt));
}

/** A required skill comes along whole, plugin or no plugin. */
function isInRequiredSkill(
  { status, path }: DeadReference["destination"],
  skill: SkillRecord,
  published: PublishedTree,
) {
  const { requires } = skill.release;
  if (!requires || status !== "outside" || path === undefined) return false;
  const folder = published.skillFolderOf(joinPath(path, "file"));
  return folder !== undefined && requires.map(requiredNameOf).includes(baseName(folder));
}
