import type { Finding } from "../../schema/finding.ts";
import { CONFIG_FILE } from "../../schema/names.ts";
import { unixTextOf } from "../base/text.ts";
import { inOrder } from "../model/finding.ts";
import { rulesOn } from "../read/lint-rules/rule.ts";
import { findingsOf } from "../read/lint-rules/run-rules.ts";
import { type LoadedTree, loadTree } from "../read/load-tree.ts";
import { readerOf } from "../read/open-file.ts";
import { followExcludes } from "../read/publishing/earlier-digests.ts";
import type { RuleOptions } from "../read/publishing/read-rules.ts";
import { readTree } from "../read/read-tree.ts";
import { YamlBlock } from "../read/yaml/block.ts";
import type { Tree } from "../tree/index.ts";
import { runsOf } from "./capabilities/index.ts";
import { lintPlugins } from "./lint-plugins.ts";
import { type AddPast, matchWithdrawals } from "./match-withdrawals.ts";
import { asCloned, listPluginFolders, type PluginFolder } from "./plugin-folders.ts";
import { type Served, servedOf } from "./requirements.ts";
import type { LintedSource } from "./rule.ts";
import { allRules } from "./rules/index.ts";

interface LintOptions extends Pick<RuleOptions, "isPreview"> {
  addPast?: AddPast;
}

export interface LintResult extends LintedSource {
  plugins: PluginFolder[];
  /** The reading's, and those about the source as a whole. In order, after severities and waivers. */
  findings: Finding[];
}

/** Runs every rule that needs no base to compare with. */
export async function lintTree(tree: Tree, { isPreview, addPast }: LintOptions = {}): Promise<LintResult> {
  const unread = await loadTree(tree, { isPreview });
  const reading = await readTree(unread, { rules: allRules, runsOf });
  const loaded = { ...unread, rules: await followExcludes(unread, reading) };
  const { policy } = loaded;

  let served: Served | undefined;
  const source: LintedSource = {
    ...loaded,
    cloned: asCloned(tree, loaded),
    reading,
    skills: [...reading.skills, ...reading.withheld],
    read: readerOf(reading.locators),
    served: () => (served ??= servedOf(source)),
    inConfig: positionsInConfigs(loaded.configs),
    withdrawals: await matchWithdrawals(loaded, reading, addPast),
    ruleIds: allRules.map(({ id }) => id),
  };
  const rules = allRules.filter((rule) => policy.severityOf(rule) !== "off");
  const aboutSource: Finding[] = [];
  for (const rule of rulesOn("source", rules)) aboutSource.push(...findingsOf(rule, [await rule.check(source)]));
  const skillFolders = source.skills.flatMap(({ path, otherPaths = [] }) => [path, ...otherPaths]);
  const plugins = await listPluginFolders(source.cloned, source.published, skillFolders);
  // A shared file was checked with each skill that carries it. inOrder drops the repeats.
  const others = policy.apply([
    ...aboutSource,
    ...loaded.findings,
    ...lossesToHiddenSkills(source),
    ...(await lintPlugins(plugins, rules)),
  ]);
  return { ...source, plugins, findings: inOrder([...reading.findings, ...others]) };
}

/** A skill loses the files that it has from a withdrawn or withheld one only when it is served. */
function lossesToHiddenSkills(source: LintedSource): Finding[] {
  const { skills } = source.reading;
  if (!skills.some(({ includes }) => includes)) return [];
  const known = new Set(skills.flatMap(({ findings = [] }) => findings));
  return source.served().skills.flatMap(({ findings = [] }) => findings.filter((finding) => !known.has(finding)));
}

function positionsInConfigs(configs: LoadedTree["configs"]): LintedSource["inConfig"] {
  const atRoot = configs.find(({ folder }) => folder === "")?.path ?? CONFIG_FILE;
  return (keys, part, file = atRoot) => {
    const bytes = configs.find(({ path }) => path === file)?.content;
    const yaml = bytes && YamlBlock.parse(unixTextOf(bytes), { allText: true });
    return { file, ...(yaml instanceof YamlBlock && yaml.positionOf(keys, part)) };
  };
}
