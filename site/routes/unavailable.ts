import { groupBy } from "../../catalog/base/collections.ts";
import type { Unavailable } from "../../schema/manifest.ts";
import { unavailablePathOf } from "../paths.ts";
import type { Page } from "../render/page.ts";
import type { Site } from "../site.ts";

export const UNAVAILABLE_PATH = "unavailable/";

/** The address of a skill or a version that is not served says why. */
export function* unavailableRoute({ manifest: { unavailable } }: Site): Iterable<Page<Unavailable[]>> {
  const pageAt = (path: string, entries: Unavailable[]) => ({ path, template: "unavailable", view: () => entries });
  // A skill that has a release left keeps its own page, since its route comes first.
  for (const [id, entries] of groupBy(unavailable, ({ id }) => id)) yield pageAt(unavailablePathOf({ id }), entries);
  for (const entry of unavailable) yield pageAt(unavailablePathOf(entry), [entry]);
  if (unavailable.length > 0) yield pageAt(UNAVAILABLE_PATH, unavailable);
}
