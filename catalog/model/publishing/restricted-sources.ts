// A restricted source is one with `groups`. For everyone outside them it must not exist.
import { posix } from "node:path";
import type { Config } from "../../../schema/config.ts";
import type { Manifest } from "../../../schema/manifest.ts";
import { UserError } from "../../base/errors.ts";
import { cleanPath } from "../../base/paths.ts";
import { isUrl, withoutCredentials } from "../../base/repository-url.ts";
import { defaultScope } from "../scope.ts";
import { climbs } from "../written-paths.ts";

/** A mistake in a config that leaves it unclear which of its sources are restricted. */
export class SourceListError extends UserError {}

/** A config's entry for a restricted source, without credentials. Both folders are from the top of the repository. */
export interface RestrictedEntry extends Pick<Config["sources"][number], "source" | "ref" | "path"> {
  scope: string;
  configFolder: string;
  /** Set if the source is a folder of the config's own repository. */
  folder?: string;
}

export function restrictedEntriesOf({ sources }: Config, configFolder: string): RestrictedEntry[] {
  return sources.flatMap(({ source, ref, path, groups, scope = defaultScope(source) }) => {
    if (!groups) return [];
    const relative = cleanPath(posix.join(configFolder, cleanPath(source), cleanPath(path ?? "")));
    const isElsewhere = isUrl(source) || /^[/\\~]/.test(source) || climbs(relative);
    const folder = isElsewhere ? undefined : relative;
    return { source: withoutCredentials(source), ref, path, scope, configFolder, folder };
  });
}

/** The manifest without anything that its configs say about the skills of these scopes. */
export function withoutMentionsOf(scopes: readonly string[], manifest: Manifest): Manifest {
  if (scopes.length === 0) return manifest;
  const present = new Set(manifest.skills.map(({ id }) => id));
  // A scope has only letters, digits and hyphens, so it needs no escaping.
  const hiddenId = new RegExp(`(?<![\\w-])(?:${scopes.join("|")})/`, "i");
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
