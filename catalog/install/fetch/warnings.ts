// What the manifest and the lock tell a user to look out for in an installed skill.
import { posix } from "node:path";
import type { LockedSkill } from "../../../schema/lock.ts";
import type { Skill } from "../../../schema/manifest.ts";
import { splitReference } from "../../../schema/names.ts";
import { baseName, joinPath } from "../../base/paths.ts";
import { shellLine } from "../../base/shell.ts";
import { someOf } from "../../base/text.ts";
import type { Catalog } from "../../model/catalog.ts";
import { isSkillFile } from "../../model/markers.ts";
import { omissionsOfSkill } from "../../model/omissions.ts";
import { pluginCommandsOf } from "../../model/plugins/install-commands.ts";
import { explainUnmet, type Requirement } from "../../model/requirements.ts";
import { installedSharedOf } from "../disk/layout.ts";
import type { Lock } from "../lock/lock-file.ts";
import { type LockedSource, originBeside } from "../lock/locked-source.ts";
import { unportableNames } from "./verify.ts";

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
