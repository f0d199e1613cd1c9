import { unkeyed } from "../../catalog/cache/cached.ts";
import { releasesOf } from "../../catalog/model/resolve.ts";
import type { Skill } from "../../schema/manifest.ts";
import { changesBetween, type FileChange, TOO_LARGE } from "../content/diff.ts";
import { changesPath } from "../paths.ts";
import type { Page } from "../render/page.ts";
import type { Site } from "../site.ts";

export interface ChangesView {
  present: Skill;
  older: Skill;
  newer: Skill;
  changes: FileChange[];
}

/** A change that was too large may have met a time limit, which another run might not reach. */
const isStorable = (changes: FileChange[]) => changes.every(({ note }) => !note?.includes(TOO_LARGE));

/** From each past release to the next one, and to the present. */
export function* changesRoute({ catalog, cache }: Site): Iterable<Page<ChangesView>> {
  for (const present of catalog.skills) {
    const releases = releasesOf(present);
    for (const [index, older] of releases.slice(1).entries()) {
      for (const newer of new Set([releases[index] ?? present, present])) {
        const input = { catalog: unkeyed(catalog), older: older.files, newer: newer.files, entry: newer.entry };
        const view = async () => ({
          present,
          older,
          newer,
          changes: await cache.get(changesBetween, input, { isStorable }),
        });
        yield { path: changesPath(present, older, newer), template: "changes", isSelfContained: true, view };
      }
    }
  }
}
