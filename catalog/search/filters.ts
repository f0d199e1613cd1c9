import type { Skill } from "../../schema/manifest.ts";
import { getOrAdd } from "../base/collections.ts";
import { didYouMean } from "../base/did-you-mean.ts";
import { UserError } from "../base/errors.ts";
import { excerpt } from "../base/text.ts";
import type { Catalog } from "../model/catalog.ts";
import { topicsOf } from "./topics.ts";
import { labelKey } from "./words.ts";

const FILTERS = ["category", "tag", "author"] as const;

type Filter = (typeof FILTERS)[number];
export type Filters = Partial<Record<Filter, string>>;

/** For each value of a filter, in any case or accents: how it is written, and the skills that have it. */
type Values = Map<string, { written: string; skills: Set<Skill> }>;

const MAX_VALUES_NAMED = 8;
const valuesByCatalog = new WeakMap<Catalog, Record<Filter, Values>>();

/** The skills that pass every filter given, or undefined when none is given. */
export async function filterSkills(catalog: Catalog, filters: Filters): Promise<ReadonlySet<Skill> | undefined> {
  let passing: Set<Skill> | undefined;
  for (const filter of FILTERS) {
    const wanted = filters[filter]?.trim();
    if (!wanted) continue;
    const values = (await valuesOf(catalog))[filter];
    const skills = values.get(labelKey(wanted))?.skills;
    if (!skills) throw unknownValue(filter, wanted, values);
    passing = passing ? new Set([...passing].filter((skill) => skills.has(skill))) : skills;
  }
  return passing;
}

async function valuesOf(catalog: Catalog): Promise<Record<Filter, Values>> {
  const known = valuesByCatalog.get(catalog);
  if (known) return known;
  const values: Record<Filter, Values> = { category: new Map(), tag: new Map(), author: new Map() };
  for (const skill of catalog.skills) {
    if (skill.category) add(values.category, skill.category, [skill]);
    if (skill.author) add(values.author, skill.author, [skill]);
    for (const tag of skill.tags) add(values.tag, tag, [skill]);
  }
  // An agent is shown the topics, and will try them as categories.
  for (const { label, skills } of await topicsOf(catalog)) {
    if (!values.category.has(labelKey(label))) add(values.category, label, skills);
  }
  valuesByCatalog.set(catalog, values);
  return values;
}

function add(values: Values, written: string, skills: readonly Skill[]): void {
  const value = getOrAdd(values, labelKey(written), () => ({ written, skills: new Set<Skill>() }));
  for (const skill of skills) value.skills.add(skill);
}

function unknownValue(filter: Filter, wanted: string, values: Values): UserError {
  const problem = `No skill has the ${filter} "${excerpt(wanted, 80)}".`;
  const known = [...values.values()]
    .sort((a, b) => b.skills.size - a.skills.size)
    .map(({ written }) => excerpt(written, 80));
  if (known.length === 0) return new UserError(problem, `None declares one: search without the ${filter}.`);
  const near = didYouMean(wanted, known);
  if (near) return new UserError(problem, near);
  return new UserError(
    problem,
    `Search without it, or use one such as ${known.slice(0, MAX_VALUES_NAMED).join(", ")}.`,
  );
}
