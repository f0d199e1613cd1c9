// What a run may ask of a catalog, so that a git source need not fetch the rest.
import { PACK_PREFIX, splitReference } from "../../../schema/names.ts";
import type { Needed } from "../../sources/source.ts";
import type { Lock } from "../lock/lock-file.ts";

export function neededToInstall(references: readonly string[], lock: Lock): Needed {
  const ids = references.map((reference) => splitReference(reference).id.toLowerCase());
  return { ids, releases: [...references, ...releasesIn(lock)] };
}

/** What the lock has from a source. Undefined if it follows the catalog, which may gain any skill. */
export function neededForLock(lock: Lock, location: string): Needed | undefined {
  const locked = [...lock.skills].filter(([, { source, repository }]) => [source, repository].includes(location));
  if (locked.length === 0 || [...lock.catalogs.values()].some(({ source }) => source === location)) return undefined;
  const ids = locked.flatMap(([id, { pack }]) => (pack ? [id, PACK_PREFIX + pack] : id));
  return { ids: [...new Set(ids)], releases: releasesIn(lock) };
}

/** The releases that are locked, and the ranges that skills are held within. */
function releasesIn({ skills }: Lock): string[] {
  return [...skills].flatMap(([id, { digest, requested = "latest", requires = {} }]) =>
    [[id, digest], [id, requested], ...Object.entries(requires)].map((pair) => pair.join("@")),
  );
}
