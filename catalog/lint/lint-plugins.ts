import type { Finding } from "../../schema/finding.ts";
import { Memo } from "../cache/memo.ts";
import { findingOf } from "../model/finding.ts";
import { leftOut } from "../read/lint-rules/reader-rules.ts";
import { checkFiles, runRules } from "../read/lint-rules/run-rules.ts";
import type { OpenFile } from "../read/open-file.ts";
import { openPlugin, type PluginFolder } from "./plugin-folders.ts";
import type { OpenPlugin, Rule } from "./rule.ts";

/** No agent loads these unless a setting names them. A risky command in one is harmless, but a secret is not. */
const FOR_DEVELOPERS = /^(tests?|docs?|evals|\.github\/workflows)\/|^(readme|changelog|contributing)\.md$/i;

/** Runs the safety rules, and those about plugins, on what plugins hold besides skills. */
export async function lintPlugins(plugins: readonly PluginFolder[], rules: readonly Rule[]): Promise<Finding[]> {
  const memo = new Memo("plugins");
  const findings: Finding[][] = [];
  for (const folder of plugins) {
    const plugin = await openPlugin(folder);
    const contents = plugin.files.map(({ path, sourcePath, digest }) => [path, sourcePath, digest, plugin.skips(path)]);
    const inputs = [rules.map(({ id }) => id), plugin.marketplaceEntries, contents];
    memo.startItem(folder.path);
    findings.push(await memo.get(inputs, () => checkPlugin(plugin, rules)));
    if (folder.limitPassed) findings.push([tooLarge(folder)]);
  }
  memo.save();
  return findings.flat();
}

function checkPlugin(plugin: OpenPlugin, rules: readonly Rule[]): Finding[] {
  const safetyRules = rules.filter(({ id }) => id.startsWith("safety/"));
  const rulesForAnyFile = safetyRules.filter(({ id, severity }) => severity === "error" || id.endsWith("secret"));
  const own = plugin.files.filter(({ path }) => !plugin.skips(path));
  const settings = own.filter(({ path }) => path.endsWith(".json") && !FOR_DEVELOPERS.test(path));
  const isUsed = ({ path }: OpenFile) => !FOR_DEVELOPERS.test(path) || settings.some(({ text }) => text.includes(path));
  return [
    ...own.flatMap((file) => checkFiles([file], isUsed(file) ? safetyRules : rulesForAnyFile)),
    ...runRules(rules, "plugin", [plugin]),
  ];
}

function tooLarge({ path, limitPassed }: PluginFolder): Finding {
  return findingOf(leftOut, {
    file: path || ".",
    message: `Not all of this plugin is checked: ${limitPassed}.`,
    hint: "Move the plugin to a folder of its own, since an agent installs all that its folder holds.",
  });
}
