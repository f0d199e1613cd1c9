// What `install` put in an agent's folder belongs to another catalog, which may be a private one.
import { posix } from "node:path";
import type { Config } from "../../../schema/config.ts";
import type { Finding } from "../../../schema/finding.ts";
import type { LockedSkill } from "../../../schema/lock.ts";
import {
  installedNameOf,
  isConfigFile,
  LOCK_FILE,
  nameOf,
  PLUGIN_RECORD,
  STATE_FOLDER,
} from "../../../schema/names.ts";
import { shortHash } from "../../base/digest.ts";
import { baseName, cleanPath, isWithin, joinPath, parentOf, pathBelow } from "../../base/paths.ts";
import { decodeText, someOf } from "../../base/text.ts";
import { agentFolders, agentNamed } from "../../model/agents.ts";
import { findingOf } from "../../model/finding.ts";
import { isMarkerPath } from "../../model/markers.ts";
import type { Hidden, PublishRules } from "../../model/publishing/published.ts";
import { GLOBAL_LOCK_FOLDER, type Tree } from "../../tree/index.ts";
import { isInFixtures } from "../discover/in-folders.ts";
import { leftOut } from "../lint-rules/reader-rules.ts";
import { PublishedTree } from "./published-tree.ts";
import type { LoadedRuleFile } from "./rule-files.ts";

const INSTALLED: Hidden = { cause: "installed", reason: "it is an installed copy" };

/** The folders of installed and of vendored copies, from the same top as `tree.folder`, and the locks that cannot be read. */
export function installedCopies(tree: Tree, files: readonly LoadedRuleFile[], fromTop: (path: string) => string) {
  const folders: string[] = [];
  const vendored = new Map<string, LockedSkill>();
  const broken: { path: string; reason: string }[] = [];
  let index: PublishedTree | undefined;
  /** An agent's folder is often a link to another. */
  function realFolder(project: string, folder: string): string {
    const path = joinPath(project, folder);
    if (tree.links.length === 0) return fromTop(path);
    index ??= new PublishedTree(tree);
    return fromTop(index.resolve(path) ?? path);
  }
  const homesIn = (project: string) => agentFolders.map((folder) => realFolder(project, folder));

  for (const { path, content } of files.filter((file) => baseName(file.path) === LOCK_FILE)) {
    const project = projectOf(parentOf(path));
    try {
      for (const entry of entriesOf(content)) {
        const { id, agents: names, dirs = [], source, path: original, installPath = nameOf(id) } = entry;
        for (const dir of dirs) vendored.set(fromTop(posix.join(project, dir, installPath)), entry);
        const own = source === "." && original !== undefined ? fromTop(joinPath(project, original)) : undefined;
        // An agent that a later release added could keep its skills in any of the known folders.
        const top = installPath.replace(/\/.*/s, "");
        const copies = names.flatMap((name) => {
          const agent = agentNamed(name);
          if (!agent) return homesIn(project).map((home) => joinPath(home, top));
          const flat = entry.installPath && agent.flatFolder;
          return joinPath(realFolder(project, flat || agent.folder), flat ? installedNameOf(id, true) : top);
        });
        folders.push(...copies.filter((copy) => copy !== own));
      }
    } catch {
      const homes = homesIn(project);
      folders.push(...homes);
      if (tree.files.some((file) => homes.some((home) => isWithin(fromTop(file.path), home))))
        broken.push({
          path,
          reason: "It is not a valid lock, so installed copies cannot be told from your own skills.",
        });
    }
  }

  // A change of branch can take the lock away and leave the copies. Their receipts stay too.
  const receipts = files.filter(({ path }) => baseName(parentOf(path)) === STATE_FOLDER);
  for (const stateFolder of new Set(receipts.map(({ path }) => parentOf(path)))) {
    const project = projectOf(parentOf(stateFolder));
    const keys = new Set(receipts.map(({ path }) => baseName(path).split("-")[0]));
    const homes = homesIn(project);
    const skills = tree.files.filter(({ path }) => isMarkerPath(path)).map(({ path }) => fromTop(parentOf(path)));
    for (const skill of skills.filter((path) => homes.includes(parentOf(path)) && !vendored.has(path))) {
      const top = fromTop(project);
      if (isWithin(skill, top) && keys.has(shortHash(pathBelow(skill, top)))) folders.push(skill);
    }
  }

  // A plugin folder says by itself that it was installed.
  for (const { path } of tree.files.filter((file) => file.path.endsWith(`/${PLUGIN_RECORD}`))) {
    const folder = fromTop(parentOf(parentOf(path)));
    if (inAgentFolder(folder) || homesIn("").includes(parentOf(folder))) folders.push(folder);
  }
  return { folders: folders.map((folder) => [folder, INSTALLED] as const), vendored, broken };
}

/**
 * A clone may lack the lock, and nothing in a lone copy shows that it is one. So a skill in an agent's folder is in doubt when
 * the catalog keeps its own skills elsewhere and does not name this one, or when git ignores the lock.
 */
export function possibleCopies(
  tree: Tree,
  visible: PublishedTree,
  { config, rules, vendored }: { config: Config; rules: PublishRules; vendored: Map<string, LockedSkill> },
) {
  const markers = [...visible.files.keys()].filter((path) => isMarkerPath(path) && !isInFixtures(path));
  const isLockIgnored = rules.isIgnored(LOCK_FILE, "") && !tree.files.some(({ path }) => path === LOCK_FILE);
  // Without either sign, this is any repository, and its agents' folders are likely to hold its own work.
  const usesSkillquay = isLockIgnored || [...tree.files, ...tree.links].some(({ path }) => isConfigFile(path));
  const ownNames = new Set(markers.filter((path) => !inAgentFolder(path)).map((path) => baseName(parentOf(path))));
  const named = [...(config.paths ?? []), ...config.shared, ...rules.settings.searchPaths.flatMap(({ paths }) => paths)]
    .map(cleanPath)
    .filter((path) => /(^|\/)\./.test(path));
  const linked = [...visible.links.keys()]
    .filter((link) => !inAgentFolder(link))
    .flatMap((link) => visible.resolve(link) || []);
  const claimed = [...named, ...linked, ...vendored.keys()];
  const homes = agentFolders.flatMap((folder) => visible.resolve(folder) ?? []);

  const hidden: [string, Hidden][] = [];
  const findings: Finding[] = [];
  const leftOutFolders: string[] = [];
  for (const file of markers.filter((path) => inAgentFolder(path) || homes.includes(parentOf(parentOf(path))))) {
    const folder = parentOf(file);
    const isStray = ownNames.size > 0 && inAgentFolder(file) && !claimed.some((path) => isWithin(file, path));
    if (isStray && usesSkillquay) hidden.push([folder, INSTALLED]);
    // A namesake is the catalog's own skill, copied for an agent.
    if (isStray ? ownNames.has(baseName(folder)) : !isLockIgnored) continue;
    if (config.paths && !config.paths.some((path) => isWithin(file, cleanPath(path)))) continue;
    if (isStray && usesSkillquay) leftOutFolders.push(folder);
    const outcome = isStray && usesSkillquay ? "is not published, since it" : "is published, but it";
    const message = `This skill ${outcome} is in an agent's folder and may be an installed copy.`;
    const hint = isStray
      ? `If it is the catalog's own, add its folder to "paths" in skillquay.yaml. If not, commit ${LOCK_FILE} or "exclude" it.`
      : `Add !${LOCK_FILE} to .gitignore, so that a clone can tell.`;
    findings.push(
      findingOf(leftOut, { file, message, hint, cause: `${isStray ? "stray" : "lock"} ${parentOf(folder)}` }),
    );
  }
  const warning = `Left out as possibly installed: ${someOf(leftOutFolders)}. Name the catalog's own in "paths".`;
  return { hidden, findings, warnings: leftOutFolders.length > 0 ? [warning] : [] };
}

/** Of this project, or of one inside it. */
function inAgentFolder(path: string): boolean {
  return agentFolders.some((folder) => `/${path}/`.includes(`/${folder}/`));
}

function projectOf(lockFolder: string): string {
  return [GLOBAL_LOCK_FOLDER, STATE_FOLDER].includes(baseName(lockFolder)) ? parentOf(lockFolder) : lockFolder;
}

/** Only what is needed here is checked, so that a lock from a later release still counts. */
function entriesOf(content: Uint8Array | Error): (LockedSkill & { id: string })[] {
  if (content instanceof Error) throw content;
  const skills: Record<string, LockedSkill> = JSON.parse(decodeText(content)).skills;
  return Object.entries(skills).map(([id, entry]) => ({ ...entry, id, dirs: entry.dirs?.map(cleanPath) }));
}
