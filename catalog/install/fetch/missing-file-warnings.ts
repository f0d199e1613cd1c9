// What an installed skill names and does not have.
import { posix } from "node:path";
import type { LockedSkill } from "../../../schema/lock.ts";
import type { Skill, SkillFile } from "../../../schema/manifest.ts";
import { splitReference } from "../../../schema/names.ts";
import { baseName, isWithin, joinPath } from "../../base/paths.ts";
import { shellLine } from "../../base/shell.ts";
import { someOf } from "../../base/text.ts";
import { deadReferencesOf } from "../../lint/dead-references.ts";
import { isMeantAsFile } from "../../lint/rules/quality/broken-link.ts";
import type { Catalog, WithBytes } from "../../model/catalog.ts";
import { layoutWith } from "../../model/disk-layout.ts";
import { isSkillFile } from "../../model/markers.ts";
import { PLUGIN_ROOT_VARIABLE } from "../../model/plugins/file-names.ts";
import { pluginCommandsOf } from "../../model/plugins/install-commands.ts";
import { directRequirementsOf, explainUnmet, type Requirement } from "../../model/requirements.ts";
import { OpenFile } from "../../read/open-file.ts";
import { installedSharedOf, splitInstallPath } from "../disk/layout.ts";
import type { Lock } from "../lock/lock-file.ts";
import { type LockedSource, originBeside } from "../lock/locked-source.ts";

/** The files that a skill names and its catalog does not publish. */
export function unpublishedWarnings(catalog: Catalog, skill: Skill, files: WithBytes<SkillFile>[]): string[] {
  const opened = files.map((file) => new OpenFile({ ...file, sourcePath: file.path }, file.bytes));
  const skills = directRequirementsOf(catalog, skill).flatMap((requirement) => requirement.skill ?? []);
  const layout = layoutWith(skill, { skills, unmet: [] });
  const dead = deadReferencesOf({ ...skill, files: opened }, layout).filter(isMeantAsFile);
  const outside = dead.filter(({ target = ".." }) => !isWithin(target, layout.folder));
  // A path after a variable is one to run or read, where any other may be an example.
  const inside = dead.filter((each) => each.variable === "skill" && !outside.includes(each));
  const listed = (references: typeof dead) => someOf([...new Set(references.map(({ written }) => written))]);
  return [
    outside.length > 0 &&
      `${skill.id} names files outside its folder that its catalog does not publish: ${listed(outside)}.`,
    inside.length > 0 && `${skill.id} names files that its folder does not have: ${listed(inside)}.`,
  ].filter((line) => line !== false);
}

/** An agent sets the variable to the plugin folder, which starts higher up when files from outside the plugin are in it. */
export function pluginRootWarnings(
  { id, path, plugin }: Skill,
  installPath: string | undefined,
  text: string,
): string[] {
  const [variable] = PLUGIN_ROOT_VARIABLE.exec(text) ?? [];
  if (!variable || !installPath || !plugin?.path || splitInstallPath(installPath).folder !== path) return [];
  return [`${id} shares files across the edge of its plugin, so its files are in \${${variable}}/${plugin.path}.`];
}

/**
 * The shared files and the mentioned skills that did not come along, and the commands that bring them. Dozens of skills
 * can lack the same file, so it is named once, and added to `named`.
 */
export function leftOutWarnings(
  catalog: Catalog,
  { skill, entry, mentions = [] }: { skill: Skill; entry: LockedSkill; mentions?: string[] },
  installed: Lock["skills"],
  named: Set<string>,
): string[] {
  const warnings: string[] = [];
  const mentioned = mentions.flatMap((id) => (installed.has(id) ? [] : (catalog.get(id) ?? [])));
  if (mentioned[0]) {
    const ids = mentioned.map(({ id }) => id);
    const install = commandOf("install", ids, originBeside(entry, mentioned[0]));
    warnings.push(`${skill.id} mentions skills that are not installed. If you need them, run: ${install}`);
  }

  const placed = installedSharedOf(entry);
  const beside = new Set(Object.keys(entry.requires ?? {}).map((id) => installed.get(id)?.installPath));
  const whole = (path: string) => posix.join(entry.installPath ?? skill.id, path);
  const isLinkedSkill = (path: string) => isSkillFile(baseName(path)) && beside.has(posix.dirname(whole(path)));
  const lacking = Object.keys(entry.shared ?? {}).filter((path) => !placed.has(path) && !isLinkedSkill(path));
  if (lacking.every((path) => named.has(whole(path)))) return warnings;
  for (const path of lacking) named.add(whole(path));
  const isPast = skill.version !== catalog.get(skill.id)?.version;
  const reference = skill.version && (isPast || entry.requested) ? `${skill.id}@${skill.version}` : skill.id;
  // The past releases of a repository may have been on offer only through this flag.
  const history = isPast && !entry.source.endsWith(".json") ? ["--history", "all"] : [];
  const load = commandOf("load", [reference, ...history], entry);
  warnings.push(
    `${skill.id} is installed without ${someOf(lacking)}, which an agent could load as a skill or as a plugin's part. For a copy with all its files, run: ${load}`,
  );
  const plugin = catalog.manifest.plugins?.find(({ skills }) => skills.includes(skill.id));
  const [host] = plugin ? pluginCommandsOf(catalog.manifest, plugin) : [];
  const when = isPast ? ", as it is today" : "";
  if (plugin && host) warnings.push(`To install the plugin ${plugin.id} whole${when}, run: ${host.lines.join(" && ")}`);
  return warnings;
}

/** Of a sub-folder source only that folder is fetched, so the skill may well be elsewhere in the source. */
export function unmetWarning(requirement: Requirement, entry: LockedSkill): string {
  const { by, written, id } = requirement;
  const folder = entry.scope ? entry.scopeSubfolder : entry.subfolder;
  if (id || !folder) return explainUnmet(requirement);
  const whole = entry.scope ? { ...entry, scopeSubfolder: undefined } : { ...entry, subfolder: undefined };
  const install = commandOf("install", [joinPath(entry.scope ?? "", written)], whole);
  return `${by} requires ${splitReference(written).id}, which the sub-folder ${folder} does not have. If it lies outside, run: ${install}`;
}

function commandOf(verb: string, words: string[], origin: LockedSource): string {
  const { source, ref, subfolder, scope, scopeSource, scopeRef, scopeSubfolder } = origin;
  const spec = (location: string, at = "", folder?: string) =>
    location + (at || folder ? `#${at}` : "") + (folder ? `:${folder}` : "");
  const additional = scopeSource
    ? ["--from", `${scope?.split("/")[0]}=${spec(scopeSource, scopeRef, scopeSubfolder)}`]
    : [];
  return shellLine("skillquay", verb, ...words, "--from", spec(source, ref, subfolder), ...additional);
}
