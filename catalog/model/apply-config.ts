import type { Config } from "../../schema/config.ts";
import type { Manifest, Unavailable } from "../../schema/manifest.ts";
import { nonEmpty } from "../base/collections.ts";
import { didYouMean } from "../base/did-you-mean.ts";
import { oneLine } from "../base/text.ts";
import { formerIdsOf, latestId } from "./renames.ts";

/** Applies what a config says of particular skills: renames, deprecations, removals, features and packs. */
export function applyConfig(manifest: Manifest, config: Config): Manifest {
  const present = new Set(manifest.skills.map(({ id }) => id));
  const formerIds = formerIdsOf(config);
  const latest = new Map([...formerIds].flatMap(([id, formers]) => formers.map((former) => [former, id] as const)));
  const current = (id: string) => (present.has(id) ? id : (latest.get(id) ?? id));
  const removals = Object.entries(config.removed)
    .filter(([id]) => !present.has(id))
    .map(([id, reason]): Unavailable => ({ id, cause: "removed", reason }));

  const deprecations = new Map(Object.entries(config.deprecated).map(([id, notice]) => [current(id), notice]));
  const skills = manifest.skills.map((skill) => {
    const former = [...(skill.formerIds ?? []), ...(formerIds.get(skill.id) ?? [])].filter((id) => !present.has(id));
    const notice = deprecations.get(skill.id);
    const deprecated = notice ? { ...notice, successor: notice.successor && current(notice.successor) } : undefined;
    return { ...skill, formerIds: nonEmpty(former), deprecated: deprecated ?? skill.deprecated };
  });

  const packs = Object.entries(config.packs).map(([name, pack]) => ({
    name,
    ...pack,
    skills: pack.skills.map(current),
  }));
  return {
    ...manifest,
    featured: config.featured.map(current).filter((id) => present.has(id)),
    usage: manifest.usage?.filter(({ id }) => present.has(current(id))),
    // A pack in the config replaces a plugin's pack of that name.
    packs: [...packs, ...manifest.packs.filter(({ name }) => !Object.hasOwn(config.packs, name))],
    // What the owner says of a skill comes before what the reader found.
    unavailable: [...removals, ...manifest.unavailable],
    skills,
  };
}

/** A warning for each featured skill and each pack member that the catalog does not have. */
export function warningsOfUnknownIds({ skills }: Manifest, config: Config, restrictedScopes: string[] = []): string[] {
  const ids = new Set(skills.map(({ id }) => id));
  const lists = [
    { where: '"featured"', members: config.featured },
    ...Object.entries(config.packs).map(([name, pack]) => ({
      where: `The pack ${oneLine(name)}`,
      members: pack.skills,
    })),
  ];
  return lists.flatMap(({ where, members }) =>
    members
      .filter((id) => !ids.has(id) && !ids.has(latestId(id, config)))
      .filter((id) => !restrictedScopes.some((scope) => latestId(id, config).startsWith(`${scope}/`)))
      .map((id) => `${where} names ${id}, which is not a published skill. ${didYouMean(id, ids) ?? ""}`.trim()),
  );
}
