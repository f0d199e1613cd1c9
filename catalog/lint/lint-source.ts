import { CONFIG_FILE } from "../../schema/config.ts";
import type { Finding } from "../../schema/finding.ts";
import { limits } from "../../schema/limits.ts";
import { isConfigFile } from "../../schema/names.ts";
import { baseName } from "../base/paths.ts";
import { decodeText, unixTextOf } from "../base/text.ts";
import { findingOf, inOrder } from "../model/finding.ts";
import { RulePolicy } from "../model/rule-policy.ts";
import { bodyOf } from "../read/frontmatter.ts";
import { type LoadedTree, loadTree } from "../read/load-tree.ts";
import type { OpenSkill } from "../read/open-skill.ts";
import type { RuleOptions } from "../read/read-rules.ts";
import { type ReadOptions, type ReadResult, readTree } from "../read/read-tree.ts";
import { YamlBlock } from "../read/yaml/block.ts";
import { readLocations } from "../tree/read-files.ts";
import type { Tree } from "../tree/tree.ts";
import { type AddPast, matchWithdrawals } from "./match-withdrawals.ts";
import type { LintedSource } from "./rule.ts";
import { allRules } from "./rules/index.ts";

interface LintOptions extends Pick<ReadOptions, "onSkill" | "onProgress">, Pick<RuleOptions, "isPreview"> {
  addPast?: AddPast;
}

export interface LintResult extends LoadedTree {
  reading: ReadResult;
  /** The reading's, and those about the source as a whole. In order, after severities and waivers. */
  findings: Finding[];
}

/** Runs every rule that needs no base to compare with. */
export async function lintTree(
  tree: Tree,
  { onSkill, onProgress, isPreview, addPast }: LintOptions = {},
): Promise<LintResult> {
  const loaded = await loadTree(tree, { isPreview });
  const { config, published } = loaded;
  const policy = new RulePolicy(config);
  const texts: LintedSource["texts"] = [];
  const reading = await readTree(published, {
    config,
    paths: config.paths,
    policy,
    rules: allRules,
    onProgress,
    onSkill(skill) {
      texts.push(textsOf(skill));
      onSkill?.(skill);
    },
  });

  const withdrawals = await matchWithdrawals(loaded, reading, addPast);
  const source = {
    config,
    inConfig: await configLocator(tree),
    withdrawals,
    published,
    reading,
    texts,
    rules: allRules,
  };
  const aboutSource = allRules
    .filter((rule) => policy.severityOf(rule) !== "off")
    .flatMap((rule) => Array.from(rule.checkSource?.(source) ?? [], (problem) => findingOf(rule, problem)));
  return { ...loaded, reading, findings: inOrder([...reading.findings, ...policy.apply(aboutSource)]) };
}

/** Few bodies are ever compared, and bytes cost the garbage collector nothing to keep. */
function textsOf({ name, fields, entry: { bytes, sourcePath } }: OpenSkill): LintedSource["texts"][number] {
  return {
    name,
    description: fields.description,
    file: sourcePath,
    get body() {
      return bodyOf(decodeText(bytes));
    },
  };
}

async function configLocator({ files, ruleFiles }: Tree): Promise<LintedSource["inConfig"]> {
  const configs = [...files, ...ruleFiles].filter(
    ({ path, size }) => isConfigFile(baseName(path)) && size <= limits.configBytes,
  );
  const contents = await readLocations(configs.map(({ locator }) => locator));
  const atRoot = configs.find(({ path }) => isConfigFile(path))?.path ?? CONFIG_FILE;
  return (keys, part, file = atRoot) => {
    const bytes = contents[configs.findIndex(({ path }) => path === file)];
    const yaml = bytes instanceof Uint8Array && YamlBlock.parse(unixTextOf(bytes), { allText: true });
    return { file, ...(yaml instanceof YamlBlock && yaml.positionOf(keys, part)) };
  };
}
