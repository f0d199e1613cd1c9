import { groupBy } from "../../catalog/base/collections.ts";
import { releasesOf } from "../../catalog/model/resolve.ts";
import type { Unavailable } from "../../schema/manifest.ts";
import { comparisonPath, unavailablePathOf } from "../paths.ts";
import type { Page } from "../render/page.ts";
import type { Site } from "../site.ts";

export const UNAVAILABLE_PATH = "unavailable/";
const RANGE_OR_DIGEST = /^([<>=~^*]|sha256:)|\.[x*]$/;

const pageAt = (path: string, entries: Unavailable[]) => ({ path, template: "unavailable", view: () => entries });

/** The address of a skill or a version that is not served says why, and so do those of that version's changes. */
export function* unavailableRoute({ catalog, manifest: { unavailable } }: Site): Iterable<Page<Unavailable[]>> {
  // What is served keeps its own pages, since their routes come first.
  for (const [id, entries] of groupBy(unavailable, ({ id }) => id)) {
    yield pageAt(unavailablePathOf({ id }), entries);
    for (const entry of entries) yield pageAt(unavailablePathOf(entry), [entry]);
    const present = catalog.get(id);
    const served = present ? releasesOf(present).flatMap(({ version }) => version ?? []) : [];
    yield* changesPages(id, entries, served);
  }
  if (unavailable.length > 0) yield pageAt(UNAVAILABLE_PATH, unavailable);
}

/** A manifest does not say where in its history a withdrawn release was, so the labels are put in order. */
function* changesPages(id: string, entries: Unavailable[], served: string[]): Iterable<Page<Unavailable[]>> {
  const releases = entries.filter(({ version }) => version !== undefined && !RANGE_OR_DIGEST.test(version));
  const labels = [...new Set([...served, ...releases.map(({ version = "" }) => version)])];
  labels.sort(new Intl.Collator("en", { numeric: true }).compare);
  for (const [index, older] of labels.entries()) {
    const newer = labels[index + 1];
    const about = (...versions: unknown[]) => releases.filter(({ version }) => versions.includes(version));
    const sinceThen = about(older).length > 0 ? about(older) : about(newer);
    if (sinceThen.length === 0) continue;
    yield pageAt(comparisonPath(id, older), sinceThen);
    if (newer !== undefined) yield pageAt(comparisonPath(id, older, newer), about(older, newer));
  }
}
