// What a `withdrawn` key means. Where it could mean several releases, it covers them all.

import type { Config } from "../../../schema/config.ts";
import type { Manifest, Skill } from "../../../schema/manifest.ts";
import { isArchive, MANIFEST_FILE, nameOf, splitReference, toIdSegment, toValidName } from "../../../schema/names.ts";
import { baseName, isWithin, parentOf, pathBelow } from "../../base/paths.ts";
import type { Pinnable } from "../pins.ts";
import { splitPluginReference } from "../plugins/plugins.ts";
import { earlierIds, laterIds } from "../renames.ts";
import { isSameLabel, isShortVersion, selects } from "../versions.ts";

export interface Withdrawal {
  /** As it is written in the config. */
  key: string;
  reason: string;
  /** That config, from the source. */
  file: string;
  /** It holds for skills below this folder of the source. */
  folder: string;
  /** The key's id, and then each id that `renames` leads to from it. */
  ids: string[];
  /** The ids that were renamed to it. Another skill may have one of them today. */
  formerIds: string[];
  /** A version, a range or the start of a digest. Without one, every release is withdrawn. */
  selector?: string;
  /** What the releases with that digest have become since files of theirs were excluded. */
  presentDigests?: string[];
  /** Whether the config says that the skill was deleted. */
  isRemoved?: boolean;
  /** It may be about a skill that the source's readers must not hear of, so it is listed only if the source has one. */
  isPrivate?: boolean;
}

export interface SkillRef {
  ids: readonly string[];
  /** Everywhere that it is or has been. */
  paths: readonly string[];
}

export interface ReleaseRef extends SkillRef, Pinnable {
  version?: string;
  isPast?: boolean;
}

export function withdrawalsOf(config: Config, file: string): Withdrawal[] {
  return Object.entries(config.withdrawn).map(([key, reason]) => {
    const { id, version } = splitReference(key);
    const ids = laterIds(toId(id), config);
    return {
      key,
      reason,
      file,
      folder: file.startsWith("../") ? "" : parentOf(file),
      ids,
      formerIds: earlierIds(toId(id), config),
      selector: version === "latest" ? undefined : version,
      isRemoved: ids.some((former) => Object.hasOwn(config.removed, former)),
    };
  });
}

/** `Deploy`, `skills/deploy/` and `ops:deploy` as the id that was meant. */
function toId(typed: string): string {
  const parts = typed
    .split(/[/\\:]/)
    .map(toIdSegment)
    .filter(Boolean);
  return [...parts.slice(0, -1), toValidName(parts.at(-1) ?? "") || "skill"].join("/");
}

export function skillRefOf(skill: Pick<Skill, "id" | "path" | "formerIds" | "otherPaths" | "releases">): SkillRef {
  const { id, path, formerIds = [], otherPaths = [], releases = [] } = skill;
  return { ids: [id, ...formerIds], paths: [...new Set([path, ...otherPaths, ...releases.map((past) => past.path)])] };
}

/** A key can mean a skill only if it ends in one of these, so no key need be tried on every skill. */
export function namesOf({ ids, paths }: SkillRef): string[] {
  return [...ids.map(nameOf), ...paths.filter((path) => !isArchive(path)).map(baseName)];
}

export function covers(withdrawal: Withdrawal, release: ReleaseRef): boolean {
  const ids = release.isPast ? [...withdrawal.ids, ...withdrawal.formerIds] : withdrawal.ids;
  const selectors = [withdrawal.selector, ...(withdrawal.presentDigests ?? [])];
  return refersTo({ ids, folder: withdrawal.folder }, release) && selectors.some((each) => selects(each, release));
}

/** A bare name means every namesake, and a qualified id means whichever skill lies in those folders. */
export function refersTo({ ids, folder }: Pick<Withdrawal, "ids" | "folder">, skill: SkillRef): boolean {
  if (folder && !skill.paths.some((path) => isWithin(path, folder))) return false;
  const isThere = (id: string) => namesOf(skill).includes(nameOf(id)) && skill.paths.some((path) => liesIn(path, id));
  return ids.some((id) => skill.ids.includes(id) || isThere(id));
}

/** Whether a path has the folders that qualify an id, in their order. */
function liesIn(path: string, id: string): boolean {
  const qualifiers = parentOf(id).split("/").filter(Boolean);
  for (const folder of path.split("/")) if (toIdSegment(folder) === qualifiers[0]) qualifiers.shift();
  return qualifiers.length === 0;
}

/** When the folder in `billing/deploy` is gone, the skill may have moved, so the key stands for its bare name. */
export function followMoves(withdrawal: Withdrawal, skillPaths: readonly string[], scopes: readonly string[]) {
  const { ids, isRemoved } = withdrawal;
  const hasFolder = (id: string) => skillPaths.some((path) => baseName(path) === nameOf(id) && liesIn(path, id));
  const isScoped = ids.some((id) => scopes.some((scope) => id.startsWith(`${scope}/`)));
  if (isScoped) return withdrawal;
  const hasMoved = !isRemoved && ids.every((id) => id.includes("/") && !hasFolder(id));
  // Past releases may lie in any folder, under a former name.
  const formerIds = [...new Set([...withdrawal.formerIds, ...withdrawal.formerIds.map(nameOf)])];
  return { ...withdrawal, formerIds, ids: hasMoved ? [...ids.map(nameOf), ...ids] : ids };
}

/** `ops:deploy` is exactly the skill that the plugin has, wherever its folder is. If there is none, it stays broad. */
export function resolvedInPlugin(withdrawal: Withdrawal, { plugins }: Pick<Manifest, "plugins">): Withdrawal {
  if (!splitReference(withdrawal.key).id.includes(":")) return withdrawal;
  const ids = withdrawal.ids.flatMap((id) => {
    const holders = splitPluginReference(`${parentOf(id)}:${nameOf(id)}`, plugins)?.plugins ?? [];
    return holders.flatMap(({ skills }) => skills.filter((member) => nameOf(member) === nameOf(id)));
  });
  return ids.length > 0 ? { ...withdrawal, ids } : withdrawal;
}

/** `deploy@1.5` is that version if the skill ever had it, and otherwise the range 1.5.x. */
export function withRangeSpelledOut(withdrawal: Withdrawal, versions: readonly (string | undefined)[]): Withdrawal {
  const { selector } = withdrawal;
  if (!selector || !isShortVersion(selector) || versions.some((known) => isSameLabel(known, selector)))
    return withdrawal;
  return { ...withdrawal, selector: `${selector}.x` };
}

/** Those that a manifest lists, for a release that the catalog itself may no longer know. */
export function withdrawalsListedIn({ unavailable }: Pick<Manifest, "unavailable">): Withdrawal[] {
  return unavailable
    .filter(({ cause }) => cause === "withdrawn")
    .map(({ id, formerIds = [], version, reason }) => ({
      key: id,
      reason,
      file: MANIFEST_FILE,
      folder: "",
      ids: [id],
      formerIds,
      selector: version,
    }));
}

/** Those for one additional source, under that source's own ids. */
export function withdrawalsInScope(withdrawals: readonly Withdrawal[], scope: string): Withdrawal[] {
  const unscoped = (ids: string[]) => ids.filter((id) => id.startsWith(`${scope}/`)).map((id) => pathBelow(id, scope));
  return withdrawals
    .map(({ isPrivate, ...all }) => ({
      ...all,
      folder: "",
      ids: unscoped(all.ids),
      formerIds: unscoped(all.formerIds),
    }))
    .filter(({ ids }) => ids.length > 0);
}
