// In a plugin whose skills all link to each other, every release lists nearly the same shared files and included
// skills. The cache stores each of those once, so that a warm start does not parse them again for every release.
import type { Manifest } from "../../schema/manifest.ts";
import { getOrAdd } from "../base/collections.ts";
import { storedReleasesOf } from "../model/shared-files.ts";

const REPEATED = ["shared", "includes"] as const;

export interface CompactManifest {
  /** Its repeated lists hold indexes of `items`. */
  manifest: unknown;
  items: unknown[];
}

export function compact(manifest: Manifest): CompactManifest {
  const items: unknown[] = [];
  const indexes = new Map<string, number>();
  const indexOf = (item: unknown) => getOrAdd(indexes, JSON.stringify(item), () => items.push(item) - 1);
  const skills = manifest.skills.map((skill) => ({ ...skill, releases: skill.releases?.map((past) => ({ ...past })) }));
  return { manifest: replaceItems({ ...manifest, skills }, indexOf), items };
}

/** Uses up its argument. */
export function expand({ manifest, items }: CompactManifest): Manifest {
  return replaceItems(manifest as Manifest, (index) => items[index as number]);
}

function replaceItems(manifest: Manifest, replace: (item: unknown) => unknown): Manifest {
  for (const release of manifest.skills.flatMap(storedReleasesOf)) {
    const lists: Partial<Record<(typeof REPEATED)[number], unknown[]>> = release;
    for (const key of REPEATED) lists[key] &&= lists[key].map(replace);
  }
  return manifest;
}
