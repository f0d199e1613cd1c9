import type { Skill } from "../../schema/manifest.ts";
import { changesBetween, type FileChange, TOO_LARGE } from "../content/diff.ts";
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

/** A change that was too large may have met a time limit, which another run might not reach. */
const isComplete = (changes: FileChange[]) => changes.every(({ note }) => !note?.includes(TOO_LARGE));

/** From each past release to the next one, and to the present. */
export function* changesRoute({ catalog, memo }: Site): Iterable<Page<ChangesView>> {
  for (const present of catalog.skills) {
    const releases = releasesOf(present);
    for (const [index, older] of releases.slice(1).entries()) {
      for (const newer of new Set([releases[index] ?? present, present])) {
        const inputs = ["changes", older.files, newer.files, newer.entry];
        const compare = () => changesBetween(catalog, older, newer);
        const view = async () => ({ present, older, newer, changes: await memo.get(inputs, compare, isComplete) });
        yield { path: changesPath(present, older, newer), template: "changes", isSelfContained: true, view };
      }
    }
  }
}
