// What a catalog's config means for one of its folders.
import type { Config } from "../../../schema/config.ts";
import type { Skill } from "../../../schema/manifest.ts";
import { nameOf } from "../../../schema/names.ts";
import { cleanPath, isWithin } from "../../base/paths.ts";
import { withoutRestrictedNotices } from "../../model/publishing/restricted-sources.ts";
import { latestId } from "../../model/renames.ts";
import { qualifiedIdsOf } from "../../read/assign-ids.ts";
import { withLinkTargets } from "../../read/discover/in-folders.ts";
import type { PublishedTree } from "../../read/publishing/published-tree.ts";

/** The folders of the subfolder that the catalog searches for skills, if only by way of a link. */
export function pathsInSubfolder({ paths = [""] }: Config, published: PublishedTree, subfolder: string): string[] {
  return withLinkTargets(published, paths.map(cleanPath))
    .map((path) => (isWithin(subfolder, path) ? subfolder : path))
    .filter((path) => isWithin(path, subfolder));
}

/** The config for these skills alone: no additional sources, and no pack that reaches outside them. */
export function configOfSubfolder(whole: Config, skills: readonly Skill[]): Config {
  const shown = withoutRestrictedNotices(whole);
  const config = { ...shown, sources: [], renames: { ...shortenedIds(shown, skills), ...shown.renames } };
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
