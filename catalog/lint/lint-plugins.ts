import type { Finding } from "../../schema/finding.ts";
import { hashed, LoopCache } from "../cache/cached.ts";
import { findingOf, mattersInAnyFile } from "../model/finding.ts";
import { leftOut } from "../read/lint-rules/reader-rules.ts";
import { checkFiles, runRules } from "../read/lint-rules/run-rules.ts";
import type { OpenFile } from "../read/open-file.ts";
import { openPlugin, type PluginFolder } from "./plugin-folders.ts";
import type { OpenPlugin, Rule } from "./rule.ts";

/** No agent loads these unless a setting, a script or a prompt names them. */
const FOR_DEVELOPERS = /^(tests?|docs?|evals|\.github\/workflows)\/|^(readme|changelog|contributing)\.md$/i;
const FOR_READING = /^(?!(agents|commands)\/).*\.(md|txt|html)$/i;
const DEVELOPER_PATH = /\b(tests?|docs?|evals)\/[\w./-]*\w\b(?<!\.json)/g;

/** Runs the safety rules, and those about plugins, on what plugins hold besides skills. */
export async function lintPlugins(plugins: readonly PluginFolder[], rules: readonly Rule[]): Promise<Finding[]> {
  const checks = hashed({ rules });
  const cache = new LoopCache("plugins");
  const findings: Finding[][] = [];
  for (const folder of plugins) {
    const { skips, ...plugin } = await openPlugin(folder);
    const own = plugin.files.filter(({ path }) => !skips(path));
    cache.startItem(folder.path);
    findings.push(await cache.get(checkPlugin, { ...plugin, own, checks }));
    if (folder.limitPassed) findings.push([tooLarge(folder)]);
  }
  cache.save();
  return findings.flat();
}

interface PluginInput extends Omit<OpenPlugin, "skips"> {
  /** Its files, less those of its skills and of other plugins. */
  own: OpenFile[];
  checks: { rules: readonly Rule[] };
}

function checkPlugin({ own, checks: { rules }, ...plugin }: PluginInput): Finding[] {
  const ownPaths = new Set(own.map(({ path }) => path));
  const safetyRules = rules.filter(({ id }) => id.startsWith("safety/"));
  const rulesForAnyFile = safetyRules.filter(({ id, severity }) => mattersInAnyFile(id, severity));
  const loaded = own.filter(({ path }) => !FOR_DEVELOPERS.test(path) && !FOR_READING.test(path));
  const settings = loaded.filter(({ path }) => path.endsWith(".json"));
  const named = new Set(loaded.flatMap(({ text }) => text.match(DEVELOPER_PATH) ?? []));
  const isUsed = ({ path }: OpenFile) =>
    !FOR_DEVELOPERS.test(path) || named.has(path) || settings.some(({ text }) => text.includes(path));
  return [
    ...own.flatMap((file) => checkFiles([file], isUsed(file) ? safetyRules : rulesForAnyFile)),
    ...runRules(rules, "plugin", [{ ...plugin, skips: (path) => !ownPaths.has(path) }]),
  ];
}

function tooLarge({ path, limitPassed }: PluginFolder): Finding {
  return findingOf(leftOut, {
    file: path || ".",
    message: `Not all of this plugin is checked: ${limitPassed}.`,
    hint: "Move the plugin to a folder of its own, since an agent installs all that its folder holds.",
  });
}
