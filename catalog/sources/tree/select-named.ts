import { baseName } from "../../base/paths.ts";
import { isMarker } from "../../model/markers.ts";
import { requiredNameOf } from "../../model/requirements.ts";
import type { Candidate } from "../../read/discover/in-folders.ts";
import { openCandidate, readCandidates } from "../../read/open-skill.ts";
import type { Plugins } from "../../read/plugins/plugins.ts";

/**
 * The skills that have one of these names or a folder of that name, those of these plugins, and those that they require.
 * Their names are added. Namesakes all stay, since they decide each other's ids. Only SKILL.md and side-cars are read.
 */
export async function selectNamed(names: Set<string>, pluginIds: string[], candidates: Candidate[], plugins: Plugins) {
  const outlines = candidates.map((whole) => ({
    ...whole,
    files: whole.files.filter(({ path }) => isMarker(baseName(path))),
  }));
  const found: { name?: string; folder: string; requires?: string[] }[] = [];
  for await (const read of readCandidates(outlines)) {
    const { candidate, skill } = openCandidate(read);
    found.push({ name: skill?.name, folder: baseName(candidate.path), requires: skill?.fields.requires });
    if (skill && plugins.idsListing(candidate.path).some((id) => pluginIds.includes(id))) names.add(skill.name);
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
