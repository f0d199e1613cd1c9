import { compareText } from "../../catalog/base/text.ts";
import type { Catalog } from "../../catalog/model/catalog.ts";
import { popularSkills, trendingSkills } from "../../catalog/search/popularity.ts";
import { topicsOf } from "../../catalog/search/topics.ts";
import type { Pack, Plugin, Skill } from "../../schema/manifest.ts";
import { packPath, topicPath } from "../paths.ts";

/** Skills that are browsed together, over as many pages as they need. */
export interface List {
  kind: "all" | "ranking" | "topic" | "pack";
  path: string;
  title: string;
  description?: string;
  skills: readonly Skill[];
  /** For the pack of a plugin. */
  plugin?: Plugin;
  /** What a ranking that was cut short is called, such as "The latest 200". */
  excerpt?: string;
  /** The date that orders the list. */
  dateOf?(skill: Skill): string | undefined;
}

/** A page that links to all the lists of one kind. */
export interface ListIndex extends Pick<List, "kind" | "path" | "title"> {
  description: string;
}

export const LIST_INDEXES: ListIndex[] = [
  { kind: "topic", path: "topics/", title: "Topics", description: "The subjects that this catalog covers." },
  {
    kind: "pack",
    path: "packs/",
    title: "Packs",
    description: "Plugins, and other sets of skills that are installed together.",
  },
];

const MAX_RANKING = 200;

/** Only those that have something to show. */
export async function listsOf(catalog: Catalog): Promise<List[]> {
  const topics = (await topicsOf(catalog)).filter(({ skills }) => skills.length > 1);
  // The config's packs keep their order. Plugins follow, by name.
  const pluginName = ({ plugin, name }: Pack) => (plugin ? name : "");
  const packs = catalog.manifest.packs.toSorted((a, b) => compareText(pluginName(a), pluginName(b)));
  const lists: List[] = [
    ranking("popular", "Popular", popularSkills(catalog), "The skills that agents have loaded most."),
    ranking("trending", "Trending", trendingSkills(catalog), "Loaded more in the last week counted than before."),
    byDate("updated", "Recently updated", catalog, ({ date, created }) => (date === created ? undefined : date)),
    byDate("new", "New", catalog, ({ created }) => created),
    ...topics.map(({ label, skills }): List => ({ kind: "topic", path: topicPath(label), title: label, skills })),
    ...packs.map(
      ({ name, description, skills }): List => ({
        kind: "pack",
        path: packPath(name),
        title: name,
        plugin: catalog.manifest.plugins?.find(({ id }) => id === name),
        description,
        skills: skills.flatMap((id) => catalog.get(id) ?? []),
      }),
    ),
  ];
  const all: List = { kind: "all", path: "skills/", title: "All skills", skills: catalog.skills };
  return [all, ...lists.filter(({ skills }) => skills.length > 0)];
}

function ranking(slug: string, title: string, skills: Skill[], description?: string, first = "top"): List {
  const excerpt = skills.length > MAX_RANKING ? `The ${first} ${MAX_RANKING}` : undefined;
  return { kind: "ranking", path: `${slug}/`, title, description, excerpt, skills: skills.slice(0, MAX_RANKING) };
}

function byDate(slug: string, title: string, catalog: Catalog, dateOf: NonNullable<List["dateOf"]>): List {
  const timeOf = (skill: Skill) => Date.parse(dateOf(skill) ?? "");
  const dated = catalog.skills.filter((skill) => timeOf(skill) && !skill.deprecated);
  dated.sort((a, b) => timeOf(b) - timeOf(a));
  return { ...ranking(slug, title, dated, undefined, "latest"), dateOf };
}
