import { type Config, configSchema } from "../../../schema/config.ts";
import { CONFIG_FILE, isConfigFile } from "../../../schema/names.ts";
import { baseName, parentOf } from "../../base/paths.ts";
import { parseConfig } from "../../read/config.ts";
import { loadRuleFiles } from "../../read/publishing/rule-files.ts";
import { type SettingChange, settingsToReview } from "./settings.ts";
import type { Side } from "./side.ts";

export interface ConfigChange extends SettingChange {
  /** The config, from the catalog's folder. */
  file: string;
}

/** In every config that governs the catalog: its own, those in its folders and those above it. */
export async function changedSettings(before: Side, after: Side): Promise<ConfigChange[]> {
  const [old, fresh] = await Promise.all([configsOf(before), configsOf(after)]);
  const none = configSchema.parse({});
  return [...new Set([...old.keys(), ...fresh.keys()])].flatMap((folder) => {
    const file = (fresh.get(folder) ?? old.get(folder))?.path as string;
    return settingsToReview(old.get(folder)?.config ?? none, fresh.get(folder)?.config ?? none).map((change) => ({
      ...change,
      file,
    }));
  });
}

/** By folder. */
async function configsOf({ tree, config, nested }: Side): Promise<Map<string, { path: string; config: Config }>> {
  const above = (await loadRuleFiles(tree)).flatMap(({ path, content }) =>
    path.startsWith("../") && isConfigFile(baseName(path)) && content instanceof Uint8Array
      ? { path, config: parseConfig(content, path) }
      : [],
  );
  return new Map([
    ["", { path: CONFIG_FILE, config }],
    ...[...nested, ...above].map((found) => [parentOf(found.path), found] as const),
  ]);
}
