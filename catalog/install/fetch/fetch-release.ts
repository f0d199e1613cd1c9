import type { Skill, SkillFile } from "../../../schema/manifest.ts";
import { UserError } from "../../base/errors.ts";
import { isWithin } from "../../base/paths.ts";
import type { Catalog } from "../../model/catalog.ts";
import { sharedDigestsOf } from "../../model/pins.ts";
import { requiredRangesOf } from "../../model/requirements.ts";
import { pathFromSkill, sharedFilesOf } from "../../model/shared-files.ts";
import { contentsOf } from "../disk/installed-copy.ts";
import { hasPluginPart, installedSharedOf, layoutFor, type Placed, splitInstallPath } from "../disk/layout.ts";
import { downloadsFrom } from "./downloads.ts";
import { refuseUnportable, verifiedFiles } from "./verify.ts";

/** The parsers and the rules are loaded only by a run that has a release to install. */
export const loadScanner = () => import("./scan-release.ts");

/** A release's checked files, the fields that the lock keeps of it, and its warnings. `isKnown` gives fewer of those. */
export async function fetchRelease(catalog: Catalog, skill: Skill, requested: string | undefined, isKnown = false) {
  const needs = needsOf(catalog, skill, requested);
  const { own, files } = await filesToInstall(catalog, skill, needs);
  const { checkRelease, missingFileWarnings, mentionedBy } = await loadScanner();
  const missing = isKnown ? [] : missingFileWarnings(catalog, skill, own, needs);
  return {
    files,
    warnings: [...checkRelease(catalog, skill, files), ...missing],
    mentions: mentionedBy(catalog, skill, own),
    fields: { version: skill.version, ...contentsOf(own), ...needs },
  };
}

/** The fields of a lock's entry that the manifest alone tells. */
export function needsOf(catalog: Catalog, skill: Skill, requested: string | undefined, locked?: Placed) {
  const layout = layoutFor(catalog);
  return {
    installPath: layout.installPathOf(skill, requested),
    plugin: skill.plugin?.name,
    requires: requiredRangesOf(catalog, layout.withLinks(skill)),
    shared: sharedOf(skill, locked?.shared),
  };
}

/** The `locked` list itself if that still holds, which is much quicker than making it again. */
function sharedOf(skill: Skill, locked: Placed["shared"] = {}): Placed["shared"] {
  if (!skill.shared?.length) return undefined;
  const isLocked = ({ path, digest }: SkillFile) => locked[pathFromSkill(skill, path)] === digest;
  const isSame = skill.shared.every(isLocked) && Object.keys(locked).length === skill.shared.length;
  return isSame ? locked : Object.fromEntries(sharedDigestsOf(skill));
}

/** Its `own` files, and `files`: those and the shared ones that are installed, by their paths from its folder. */
export async function filesToInstall(catalog: Catalog, skill: Skill, entry: Placed) {
  const [{ installPath }, downloads] = [entry, downloadsFrom(catalog)];
  const own = await verifiedFiles(downloads, skill);
  if (installPath === undefined) return { own, files: own };
  // A lock may have named the path.
  if (
    hasPluginPart(
      splitInstallPath(installPath).folder,
      own.map(({ path }) => path),
    )
  ) {
    throw new UserError(`${skill.id} is refused: in ${installPath}, an agent would load it as more than a skill.`);
  }
  const placed = installedSharedOf(entry);
  const shared = sharedFilesOf(skill).filter(({ path }) => placed.has(path) && isWithin(path, ".."));
  refuseUnportable({ id: skill.id, files: shared.map((file) => ({ ...file, path: placed.get(file.path) as string })) });
  return { own, files: [...own, ...(await downloads.readShared(shared))] };
}
