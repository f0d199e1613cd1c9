import { isAbsolute, resolve } from "node:path";
import { type LockedSkill, lockedSkillSchema } from "../../../schema/lock.ts";
import type { Skill } from "../../../schema/manifest.ts";
import { isInside, realPath, relativePath } from "../../base/disk-paths.ts";
import { cleanPath } from "../../base/paths.ts";
import { isUrl, secretParametersOf, withoutCredentials } from "../../base/repository-url.ts";
import type { Catalog } from "../../model/catalog.ts";
import { defaultScope } from "../../model/scope.ts";
import type { SourceSpec } from "../../sources/source.ts";
import type { Target } from "../target.ts";

/** All that it takes to open a skill's source again as it was named. */
export type LockedSource = Pick<
  LockedSkill,
  "source" | "ref" | "subfolder" | "scope" | "scopeSource" | "scopeRef" | "scopeSubfolder"
>;

export function sourceIn(entry: LockedSource): LockedSource {
  const { source, ref, subfolder, scope, scopeSource, scopeRef, scopeSubfolder } = entry;
  return { source, ref, subfolder, scope, scopeSource, scopeRef, scopeSubfolder };
}

/** The source of a skill in the same catalog as a locked one. */
export function originBeside(entry: LockedSource, { scope }: Pick<Skill, "scope">): LockedSource {
  const { source, ref, subfolder } = entry;
  const isSameSource = scope?.split("/")[0] === entry.scope?.split("/")[0];
  return sourceIn(isSameSource ? { ...entry, scope } : { source, ref, subfolder, scope });
}

/** Those of the operator's sources that a skill comes from, as a lock holds them. */
export function lockedSourceOf(
  target: Target,
  sources: readonly SourceSpec[],
  { scope }: Pick<Skill, "scope">,
): LockedSource {
  const [first = { location: "." }, ...additional] = sources;
  const own = additional.find((spec) => (spec.scope ?? defaultScope(spec.location)) === scope?.split("/")[0]);
  return {
    source: lockedLocation(target, first.location),
    ref: first.ref,
    subfolder: cleanPath(first.path ?? "") || undefined,
    scope,
    scopeSource: own && lockedLocation(target, own.location),
    scopeRef: own?.ref,
    scopeSubfolder: cleanPath(own?.path ?? "") || undefined,
  };
}

/** A path that moves with the project is kept relative to it. */
function lockedLocation({ root, global, dir }: Target, location: string): string {
  if (isUrl(location)) return withoutCredentials(location);
  const path = realPath(resolve(location));
  const isProject = !global && dir !== ".";
  if (!isProject || (isAbsolute(location) && !isInside(path, root))) return path;
  const way = relativePath(root, path);
  return /^\.\.?(\/|$)/.test(way) || isAbsolute(way) ? way : `./${way}`;
}

/** Where git keeps a release, for the day when its source has moved on. What a lock could not hold is left out. */
export function provenanceOf(catalog: Catalog, skill: Skill) {
  const source = catalog.sourceOf(skill);
  const { repository, folder, path } = lockedSkillSchema.shape;
  // A skill's own commit is the last that changed its folder. Its shared files may be newer.
  const isPresent = catalog.get(skill.id)?.digest === skill.digest;
  const commit = skill.shared && isPresent ? (source?.commit ?? skill.commit) : (skill.commit ?? source?.commit);
  return {
    repository: repository.safeParse(source?.repository).data,
    commit: skill.uncommitted ? undefined : commit,
    folder: folder.safeParse(source?.path).data,
    path: path.safeParse(skill.path).data,
  };
}

/** A query may have been what chose the catalog, so it does not go in silence. */
export function queryWarnings(sources: readonly SourceSpec[]): string[] {
  return sources
    .filter(({ location }) => secretParametersOf(location).length > 0)
    .map(({ location }) => withoutCredentials(location))
    .map((shown) => `The lock has ${shown} without the query that may be secret; give later commands the same --from.`);
}

/** Says so when a colleague could not restore this entry. */
export function restoreWarnings(target: Target, entry: LockedSkill): string[] {
  const source = entry.scopeSource ?? entry.source;
  const isAtHand = isUrl(source) || isInside(resolve(target.root, source), target.root);
  if (target.global || isAtHand || (entry.repository && entry.commit)) return [];
  const cause = entry.commit ? "has no git remote" : "holds files that are not committed to git";
  return [`${source} ${cause}, so only a machine with that very folder can restore from it.`];
}
