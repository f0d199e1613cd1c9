import { CONFIG_FILE, type Config } from "../../schema/config.ts";
import type { Finding } from "../../schema/finding.ts";
import { isConfigFile } from "../../schema/names.ts";
import { decodeText, unixTextOf } from "../base/text.ts";
import { findingOf } from "../model/finding.ts";
import { RulePolicy } from "../model/rule-policy.ts";
import { readConfig } from "../read/config.ts";
import { bodyOf } from "../read/frontmatter.ts";
import type { OpenSkill } from "../read/open-skill.ts";
import { PublishedTree } from "../read/published-tree.ts";
import { inOrder, type ReadOptions, type ReadResult, readTree } from "../read/read-tree.ts";
import { YamlBlock } from "../read/yaml/block.ts";
import { readOne } from "../tree/read-files.ts";
import type { Tree } from "../tree/tree.ts";
import type { LintedSource } from "./rule.ts";
import { allRules } from "./rules/index.ts";

export interface LintResult {
  config: Config;
  reading: ReadResult;
  /** The reading's, and those about the source as a whole. In order, after severities and waivers. */
  findings: Finding[];
}

/** Runs every rule that needs no base to compare with. */
export async function lintTree(
  tree: Tree,
  { onSkill, onProgress }: Pick<ReadOptions, "onSkill" | "onProgress"> = {},
): Promise<LintResult> {
  const config = await readConfig(tree);
  const policy = new RulePolicy(config);
  const layout = new PublishedTree(tree, config.exclude);
  const texts: LintedSource["texts"] = [];
  const reading = await readTree(layout, {
    paths: config.paths,
    policy,
    rules: allRules,
    onProgress,
    onSkill(skill) {
      texts.push(textsOf(skill));
      onSkill?.(skill);
    },
  });

  const source = { config, inConfig: await configLocator(tree), layout, reading, texts, rules: allRules };
  const aboutSource = allRules
    .filter((rule) => policy.severityOf(rule) !== "off")
    .flatMap((rule) => Array.from(rule.checkSource?.(source) ?? [], (problem) => findingOf(rule, problem)));
  return { config, reading, findings: inOrder([...reading.findings, ...policy.apply(aboutSource)]) };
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

async function configLocator(tree: Tree): Promise<LintedSource["inConfig"]> {
  const file = tree.files.find(({ path }) => isConfigFile(path));
  const yaml = file && YamlBlock.parse(unixTextOf(await readOne(file.locator)), { allText: true });
  return (path, part) => ({
    file: file?.path ?? CONFIG_FILE,
    ...(yaml instanceof YamlBlock && yaml.positionOf(path, part)),
  });
}
