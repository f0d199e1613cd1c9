// What a catalog's config means for one of its folders.
import type { Config } from "../../../schema/config.ts";
import type { Skill } from "../../../schema/manifest.ts";
import { nameOf } from "../../../schema/names.ts";
import { latestId } from "../../model/renames.ts";
import { qualifiedIdsOf } from "../../read/assign-ids.ts";

/** The config for these skills alone: no pack that reaches outside them. */
export function configOfSubfolder(whole: Config, skills: readonly Skill[]): Config {
  const config = { ...whole, renames: { ...shortenedIds(whole, skills), ...whole.renames } };
  const present = new Set(skills.map(({ id }) => id));
  const isPresent = (id: string) => present.has(id) || present.has(latestId(id, config));
  const packs = Object.entries(config.packs).filter(([, pack]) => pack.skills.every(isPresent));
  return { ...config, featured: config.featured.filter(isPresent), packs: Object.fromEntries(packs) };
}

/** Away from its namesake, `billing/deploy` is plain `deploy`, and what the config says of it still holds. */
function shortenedIds({ deprecated, featured, packs }: Config, skills: readonly Skill[]): Config["renames"] {
  const mentioned = new Set([
    ...Object.keys(deprecated),
    ...featured,
    ...Object.values(packs).flatMap((pack) => pack.skills),
  ]);
  const renames = skills.flatMap(({ id, path }) =>
    qualifiedIdsOf({ name: nameOf(id), path })
      .filter((longer) => longer !== id && mentioned.has(longer))
      .map((longer) => [longer, id]),
  );
  return Object.fromEntries(renames);
}
