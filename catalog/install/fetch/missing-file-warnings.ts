// `install` writes nothing outside a skill's folder, where `../../settings.json` would be an agent's settings.
// So it says what the installed copy cannot reach.
import type { Skill, SkillFile } from "../../../schema/manifest.ts";
import { nameOf } from "../../../schema/names.ts";
import { isWithin, joinPath, parentOf } from "../../base/paths.ts";
import { shellLine } from "../../base/shell.ts";
import { someOf } from "../../base/text.ts";
import { deadReferencesOf } from "../../lint/dead-references.ts";
import { isMeantAsFile } from "../../lint/rules/quality/broken-link.ts";
import type { Catalog, WithBytes } from "../../model/catalog.ts";
import { layoutWith } from "../../model/disk-layout.ts";
import { pluginCommandsOf } from "../../model/plugins/install-commands.ts";
import { directRequirementsOf } from "../../model/requirements.ts";
import { pathFromSkill } from "../../model/shared-files.ts";
import { OpenFile } from "../../read/open-file.ts";
import type { Lock } from "../lock/lock-file.ts";
import type { LockedSource } from "../lock/locked-source.ts";

/** The paths outside its folder that a skill names and its catalog does not publish. */
export function unpublishedWarnings(catalog: Catalog, skill: Skill, files: WithBytes<SkillFile>[]): string[] {
  const opened = files.map((file) => new OpenFile({ ...file, sourcePath: file.path }, file.bytes));
  const skills = directRequirementsOf(catalog, skill).flatMap((requirement) => requirement.skill ?? []);
  const layout = layoutWith(skill, { skills, unmet: [] });
  const dead = deadReferencesOf({ ...skill, files: opened }, layout);
  const outside = dead.filter((each) => isMeantAsFile(each) && !isWithin(each.target ?? "..", layout.folder));
  const paths = [...new Set(outside.map(({ written }) => written))];
  if (paths.length === 0) return [];
  return [`${skill.id} names files outside its folder that its catalog does not publish: ${someOf(paths)}.`];
}

/** The shared files that the copy names and lacks, and the command that brings them. */
export function sharedFileWarnings(catalog: Catalog, skill: Skill, origin: LockedSource, installed: Lock["skills"]) {
  const named = (skill.shared ?? []).filter(({ namedBy }) => isWithin(namedBy, skill.path)).map(({ path }) => path);
  // Installed skills lie side by side, as siblings do in a source.
  const siblings = catalog.skills.filter(
    ({ id, path, scope }) => scope === skill.scope && path === joinPath(parentOf(skill.path), nameOf(id)),
  );
  const siblingWith = (file: string) => siblings.find(({ path }) => isWithin(file, path));
  const inSiblings = named.filter((file) => siblingWith(file) && !installed.has(siblingWith(file)?.id ?? ""));
  const elsewhere = named.filter((file) => !siblingWith(file));

  const lacks = (files: string[]) =>
    `The installed copy of ${skill.id} cannot reach ${someOf(files.map((file) => pathFromSkill(skill, file)))}.`;
  const command = (verb: string, ids: string[]) => shellLine("skillquay", verb, ...ids, ...fromFlags(origin));
  const warnings: string[] = [];
  if (inSiblings.length > 0) {
    const ids = new Set(inSiblings.flatMap((file) => siblingWith(file)?.id ?? []));
    warnings.push(`${lacks(inSiblings)} To bring the skills that have them, run: ${command("install", [...ids])}`);
  }
  if (elsewhere.length > 0) {
    const plugin = catalog.manifest.plugins?.find(({ skills }) => skills.includes(skill.id));
    const [host] = plugin ? pluginCommandsOf(catalog.manifest, plugin) : [];
    warnings.push(`${lacks(elsewhere)} For a copy with all its files, run: ${command("load", [skill.id])}`);
    if (plugin && host) warnings.push(`To install the plugin ${plugin.id} whole, run: ${host.lines.join(" && ")}`);
  }
  return warnings;
}

function fromFlags({ source, ref, subfolder, scope, scopeSource, scopeRef, scopeSubfolder }: LockedSource): string[] {
  const spec = (location: string, at = "", folder?: string) =>
    location + (at || folder ? `#${at}` : "") + (folder ? `:${folder}` : "");
  const additional = scopeSource && `${scope?.split("/")[0]}=${spec(scopeSource, scopeRef, scopeSubfolder)}`;
  return ["--from", spec(source, ref, subfolder), ...(additional ? ["--from", additional] : [])];
}
