import { groupBy } from "../../catalog/base/collections.ts";
import { compareText } from "../../catalog/base/text.ts";
import type { Catalog } from "../../catalog/model/catalog.ts";
import { labelKey } from "../../catalog/search/words.ts";
import type { Skill } from "../../schema/manifest.ts";
import type { List } from "../content/lists.ts";
import { unavailablePathOf } from "../paths.ts";
import { FACETS, type Facet } from "./facets.ts";

/** What the browser needs besides Pagefind's index. A skill's number is its index in `ids`. */
export interface Directory {
  ids: string[];
  formerIds: [id: string, skillNumber: number][];
  /** The pages that say why a skill or a version is not served. */
  unavailablePages: string[];
  filters: Record<Facet, FilterValue[]>;
}

export type FilterValue = [label: string, skillNumbers: number[]];

/** What the first source, which has no scope, is called. No scope has a space in it. */
const OWN_SOURCE = "this catalog";

export function directoryOf(catalog: Catalog, lists: readonly List[]): Directory {
  const { skills, manifest } = catalog;
  const numbers = new Map(skills.map((skill, index) => [skill, index]));
  const byField = (valuesOf: (skill: Skill) => (string | undefined)[]) =>
    skills.flatMap((skill, index) =>
      valuesOf(skill).flatMap((label): FilterValue[] => (label ? [[label, [index]]] : [])),
    );
  const byList = (kind: List["kind"]) =>
    lists
      .filter((list) => list.kind === kind)
      .map(({ title, skills }): FilterValue => [title, skills.flatMap((skill) => numbers.get(skill) ?? [])]);
  const written: Directory["filters"] = {
    topic: byList("topic"),
    pack: byList("pack"),
    category: byField(({ category }) => [category]),
    tag: byField(({ tags }) => tags),
    author: byField(({ author }) => [author]),
    source: byField(({ scope }) => [scope ?? OWN_SOURCE]),
  };
  for (const facet of FACETS) written[facet] = mergeSpellings(written[facet]);
  const unavailablePages = manifest.unavailable.flatMap(({ id, formerIds = [], version }) => {
    const skill = catalog.get(id);
    const ids = skill && version === undefined ? [] : [id, ...formerIds, ...(skill?.formerIds ?? [])];
    return ids.map((each) => unavailablePathOf({ id: each, version: skill && version }));
  });
  return {
    ids: skills.map(({ id }) => id),
    formerIds: skills.flatMap(({ formerIds = [] }, index) => formerIds.map((id): [string, number] => [id, index])),
    unavailablePages: [...new Set(unavailablePages)],
    filters: written,
  };
}

/** One value for all the ways to write it, labelled with the commonest. In alphabetical order. */
function mergeSpellings(values: FilterValue[]): FilterValue[] {
  const groups = [...groupBy(values, ([label]) => labelKey(label))].sort(([a], [b]) => compareText(a, b));
  return groups.map(([, group]) => {
    const [commonest] = [...groupBy(group, ([label]) => label)].sort(([, a], [, b]) => b.length - a.length);
    return [commonest?.[0] ?? "", [...new Set(group.flatMap(([, skillNumbers]) => skillNumbers))]];
  });
}
