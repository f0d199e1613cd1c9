import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import type { Skill, SkillFile } from "../../../schema/manifest.ts";
import { nameOf, SKILL_FILE } from "../../../schema/names.ts";
import { UserError } from "../../base/errors.ts";
import { baseName, isWithin, parentOf } from "../../base/paths.ts";
import { unixTextOf } from "../../base/text.ts";
import { capabilitiesOf } from "../../lint/capabilities/index.ts";
import { describeGains, gainsBetween } from "../../lint/capabilities/kinds.ts";
import { mentionsIn } from "../../lint/requirements.ts";
import { safetyErrorsIn } from "../../lint/safety-errors.ts";
import { type Catalog, entryOf, type WithBytes } from "../../model/catalog.ts";
import { isSkillFile } from "../../model/markers.ts";
import { omissionsOfSkill } from "../../model/omissions.ts";
import { sharedDigestsOf } from "../../model/pins.ts";
import { requiredRangesOf } from "../../model/requirements.ts";
import { pathFromSkill, sharedFilesOf } from "../../model/shared-files.ts";
import { parseDocument } from "../../read/frontmatter/parse.ts";
import { contentsOf, copyOf, findFile, readCopy } from "../disk/installed-copy.ts";
import { hasPluginPart, installedSharedOf, layoutFor, type Placed, splitInstallPath } from "../disk/layout.ts";
import type { Place } from "../disk/places.ts";
import { downloadsFrom } from "./downloads.ts";
import { pluginRootWarnings, unpublishedWarnings } from "./missing-file-warnings.ts";
import { refuseUnportable, unportableNames, verifiedFiles } from "./verify.ts";

/** A release's checked files, the fields that the lock keeps of it, and its warnings. `isKnown` gives fewer of those. */
export async function fetchRelease(catalog: Catalog, skill: Skill, requested: string | undefined, isKnown = false) {
  const needs = needsOf(catalog, skill, requested);
  const { installPath } = needs;
  const { own, files } = await filesToInstall(catalog, skill, needs);
  const text = unixTextOf(entryOf({ files: own, entry: skill.entry }).bytes);
  const missing = isKnown
    ? []
    : [...unpublishedWarnings(catalog, skill, own), ...pluginRootWarnings(skill, installPath, text)];
  return {
    files,
    warnings: [...checkRelease(catalog, skill, files), ...missing],
    mentions: [...new Set([...mentionsIn(text, skill, { resolver: catalog })].map((mention) => mention.skill.id))],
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

/** Refuses an unsafe release, whatever its catalog waived. For any other, returns the warnings that its user needs. */
export function checkRelease(catalog: Catalog, skill: Skill, files: WithBytes<SkillFile>[]): string[] {
  const { safe } = downloadsFrom(catalog);
  const keyOf = ({ path, digest }: SkillFile) => `${digest} ${posix.join(skill.path, path)}`;
  const unchecked = files.filter((file) => !safe.has(keyOf(file)));
  const [safetyError] = safetyErrorsIn(unchecked);
  if (safetyError) {
    throw new UserError(
      `${skill.id} is refused: ${safetyError.rule} at ${safetyError.file}:${safetyError.line}: ${safetyError.message}`,
      "Its author must fix it; neither a waiver nor --force lets it through.",
    );
  }
  for (const file of unchecked) safe.add(keyOf(file));
  return warningsAbout(skill, agentProblemOf(skill, files));
}

export function warningsAbout(skill: Skill, agentProblem?: string): string[] {
  const unportable = unportableNames(skill).map(({ problem }) => `will not install everywhere: ${problem}.`);
  const warnings = [deprecationOf(skill), agentProblem, ...unportable];
  return [...warnings.flatMap((warning) => (warning ? `${skill.id} ${warning}` : [])), ...omissionsOfSkill(skill)];
}

function deprecationOf({ deprecated }: Skill): string | undefined {
  if (!deprecated) return undefined;
  const reason = deprecated.reason ? `: ${deprecated.reason.replace(/\.$/, "")}` : "";
  return `is deprecated${reason}.${deprecated.successor ? ` Use ${deprecated.successor} instead.` : ""}`;
}

/** Why an agent may not see the skill. The catalog reads more leniently than agents do, and never rewrites a file. */
function agentProblemOf({ id, entry }: Skill, files: WithBytes<SkillFile>[]): string | undefined {
  if (entry !== SKILL_FILE) {
    return `keeps its instructions in ${entry}. Agents look only for SKILL.md, so yours will not find it by itself.`;
  }
  const text = unixTextOf(entryOf({ files, entry }).bytes);
  const { frontmatter, flaw, yamlProblem } = parseDocument(text);
  const { name, description } = frontmatter?.data ?? {};
  if (flaw || yamlProblem || !description) {
    return "has no valid frontmatter with a description in its SKILL.md, so your agent may skip it.";
  }
  if (name === nameOf(id)) return undefined;
  const own = typeof name === "string" ? `calls itself "${name}"` : "has no name";
  return `${own} in its SKILL.md, so your agent may skip it or not know it as ${nameOf(id)}.`;
}

/** Lines that say what a release can do, less what the copy that is there could do already. */
export function newCapabilities(files: readonly WithBytes<SkillFile>[], entry: Placed, current?: Place): string[] {
  const old: WithBytes<SkillFile>[] = [];
  if (current) {
    const { folder, top } = current;
    const own = readCopy(folder)?.files ?? [];
    const paths = own.length > 0 && top !== folder ? [...installedSharedOf(current.entry).keys()] : [];
    const shared = copyOf(paths.filter(isReportedWith(current.entry)), (path) => findFile(join(folder, path)));
    for (const file of [...own, ...shared.files]) old.push({ ...file, bytes: readFileSync(join(folder, file.path)) });
  }
  const isReported = isReportedWith(entry);
  const [before, after] = [old, files.filter(({ path }) => isReported(path))].map((state) =>
    capabilitiesOf({ files: state, entry: state.find(({ path }) => isSkillFile(path))?.path }),
  );
  return describeGains(gainsBetween(before, after)).map((line) => (old.length > 0 ? `new ${line}` : line));
}

/** A linked skill is installed too, so what its documents say is reported with it and not with each skill that links to it. */
function isReportedWith({ shared = {} }: Placed) {
  const linked = Object.keys(shared).flatMap((path) => (isSkillFile(baseName(path)) ? parentOf(path) : []));
  return (path: string) => !path.endsWith(".md") || !linked.some((folder) => isWithin(path, folder));
}
