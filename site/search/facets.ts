// Used by the build and in the browser.

export const FACETS = ["topic", "pack", "category", "tag", "author", "source"] as const;
export type Facet = (typeof FACETS)[number];
export type Filters = Partial<Record<Facet, string>>;
