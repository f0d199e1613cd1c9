import type { Manifest } from "../../schema/manifest.ts";
import { nonEmpty } from "../base/collections.ts";

/** The manifest with each skill under the id that `idOf` gives it, and with no trace of those that get none. */
export function mapIds(manifest: Manifest, idOf: (id: string) => string | undefined): Manifest {
  const ids = (list: readonly string[]) => list.flatMap((id) => idOf(id) ?? []);
  const entries = <Entry extends { id: string }>(list: readonly Entry[]) =>
    list.flatMap((entry) => ids([entry.id]).map((id) => ({ ...entry, id })));
  const groups = <Group extends { skills: string[] }>(list: readonly Group[] = []) =>
    list.map((group) => ({ ...group, skills: ids(group.skills) })).filter(({ skills }) => skills.length > 0);
  return {
    ...manifest,
    featured: ids(manifest.featured),
    packs: groups(manifest.packs),
    plugins: nonEmpty(groups(manifest.plugins)),
    usage: manifest.usage && entries(manifest.usage),
    unavailable: entries(manifest.unavailable),
    // The published index numbers skills by their position, so it fits no other list.
    search: undefined,
    skills: entries(manifest.skills),
  };
}
