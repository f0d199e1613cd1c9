// Installing one skill does not need the files of the others, and a partial clone then does not fetch them.

import type { Config } from "../../../schema/config.ts";
import type { Skill } from "../../../schema/manifest.ts";
import { nameOf } from "../../../schema/names.ts";
import { baseName } from "../../base/paths.ts";
import type { Past } from "../../history/find-releases.ts";
import { isMarker } from "../../model/markers.ts";
import type { PublishRules } from "../../model/publishing/published.ts";
import { requiredNameOf } from "../../model/requirements.ts";
import type { Candidate } from "../../read/discover/in-folders.ts";
import { openCandidate, readCandidates } from "../../read/open-skill.ts";
import type { ReadOptions } from "../../read/read-tree.ts";

/** Reads the skills with these ids, and each other skill that could change what is installed with them. */
export async function readNeeded<Read extends Pick<Past, "skills" | "formerFolders">>(
  ids: readonly string[] | undefined,
  { config, rules }: { config: Config; rules: PublishRules },
  read: (select?: ReadOptions["select"]) => Promise<Read>,
): Promise<Read> {
  if (!ids) return read();
  // A withdrawal also hides the same bytes under another name, so the skills that it names are always read.
  const withdrawn = rules.settings.withdrawals.flatMap((each) => [...each.ids, ...each.formerIds]).map(nameOf);
  const names = new Set([...ids, ...Object.entries(config.renames).flat()].map(nameOf).concat(withdrawn));
  for (;;) {
    const result = await read((candidates) => select(names, candidates));
    // What is not found may be a pack, an alias or a typo.
    if (!ids.every((id) => result.skills.some((skill) => skill.id === id))) return read();
    // A withdrawal names a skill by its folder too, even a former one.
    const moved = result.formerFolders.flatMap(({ name, path }) => (withdrawn.includes(baseName(path)) ? name : []));
    const more = [...result.skills.flatMap(namesUsedBy), ...moved].filter((name) => !names.has(name));
    if (more.length === 0) return result;
    for (const name of more) names.add(name);
  }
}

/** The skills that one of its releases requires, or holds files of. */
function namesUsedBy(skill: Skill): string[] {
  return [skill, ...(skill.releases ?? [])].flatMap(({ requires = [], includes = [] }) => [
    ...requires.map(requiredNameOf),
    ...includes.map(({ name }) => name),
  ]);
}

/**
 * The skills that have one of these names or a folder of that name, and those that they require, whose names are added.
 * Namesakes all stay, since they decide each other's ids. It is judged by SKILL.md and side-cars alone.
 */
async function select(names: Set<string>, candidates: Candidate[]): Promise<Candidate[]> {
  const outlines = candidates.map((whole) => ({
    ...whole,
    files: whole.files.filter(({ path }) => isMarker(baseName(path))),
  }));
  const found: { name?: string; folder: string; requires?: string[] }[] = [];
  for await (const read of readCandidates(outlines)) {
    const { candidate, skill } = openCandidate(read);
    found.push({ name: skill?.name, folder: baseName(candidate.path), requires: skill?.fields.requires });
  }
  // A set's loop also visits what is added to it.
  for (const wanted of names) {
    for (const { name, requires = [] } of found.filter((each) => each.name === wanted || each.folder === wanted)) {
      for (const used of [name ?? wanted, ...requires.map(requiredNameOf)]) names.add(used);
    }
  }
  const isSelected = found.map(({ name }) => name === undefined || names.has(name));
  return candidates.filter((_, index) => isSelected[index]);
}
