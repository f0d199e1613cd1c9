// What has to be read from a release's own bytes before it is installed.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Skill, SkillFile } from "../../../schema/manifest.ts";
import { nameOf, SKILL_FILE } from "../../../schema/names.ts";
import { UserError } from "../../base/errors.ts";
import { baseName, isWithin, parentOf } from "../../base/paths.ts";
import { someOf, unixTextOf } from "../../base/text.ts";
import { capabilitiesOf } from "../../lint/capabilities/index.ts";
import { gainsBetween } from "../../lint/capabilities/kinds.ts";
import { deadReferencesOf } from "../../lint/dead-references.ts";
import { mentionsIn } from "../../lint/requirements.ts";
import { isMeantAsFile } from "../../lint/rules/quality/broken-link.ts";
import { safetyErrorsIn } from "../../lint/safety-errors.ts";
import { type Catalog, entryOf, type WithBytes } from "../../model/catalog.ts";
import { layoutWith } from "../../model/disk-layout.ts";
import { isSkillFile } from "../../model/markers.ts";
import { PLUGIN_ROOT_VARIABLE } from "../../model/plugins/file-names.ts";
import { directRequirementsOf } from "../../model/requirements.ts";
import { resolvePath } from "../../model/written-paths.ts";
import { parseDocument } from "../../read/frontmatter/parse.ts";
import { openFiles } from "../../read/open-file.ts";
import { copyOf, findFile, readCopy } from "../disk/installed-copy.ts";
import { installedSharedOf, type Placed, splitInstallPath } from "../disk/layout.ts";
import type { Place } from "../disk/places.ts";
import { downloadsFrom } from "./downloads.ts";
import { warningsAbout } from "./warnings.ts";

type Files = WithBytes<SkillFile>[];

const instructionsOf = ({ entry }: Skill, files: Files) => unixTextOf(entryOf({ files, entry }).bytes);

/** Refuses an unsafe release, whatever its catalog waived. For any other, returns the warnings that its user needs. */
export function checkRelease(catalog: Catalog, skill: Skill, files: Files): string[] {
  const { safe } = downloadsFrom(catalog);
  const keyOf = ({ path, digest }: SkillFile) => `${digest} ${resolvePath(skill.path, path)}`;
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

/** The ids of the skills that its instructions mention. */
export function mentionedBy(catalog: Catalog, skill: Skill, files: Files): string[] {
  const mentions = mentionsIn(instructionsOf(skill, files), skill, { resolver: catalog });
  return [...new Set(Array.from(mentions, (mention) => mention.skill.id))];
}

/** The files that a skill names, and will not find where it looks. */
export function missingFileWarnings(catalog: Catalog, skill: Skill, files: Files, { installPath }: Placed): string[] {
  const { id, path, plugin } = skill;
  const skills = directRequirementsOf(catalog, skill).flatMap((requirement) => requirement.skill ?? []);
  const layout = layoutWith(skill, { skills, unmet: [] });
  const dead = deadReferencesOf({ ...skill, files: openFiles(files) }, layout).filter(isMeantAsFile);
  const outside = dead.filter(({ target = ".." }) => !isWithin(target, layout.folder));
  // A path after a variable is one to run or read, where any other may be an example.
  const inside = dead.filter((each) => each.variable === "skill" && !outside.includes(each));
  const listed = (references: typeof dead) => someOf([...new Set(references.map(({ written }) => written))]);
  // An agent sets the variable to the plugin folder, which starts higher up when files from outside the plugin are in it.
  const startsHigher = plugin?.path && installPath && splitInstallPath(installPath).folder === path;
  const variable = startsHigher && PLUGIN_ROOT_VARIABLE.exec(instructionsOf(skill, files))?.[0];
  return [
    outside.length > 0 && `${id} names files outside its folder that its catalog does not publish: ${listed(outside)}.`,
    inside.length > 0 && `${id} names files that its folder does not have: ${listed(inside)}.`,
    variable && `${id} shares files across the edge of its plugin, so its files are in \${${variable}}/${plugin.path}.`,
  ].flatMap((line) => line || []);
}

/** Why an agent may not see the skill. The catalog reads more leniently than agents do, and never rewrites a file. */
function agentProblemOf(skill: Skill, files: Files): string | undefined {
  const { id, entry } = skill;
  if (entry !== SKILL_FILE) {
    return `keeps its instructions in ${entry}. Agents look only for SKILL.md, so yours will not find it by itself.`;
  }
  const { frontmatter, flaw, yamlProblem } = parseDocument(instructionsOf(skill, files));
  const { name, description } = frontmatter?.data ?? {};
  if (flaw || yamlProblem || !description) {
    return "has no valid frontmatter with a description in its SKILL.md, so your agent may skip it.";
  }
  if (name === nameOf(id)) return undefined;
  const own = typeof name === "string" ? `calls itself "${name}"` : "has no name";
  return `${own} in its SKILL.md, so your agent may skip it or not know it as ${nameOf(id)}.`;
}

/** What a release can do, less what the copy that is there could do already. */
export function newCapabilities(files: Readonly<Files>, entry: Placed, current?: Place) {
  const old: Files = [];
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
  return { gains: gainsBetween(before, after), hadCopy: old.length > 0 };
}

/** A linked skill is installed too, so what its documents say is reported with it and not with each skill that links to it. */
function isReportedWith({ shared = {} }: Placed) {
  const linked = Object.keys(shared).flatMap((path) => (isSkillFile(baseName(path)) ? parentOf(path) : []));
  return (path: string) => !path.endsWith(".md") || !linked.some((folder) => isWithin(path, folder));
}
