// Gathers all that says what a tree publishes, from inside it and from above it.

import { posix } from "node:path";
import { type Config, configSchema } from "../../../schema/config.ts";
import type { LockedSkill } from "../../../schema/lock.ts";
import { CONFIG_FILE, isArchive, isConfigFile, MANIFEST_FILE } from "../../../schema/names.ts";
import { describeError, UserError } from "../../base/errors.ts";
import { PatternList, parseIgnoreFile } from "../../base/ignore-patterns.ts";
import { baseName, cleanPath, isWithin, joinPath, parentOf, pathBelow } from "../../base/paths.ts";
import { compareText, unixTextOf } from "../../base/text.ts";
import { isMarkerPath } from "../../model/markers.ts";
import { type Hidden, PublishRules } from "../../model/publishing/published.ts";
import { type RestrictedEntry, restrictedEntriesOf } from "../../model/publishing/restricted-sources.ts";
import { followMoves, refersTo, type Withdrawal, withdrawalsOf } from "../../model/publishing/withdrawals.ts";
import { defaultScope } from "../../model/scope.ts";
import { climbs } from "../../model/written-paths.ts";
import { IGNORE_FILE, type Tree } from "../../tree/index.ts";
import { parseConfig } from "../config.ts";
import { isInFixtures, withLinkTargets } from "../discover/in-folders.ts";
import { excludesOf, pastExcludesOf } from "./excludes.ts";
import { installedCopies } from "./installed-copies.ts";
import { PublishedTree } from "./published-tree.ts";
import { findRestrictedFolder } from "./restricted-folders.ts";
import { type LoadedRuleFile, loadRuleFiles } from "./rule-files.ts";

/** A config, and where it is. Both paths are relative to the tree, and start with `..` for one above it. */
interface FoundConfig {
  path: string;
  folder: string;
  config: Config;
  content: Uint8Array;
}

export interface SourceRules {
  /** The config at the root of the tree, or the defaults. */
  config: Config;
  rules: PublishRules;
  /** All that can be read, in the tree and above it. */
  configs: FoundConfig[];
  /** The configs in folders of the tree that hold skills. */
  nested: FoundConfig[];
  /** Those in the tree that cannot be read. All that they could have hidden is hidden. */
  brokenConfigs: Tree["unreadable"];
  brokenLocks: Tree["unreadable"];
  /** The lock's entry for each copy that `install --dir` put in the tree, by its folder. */
  vendored: Map<string, LockedSkill>;
  /** Of the additional sources. */
  scopes: string[];
  /** Of all the configs. */
  restrictedEntries: RestrictedEntry[];
  /** The folders and archives that look like skills, hidden or not. */
  skillPaths: string[];
}

export interface RuleOptions {
  /** The user named this very folder, so an exclude that covers all of it does not count. */
  isPreview?: boolean;
  /** The one folder of the catalog to serve. */
  subfolder?: string;
  /** Of the additional sources on the command line. */
  scopes?: readonly string[];
}

const BUILT_CONTENT = /(^|\/)files\/[0-9a-f]{64}\.bin$/;
const BUILT: Hidden = { cause: "skipped", reason: "it is a built catalog" };

export async function readRules(tree: Tree, options?: RuleOptions): Promise<SourceRules> {
  const [files = []] = await loadRuleFiles([tree]);
  return rulesFrom(files, tree, options);
}

export function rulesFrom(files: readonly LoadedRuleFile[], tree: Tree, options: RuleOptions = {}): SourceRules {
  const fromTop = (path: string) => cleanPath(posix.join(tree.folder, path));
  const { configs, brokenConfigs } = parseConfigs(files);
  const installed = installedCopies(tree, files, fromTop);
  const skillPaths = skillPathsIn(tree);
  const nested = configs.filter(({ folder }) => folder !== "" && !climbs(folder));

  const ignores = files.flatMap(({ path, content }) =>
    baseName(path) === IGNORE_FILE && content instanceof Uint8Array
      ? parseIgnoreFile(fromTop(parentOf(path)), unixTextOf(content))
      : [],
  );
  const restrictedEntries = configs.flatMap(({ folder, config }) => restrictedEntriesOf(config, fromTop(folder)));
  const entriesOf = (file: string) => restrictedEntries.filter((each) => each.configFolder === fromTop(parentOf(file)));
  const restrictedPatterns = new Set<string>();
  for (const { path } of configs) {
    for (const entry of entriesOf(path)) {
      const { patterns, isMissing } = findRestrictedFolder(tree, entry, { skillPaths, ignores });
      for (const pattern of patterns) restrictedPatterns.add(pattern);
      // It may have been renamed, and any of the config's skills could be one of its own.
      const reason = `the source ${entry.source} has "groups", and no skill is there. Correct its "source".`;
      if (isMissing && skillPaths.length > 0) brokenConfigs.push({ path, reason });
    }
  }
  const restricted = new PatternList("", [...restrictedPatterns]);

  const sources = configs.flatMap(({ config }) => config.sources);
  const scopes = [...sources.map(({ scope, source }) => scope ?? defaultScope(source)), ...(options.scopes ?? [])];
  const written = configs.flatMap(({ folder, config }) => excludesOf(config, fromTop(folder), skillPaths.map(fromTop)));
  const excludes = restrictedPatterns.size > 0 ? [...written, restricted] : written;
  const isExcluded = (folder: string) => folder !== "" && excludes.some((list) => list.test(`${fromTop(folder)}/`));
  const othersSkills = skillPaths.filter(
    (path) => !isWithin(path, options.subfolder ?? "") || restricted.test(`${fromTop(path)}/`),
  );
  const isPrivate = (withdrawal: Withdrawal) =>
    isExcluded(withdrawal.folder) ||
    // From here, the restricted skills of a config further up cannot be seen.
    (climbs(withdrawal.file) && entriesOf(withdrawal.file).length > 0) ||
    refersTo(withdrawal, { ids: [], paths: othersSkills });
  const rules = new PublishRules({
    folder: tree.folder,
    excludes,
    pastExcludes: configs.map(({ config }) => pastExcludesOf(config)),
    ignores,
    hiddenFolders: new Map([
      ...builtCatalogs(tree).map((folder) => [fromTop(folder), BUILT] as const),
      ...installed.folders,
      ...brokenConfigs.map(({ path, reason }) => [fromTop(parentOf(path)), { cause: "excluded", reason }] as const),
    ]),
    searchPaths: nested.flatMap(({ folder, config: { paths } }) => {
      const named = paths?.map((path) => joinPath(folder, cleanPath(path)));
      return named ? { folder, paths: withLinkTargets(new PublishedTree(tree), named) } : [];
    }),
    withdrawals: configs
      .flatMap(({ path, config }) => withdrawalsOf(config, path))
      .map((withdrawal) => followMoves(withdrawal, skillPaths, scopes))
      .map((withdrawal) => ({ ...withdrawal, isPrivate: isPrivate(withdrawal) })),
  });

  // A config in a fixture, an excluded folder or some other corner of the repository is worth no word.
  const config = configs.find(({ folder }) => folder === "")?.config ?? configSchema.parse({});
  const searched = skillPaths.filter(
    (path) => !isInFixtures(path) && (config.paths?.some((scope) => isWithin(path, cleanPath(scope))) ?? true),
  );
  const concernsSkills = ({ path }: { path: string }) =>
    !isExcluded(parentOf(path)) && searched.some((skill) => isWithin(skill, parentOf(path)) || isWithin(path, skill));
  return {
    config,
    configs,
    rules: options.isPreview ? rules.withoutExcludesOf("") : rules,
    nested: nested.filter(concernsSkills),
    brokenConfigs: brokenConfigs.filter(concernsSkills),
    brokenLocks: installed.broken.filter(concernsSkills),
    vendored: new Map(
      [...installed.vendored].flatMap(([folder, entry]) =>
        isWithin(folder, tree.folder) ? [[pathBelow(folder, tree.folder), entry]] : [],
      ),
    ),
    scopes,
    restrictedEntries,
    skillPaths,
  };
}

/** A broken config at the root or above it governs everything, so nothing can be read. One inside costs only its folder. */
function parseConfigs(files: readonly LoadedRuleFile[]) {
  const found = files.filter(({ path }) => isConfigFile(baseName(path)));
  const atRoot = found.flatMap(({ path }) => (isConfigFile(path) ? path : [])).sort(compareText);
  if (atRoot.length > 1) throw new UserError(`There are two configs: ${atRoot.join(" and ")}.`, `Keep ${CONFIG_FILE}.`);

  const configs: FoundConfig[] = [];
  const brokenConfigs: Tree["unreadable"] = [];
  for (const { path, content } of found) {
    const folder = parentOf(path);
    try {
      if (content instanceof Error) throw content;
      configs.push({ path, folder, config: parseConfig(content, path), content });
    } catch (error) {
      if (folder === "" || climbs(folder)) throw error;
      brokenConfigs.push({ path, reason: describeError(error) });
    }
  }
  return { configs, brokenConfigs };
}

function skillPathsIn({ files, links }: Tree): string[] {
  const paths = [...files, ...links].flatMap(({ path }) => {
    if (isArchive(path)) return path.replace(/\.\w+$/, "");
    return isMarkerPath(path) ? parentOf(path) : [];
  });
  return [...new Set(paths)];
}

/** Known by shape rather than by a marker, which copying and uploading tend to drop. */
function builtCatalogs({ files }: Tree): string[] {
  const holdContent = new Set(
    files.filter(({ path }) => BUILT_CONTENT.test(path)).map(({ path }) => parentOf(parentOf(path))),
  );
  const manifests = files.filter(({ path }) => baseName(path) === MANIFEST_FILE);
  return manifests.map(({ path }) => parentOf(path)).filter((folder) => holdContent.has(folder));
}
