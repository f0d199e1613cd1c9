import { unkeyed } from "../../catalog/cache/cached.ts";
import { type Gain, gainsBetween } from "../../catalog/lint/capabilities/kinds.ts";
import { releasesOf } from "../../catalog/model/resolve.ts";
import { reachableFilesOf } from "../../catalog/model/shared-files.ts";
import type { Skill } from "../../schema/manifest.ts";
import { changesBetween, type FileChange, TOO_LARGE } from "../content/diff.ts";
import { lastingCopyOf } from "../content/releases.ts";
import { changesPath } from "../paths.ts";
import type { Page } from "../render/page.ts";
import type { Site } from "../site.ts";
import { analysisOf } from "./skill.ts";
import { filePagesOf } from "./skill-relations.ts";

interface Subject {
  present: Skill;
  older: Skill;
  newer: Skill;
}

export interface ChangesView extends Subject {
  /** Each with the page of the newer file, or of the older one if it was removed. */
  changes: (FileChange & { page: string | undefined })[];
  gains: Gain[];
}

/** A change that was too large may have met a time limit, which another run might not reach. */
const isStorable = (changes: FileChange[]) => changes.every(({ note }) => !note?.includes(TOO_LARGE));

/** From each past release to the next one, and to the present. */
export function* changesRoute(site: Site): Iterable<Page<ChangesView>> {
  for (const present of site.catalog.skills) {
    const releases = releasesOf(present);
    for (const [index, older] of releases.slice(1).entries()) {
      for (const newer of [...(index === 0 ? lastingCopyOf(present) : releases.slice(index, index + 1)), present]) {
        const view = () => changesView(site, { present, older, newer });
        yield { path: changesPath(present, older, newer), template: "changes", isSelfContained: true, view };
      }
    }
  }
}

async function changesView(site: Site, subject: Subject): Promise<ChangesView> {
  const { present, older, newer } = subject;
  const files = { older: reachableFilesOf(older), newer: reachableFilesOf(newer), entry: newer.entry };
  const changes = await site.cache.get(changesBetween, { catalog: unkeyed(site.catalog), ...files }, { isStorable });
  const pages = new Map([older, newer].flatMap((release) => filePagesOf(site, present, release)));
  const [before, after] = [await analysisOf(site, older), await analysisOf(site, newer)];
  const lostGuards = older.guards?.filter((guard) => !newer.guards?.includes(guard)) ?? [];
  return {
    ...subject,
    changes: changes.map((change) => ({ ...change, page: pages.get(change.path) })),
    gains: [
      ...(lostGuards.length > 0 ? [{ what: "guards removed", items: lostGuards }] : []),
      ...gainsBetween(before.capabilities, after.capabilities),
    ],
  };
}
