import type { Finding } from "../../schema/finding.ts";
import { isConfigFile } from "../../schema/names.ts";
import { baseName, cleanPath, isWithin } from "../base/paths.ts";
import { findingOf } from "../model/finding.ts";
import type { PublishRules } from "../model/publishing/published.ts";
import { RulePolicy } from "../model/rule-policy.ts";
import type { Tree } from "../tree/index.ts";
import { withLinkTargets } from "./discover/in-folders.ts";
import { unreadable } from "./lint-rules/reader-rules.ts";
import { possibleCopies } from "./publishing/installed-copies.ts";
import { internalSkillsIn } from "./publishing/internal-skills.ts";
import { PublishedTree } from "./publishing/published-tree.ts";
import { type RuleOptions, readRules, type SourceRules } from "./publishing/read-rules.ts";

export interface LoadedTree extends SourceRules {
  tree: Tree;
  published: PublishedTree;
  policy: RulePolicy;
  /** Configs that hold though the user may not expect it, and those that cannot be read. */
  warnings: string[];
  /** Of rule files that cannot be read, and of possible copies. They may quote private text, so no manifest has them. */
  findings: Finding[];
}

export interface LoadOptions extends RuleOptions {
  /** Whether the config may waive safety errors. It may by default. */
  trusted?: boolean;
}

/** A tree with its config, and the part of it that may be published. Whatever reads a folder or a commit starts here. */
export async function loadTree(tree: Tree, options: LoadOptions = {}): Promise<LoadedTree> {
  const sourceRules = await readRules(tree, options);
  const { nested, brokenConfigs, brokenLocks } = sourceRules;
  const under = (rules: PublishRules) => new PublishedTree(tree, rules.whyPathIsHidden);
  const visible = under(sourceRules.rules);
  const [internal = []] = await internalSkillsIn([visible]);
  const withoutInternal = sourceRules.rules.withHidden(internal);
  const remaining = internal.length > 0 ? under(withoutInternal) : visible;
  const copies = possibleCopies(tree, remaining, sourceRules);
  const rules = withoutInternal.withHidden(copies.hidden);
  const published = copies.hidden.length > 0 ? under(rules) : remaining;
  const broken = [...brokenConfigs, ...brokenLocks];
  const unparsed = broken.map(({ path: file, reason }) => {
    const message = `All that this file may hide is left out: ${reason}`;
    return findingOf(unreadable, { file, message, hint: "Correct the file, or delete it." });
  });
  const ignored = tree.ruleFiles.filter(
    ({ path, locator }) => isConfigFile(baseName(path)) && !path.startsWith("../") && "file" in locator,
  );
  const warnings = [
    ...ignored.map(({ path }) => `${path} holds here, but git ignores it, so it will not hold for a clone. Commit it.`),
    ...nested.map(
      ({ path, folder }) =>
        `Of ${path}, only "exclude", "paths" and "withdrawn" hold here. To use all of it, name ${folder} as the source.`,
    ),
    ...copies.warnings,
    ...broken.map(({ path, reason }) => `All that ${path} may hide is left out: ${reason}`),
  ];
  const policy = new RulePolicy(sourceRules.config, options);
  return { ...sourceRules, tree, rules, published, policy, warnings, findings: [...unparsed, ...copies.findings] };
}

/** The folders that are searched for skills: those of `paths`, or as much of them as is in the subfolder, even by a link. */
export function searchPathsOf({ config, published }: LoadedTree, subfolder?: string): string[] | undefined {
  if (!subfolder) return config.paths;
  return withLinkTargets(published, config.paths?.map(cleanPath) ?? [""])
    .map((path) => (isWithin(subfolder, path) ? subfolder : path))
    .filter((path) => isWithin(path, subfolder));
}
