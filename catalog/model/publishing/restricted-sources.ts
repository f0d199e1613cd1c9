// A restricted source is one with `groups`. For everyone outside them it must not exist.
import type { Config } from "../../../schema/config.ts";
import type { Manifest } from "../../../schema/manifest.ts";
import { UserError } from "../../base/errors.ts";
import { defaultScope } from "../scope.ts";

/** A mistake in a config that leaves it unclear which of its sources are restricted. */
export class SourceListError extends UserError {}

export function restrictedScopesOf({ sources }: Config): string[] {
  return sources.flatMap(({ source, scope, groups }) => (groups ? (scope ?? defaultScope(source)) : []));
}

/** Finds an id of one of these scopes. A scope has only letters, digits and hyphens, so it needs no escaping. */
function idPatternFor(scopes: readonly string[]): RegExp {
  return new RegExp(`(?<![\\w-])(?:${scopes.join("|")})/`, "i");
}

/** For a config that is used without its sources: the same, less the notices that name a restricted skill. */
export function withoutRestrictedNotices(config: Config): Config {
  const scopes = restrictedScopesOf(config);
  if (scopes.length === 0) return config;
  const hiddenId = idPatternFor(scopes);
  const isShown = (entry: unknown) => !hiddenId.test(JSON.stringify(entry));
  const deprecated = Object.entries(config.deprecated).map(([id, notice]) => [id, isShown(notice) ? notice : {}]);
  return {
    ...config,
    renames: Object.fromEntries(Object.entries(config.renames).filter(isShown)),
    removed: Object.fromEntries(Object.entries(config.removed).filter(isShown)),
    packs: Object.fromEntries(Object.entries(config.packs).filter(isShown)),
    deprecated: Object.fromEntries(deprecated),
  };
}

/** The manifest without anything that its configs say about the skills of these scopes. */
export function withoutMentionsOf(scopes: readonly string[], manifest: Manifest): Manifest {
  if (scopes.length === 0) return manifest;
  const present = new Set(manifest.skills.map(({ id }) => id));
  const hiddenId = idPatternFor(scopes);
  const isShown = (id: string) => present.has(id) || id.search(hiddenId) !== 0;
  const shownIds = (ids: string[] | undefined) => (ids?.some(isShown) ? ids.filter(isShown) : undefined);
  const shownText = (text: string | undefined) => (text && hiddenId.test(text) ? undefined : text);

  return {
    ...manifest,
    packs: manifest.packs.flatMap((pack) => {
      const skills = shownIds(pack.skills);
      return skills ? { ...pack, description: shownText(pack.description), skills } : [];
    }),
    usage: manifest.usage?.filter(({ id }) => isShown(id)),
    unavailable: manifest.unavailable
      // An entry with a path is about a skill of a source that is shown, whatever its id starts with.
      .filter(({ id, path }) => path !== undefined || isShown(id))
      .map((entry) => ({
        ...entry,
        formerIds: shownIds(entry.formerIds),
        reason: shownText(entry.reason) ?? "Ask the catalog's maintainers why.",
      })),
    skills: manifest.skills.map((skill) => {
      const { reason, successor } = skill.deprecated ?? {};
      // The reason probably describes the successor.
      const notice = successor && !isShown(successor) ? {} : { reason: shownText(reason), successor };
      return { ...skill, formerIds: shownIds(skill.formerIds), deprecated: skill.deprecated && notice };
    }),
  };
}
