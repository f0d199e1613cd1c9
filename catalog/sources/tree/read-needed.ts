// Installing one skill does not need the files of the others, nor its own past. A partial clone then does not fetch them.

import type { Config } from "../../../schema/config.ts";
import type { Manifest, Plugin, Skill } from "../../../schema/manifest.ts";
import { nameOf, PACK_PREFIX, splitReference } from "../../../schema/names.ts";
import { baseName } from "../../base/paths.ts";
import type { HistoryContext, Past } from "../../history/find-releases.ts";
import { hideReleases } from "../../model/publishing/hide-releases.ts";
import type { Withdrawal } from "../../model/publishing/withdrawals.ts";
import { laterIds, latestId } from "../../model/renames.ts";
import { releasesOf, requiredNameOf } from "../../model/requirements.ts";
import { SkillResolver } from "../../model/resolve.ts";
import type { ReadOptions } from "../../read/read-tree.ts";
import type { Needed } from "../source.ts";
import { selectNamed } from "./select-named.ts";

/** Which skills are read, and which of them with their past releases. The default is all. */
export type Selection = Pick<ReadOptions, "select"> & Pick<HistoryContext, "needsPast">;

type Read = Pick<Past, "skills" | "formerFolders"> & { plugins: Plugin[] };

interface Context {
  config: Config;
  withdrawals: readonly Withdrawal[];
}

/** Reads what is needed, and then again for as long as that turns out to depend on something else. */
export async function readNeeded<Result extends Read>(
  needed: Needed | undefined,
  context: Context,
  read: (selection: Selection) => Promise<Result>,
): Promise<Result> {
  if (!needed) return read({});
  const { config, withdrawals } = context;
  const packs = needed.ids.map(packNameOf);
  // A withdrawal also hides the same bytes under another name, so the skills that it names are always read.
  const withdrawn = withdrawals.flatMap((each) => [...each.ids, ...each.formerIds]).map(nameOf);
  const named = [...packs, ...membersOf(packs, config), ...Object.entries(config.renames).flat(), ...withdrawn];
  const names = new Set(named.map(requiredNameOf));
  const withPast = new Set(withdrawn);

  let select: Selection["select"] = (candidates, plugins) => selectNamed(names, packs, candidates, plugins);
  const needsPast = ({ id, path, otherPaths = [] }: Skill) =>
    [id, path, ...otherPaths].some((each) => withPast.has(baseName(each)));
  for (;;) {
    const result = await read({ select, needsPast });
    const { skills, plugins, formerFolders } = result;
    const served = hideReleases({ skills, plugins, unavailable: [] }, withdrawals);
    // What is not found may be a typo, and the error suggests a name from the whole catalog.
    if (select && !hasAll(needed.ids, { skills, plugins: served.plugins }, config)) {
      select = undefined;
      continue;
    }
    const countWanted = () => (select ? names.size : 0) + skills.filter(needsPast).length;
    const before = countWanted();
    // A withdrawal names a skill by its folder too, even a former one.
    const moved = formerFolders.flatMap(({ name, path }) => (withdrawn.includes(baseName(path)) ? name : []));
    for (const name of [...skills.flatMap(namesUsedBy), ...moved]) names.add(name);
    for (const name of [...namesNeedingPast(needed.releases, skills, served, context), ...moved]) withPast.add(name);
    if (countWanted() === before) return result;
  }
}

const packNameOf = (id: string) => id.replace(PACK_PREFIX, "");

function membersOf(packs: string[], config: Config): string[] {
  return Object.entries(config.packs).flatMap(([name, { skills }]) => (packs.includes(name) ? skills : []));
}

type Listing = Pick<Manifest, "skills" | "plugins">;

function finderIn(listing: Listing, config: Config): (id: string) => Skill | undefined {
  const resolver = new SkillResolver({ ...listing, unavailable: [], sources: [] });
  return (id) => resolver.find(id) ?? resolver.find(latestId(id, config));
}

function hasAll(ids: readonly string[], listing: Listing, config: Config): boolean {
  const find = finderIn(listing, config);
  const isPack = (name: string) => Object.hasOwn(config.packs, name) || listing.plugins?.some(({ id }) => id === name);
  return ids.every((id) => find(id) || isPack(packNameOf(id))) && membersOf(ids.map(packNameOf), config).every(find);
}

/** The skills that one of its releases requires, or holds files of. */
function namesUsedBy(skill: Skill): string[] {
  return releasesOf(skill).flatMap(({ requires = [], includes = [] }) => [
    ...requires.map(requiredNameOf),
    ...includes.map(({ name }) => name),
  ]);
}

function namesNeedingPast(asked: readonly string[], skills: Skill[], served: Listing, context: Context): string[] {
  const { config, withdrawals } = context;
  const find = finderIn(served, config);
  function isPresent(reference: string): boolean {
    const { id, version = "latest" } = splitReference(reference);
    const skill = find(id);
    return ["latest", skill?.version, skill?.digest].includes(version);
  }
  const required = skills.flatMap(releasesOf).flatMap(({ requires = [] }) => requires);
  const unmet = [...asked, ...required].filter((reference) => !isPresent(reference));
  // A past release stands in for a present one that is withdrawn.
  const servedIds = new Set(served.skills.map(({ id }) => id));
  const unserved = skills.filter(({ id }) => !servedIds.has(id));
  // A past release loses its files of another skill if that skill's release of the time is withdrawn.
  const past = withdrawals.length > 0 ? skills.flatMap(({ releases = [] }) => releases) : [];
  return [
    ...unmet.flatMap((reference) => laterIds(requiredNameOf(reference), config)),
    ...unserved.map(({ id }) => id),
    ...past.flatMap(({ includes = [] }) => includes.map(({ name }) => name)),
  ].map(nameOf);
}
