import type { Skill } from "../../schema/manifest.ts";
import type { List } from "../content/lists.ts";
import type { Route } from "../render/page.ts";
import type { Site } from "../site.ts";

export interface HomeView {
  featured: Skill[];
  rankings: List[];
  topics: List[];
  packs: List[];
  /** The whole of a small catalog, or a spread of a large one. */
  sample: Skill[];
}

const WHOLE_CATALOG = 24;
const SAMPLE = 12;

export const homeRoute: Route = (site) => [{ path: "", template: "home", isListed: true, view: () => homeOf(site) }];

function homeOf({ catalog, lists }: Site): HomeView {
  const { skills, manifest } = catalog;
  const ofKind = (kind: List["kind"]) => lists.filter((list) => list.kind === kind);
  const step = skills.length <= WHOLE_CATALOG ? 1 : Math.floor(skills.length / SAMPLE);
  return {
    featured: manifest.featured.flatMap((id) => catalog.get(id) ?? []),
    rankings: ofKind("ranking"),
    topics: ofKind("topic"),
    packs: ofKind("pack"),
    sample: skills.filter((_, index) => index % step === 0).slice(0, step === 1 ? WHOLE_CATALOG : SAMPLE),
  };
}
