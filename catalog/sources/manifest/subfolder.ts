import type { Manifest, Skill, Unavailable } from "../../../schema/manifest.ts";
import { nameOf } from "../../../schema/names.ts";
import { groupBy, nonEmpty } from "../../base/collections.ts";
import { isWithin } from "../../base/paths.ts";
import { compareText } from "../../base/text.ts";
import { mapIds } from "../../model/map-ids.ts";
import { idsOfNamesakes } from "../../read/assign-ids.ts";

/** The skills below one folder, under the ids that reading that folder of the repository gives them. */
export function subfolderOf(manifest: Manifest, folder: string): Manifest {
  const inside = manifest.skills.flatMap((skill) => {
    const [path, ...otherPaths] = [skill.path, ...(skill.otherPaths ?? [])].filter((each) => isWithin(each, folder));
    if (path === undefined || skill.scope !== undefined) return [];
    // Shared files lie around the original, and not around a copy of it.
    const surroundings = path === skill.path ? {} : { shared: undefined, plugin: undefined };
    return { ...skill, ...surroundings, path, otherPaths: nonEmpty(otherPaths) };
  });
  const served = new Set(inside.map(({ id }) => id));
  const unavailable = manifest.unavailable.filter(
    ({ id, path, cause }) =>
      served.has(id) || (path === undefined ? cause === "withdrawn" || cause === "removed" : isWithin(path, folder)),
  );

  const shorter = shorterIds(inside, unavailable, folder);
  const current = (id: string) => shorter.get(id) ?? id;
  const renamed = <Entry extends Skill | Unavailable>(entry: Entry): Entry =>
    current(entry.id) === entry.id
      ? entry
      : { ...entry, id: current(entry.id), formerIds: [...(entry.formerIds ?? []), entry.id] };
  const packs = manifest.packs.filter((pack) => pack.plugin || pack.skills.every((id) => served.has(id)));
  return {
    ...mapIds({ ...manifest, packs }, (id) => (served.has(id) ? current(id) : undefined)),
    skills: inside.map(renamed).sort((a, b) => compareText(a.id, b.id)),
    unavailable: unavailable.map(renamed),
  };
}

/** Away from its namesake, `billing/deploy` is plain `deploy`. A withheld or withdrawn namesake still counts. */
function shorterIds(
  skills: readonly Skill[],
  unavailable: readonly Unavailable[],
  folder: string,
): Map<string, string> {
  const hidden = unavailable.flatMap(({ id, path, cause }) =>
    path === undefined || cause === "unreadable" ? [] : { id, path, files: [] },
  );
  const all = new Map(
    [...hidden, ...skills].map(({ id, path, files }) => [id, { id, name: nameOf(id), path, release: { files } }]),
  );
  return new Map(
    [...groupBy(all.values(), ({ name }) => name).values()].flatMap((namesakes) => {
      const ids = idsOfNamesakes(namesakes, folder);
      return namesakes.map(({ id }, index) => [id, ids[index] as string]);
    }),
  );
}
