import type { Skill } from "../../schema/manifest.ts";
import { changesBetween, type FileChange } from "../content/diff.ts";
import { releasesOf } from "../content/releases.ts";
import { changesPath } from "../paths.ts";
import type { Page } from "../render/page.ts";
import type { Site } from "../site.ts";

export interface ChangesView {
  present: Skill;
  older: Skill;
  newer: Skill;
  changes: FileChange[];
}

/** From each past release to the next one, and to the present. */
export function* changesRoute({ catalog }: Site): Iterable<Page<ChangesView>> {
  for (const present of catalog.skills) {
    const releases = releasesOf(present);
    for (const [index, older] of releases.slice(1).entries()) {
      for (const newer of new Set([releases[index] ?? present, present])) {
        const view = async () => ({ present, older, newer, changes: await changesBetween(catalog, older, newer) });
        yield { path: changesPath(present, older, newer), template: "changes", view };
      }
    }
  }
}
