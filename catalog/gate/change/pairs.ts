import { isDeepStrictEqual } from "node:util";
import type { Skill, SkillFile } from "../../../schema/manifest.ts";
import { nameOf } from "../../../schema/names.ts";
import { groupBy } from "../../base/collections.ts";
import { digestOfFiles } from "../../base/digest.ts";
import { compareText } from "../../base/text.ts";
import type { LintResult } from "../../lint/lint-source.ts";
import { latestId } from "../../model/renames.ts";
import { reachableFilesOf } from "../../model/shared-files.ts";
import { findSimilarSkills } from "./similar-skills.ts";

/** One skill before and after a change. */
export type Pair = Present | { before: Skill; after?: undefined };
export type Present = { before?: Skill; after: Skill };

type Listed = Pick<SkillFile, "path" | "digest" | "executable">;

export type Status = "added" | "removed" | "renamed" | "changed" | "moved" | "unchanged";

/** Finds what became of each skill, trying the surest match first. In order of id. */
export async function pairSkills(past: LintResult, present: LintResult): Promise<Pair[]> {
  const matchers: [ofOld: (skill: Skill) => string, ofNew?: (skill: Skill) => string][] = [
    [({ id }) => id],
    [({ id }) => latestId(id, present.config), ({ id }) => id],
    [({ path }) => path],
    [({ digest }) => digest],
    [({ id }) => nameOf(id)],
    [({ description }) => description],
  ];
  const gone = new Set(past.skills);
  const added = new Set(present.skills);
  const pairs: Pair[] = [];
  function pair(before: Skill, after: Skill): void {
    pairs.push({ before, after });
    gone.delete(before);
    added.delete(after);
  }

  for (const [ofOld, ofNew = ofOld] of matchers) {
    const successors = groupBy(added, ofNew);
    for (const [key, [old, ...others]] of groupBy(gone, ofOld)) {
      const [successor, ...rivals] = successors.get(key) ?? [];
      if (successor && others.length + rivals.length === 0) pair(old, successor);
    }
  }
  for (const { before, after } of await findSimilarSkills([...gone], past, [...added], present)) pair(before, after);
  const unpaired: Pair[] = [...[...gone].map((before) => ({ before })), ...[...added].map((after) => ({ after }))];
  return [...pairs, ...unpaired].sort((a, b) => compareText(latestOf(a).id, latestOf(b).id));
}

export function latestOf(pair: Pair): Skill {
  return pair.after ? pair.after : pair.before;
}

/** An id that only gains or loses its qualifying folder is no rename: another skill of that name came or went. */
export function statusOf({ before, after }: Pair): Status {
  if (!before) return "added";
  if (!after) return "removed";
  if (nameOf(before.id) !== nameOf(after.id)) return "renamed";
  // Most skills are just as they were, and with hundreds of shared files their digests are slow to make.
  const isMoved = before.path !== after.path;
  if (!isMoved && before.digest === after.digest && isDeepStrictEqual(before.shared, after.shared)) return "unchanged";
  if (digestOfFiles(reachableFilesOf(before)) !== digestOfFiles(reachableFilesOf(after))) return "changed";
  return isMoved ? "moved" : "unchanged";
}

/** Whether the skill's own files are new or different. */
export function isEdited(pair: Pair): boolean {
  return pair.after !== undefined && pair.before?.digest !== pair.after.digest;
}

/** The paths of files that are new, gone or different, if only in their run bit. */
export function changedFiles(before: readonly Listed[] = [], after: readonly Listed[] = []): string[] {
  const files = [...before, ...after];
  return [...groupBy(files, ({ path }) => path)]
    .filter(([, [old, file]]) => old.digest !== file?.digest || Boolean(old.executable) !== Boolean(file.executable))
    .map(([path]) => path);
}

export function editedAmong(pairs: readonly Pair[]): Present[] {
  return pairs.filter((pair): pair is Present => isEdited(pair));
}
