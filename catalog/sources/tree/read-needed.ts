// Installing one skill does not need the files of the others, and a partial clone then does not fetch them.
import type { Config } from "../../../schema/config.ts";
import { nameOf } from "../../../schema/names.ts";
import { baseName } from "../../base/paths.ts";
import { isMarker } from "../../model/markers.ts";
import type { PublishRules } from "../../model/publishing/published.ts";
import type { Candidate } from "../../read/discover/in-folders.ts";
import { openCandidate, readCandidates } from "../../read/open-skill.ts";
import type { ReadOptions, ReadResult } from "../../read/read-tree.ts";
import type { TreeRequest } from "./open-tree.ts";

/** Reads only the skills that the request needs, unless the others could change what is installed. */
export async function readNeeded(
  { only, history }: TreeRequest,
  { config, rules }: { config: Config; rules: PublishRules },
  read: (select?: ReadOptions["select"]) => Promise<ReadResult>,
): Promise<ReadResult> {
  // Each of these relates a skill to others, which may have had its name, folder or files.
  const relatesSkills =
    (history ?? config.history) !== undefined ||
    rules.settings.withdrawals.length > 0 ||
    Object.keys(config.renames).length > 0;
  if (!only || relatesSkills) return read();

  const names = new Set(only.map(nameOf));
  const readNamed = () => read((candidates) => withNames(names, candidates));
  const reading = await readNamed();
  const needed = reading.skills.filter(({ id }) => only.includes(id));
  // What is not found may be a pack, an alias or a typo.
  if (needed.length < new Set(only).size || needed.some(({ requires }) => requires)) return read();
  // install names the skills that hold files which the needed ones use.
  const owners = needed.flatMap(({ includes = [] }) => includes.map(({ name }) => name));
  for (const name of owners) names.add(name);
  return owners.length > 0 ? readNamed() : reading;
}

/** Judged by SKILL.md and side-cars alone. Namesakes all stay, since they decide each other's ids. */
async function withNames(names: ReadonlySet<string>, candidates: Candidate[]): Promise<Candidate[]> {
  const outlines = new Map(
    candidates.map((whole) => [{ ...whole, files: whole.files.filter(({ path }) => isMarker(baseName(path))) }, whole]),
  );
  const selected: Candidate[] = [];
  for await (const read of readCandidates(outlines.keys())) {
    const { candidate, skill } = openCandidate(read);
    if (!skill || names.has(skill.name)) selected.push(outlines.get(candidate) as Candidate);
  }
  return selected;
}
