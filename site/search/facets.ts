// Used by the build and in the browser.
import { fold } from "../../catalog/search/words.ts";

export const FACETS = ["topic", "pack", "category", "tag", "author", "source"] as const;
export type Facet = (typeof FACETS)[number];
export type Filters = Partial<Record<Facet, string>>;

/** Values that differ only in case, accents or separators are one value: `Dev Ops` and `dev-ops`. */
export function filterKey(value: string): string {
  return fold(value.slice(0, 256))
    .trim()
    .replace(/[\s_-]+/g, " ");
}
