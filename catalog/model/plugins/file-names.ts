// The files that make a folder a plugin or a marketplace.
import { baseName, parentOf } from "../../base/paths.ts";

export interface PluginFormat {
  kind: "plugin" | "marketplace";
  /** The agent that defines the format. Agent Plugins 1.0 belongs to none. */
  agent?: "claude" | "codex" | "cursor";
  /** From the folder that the file describes. */
  file: string;
}

/** Where a folder has several, each field comes from the first that gives it. The last fits any `plugin.json`. */
export const PLUGIN_FORMATS: readonly PluginFormat[] = [
  { kind: "plugin", agent: "claude", file: ".claude-plugin/plugin.json" },
  { kind: "marketplace", agent: "claude", file: ".claude-plugin/marketplace.json" },
  { kind: "plugin", agent: "codex", file: ".codex-plugin/plugin.json" },
  { kind: "marketplace", agent: "codex", file: ".agents/plugins/marketplace.json" },
  { kind: "plugin", agent: "cursor", file: ".cursor-plugin/plugin.json" },
  { kind: "marketplace", agent: "cursor", file: ".cursor-plugin/marketplace.json" },
  { kind: "plugin", file: "plugin.json" },
];

/** The format that a file's path suggests, and the folder that it would describe. */
export function pluginFormatOf(path: string): (PluginFormat & { folder: string }) | undefined {
  if (!path.endsWith("plugin.json") && !path.endsWith("marketplace.json")) return undefined;
  const format = PLUGIN_FORMATS.find(({ file }) => path === file || path.endsWith(`/${file}`));
  // The folder of some other agent, such as .kimi-plugin, is no plugin itself.
  if (!format || (!format.agent && /^\..+-plugin$/.test(baseName(parentOf(path))))) return undefined;
  return { ...format, folder: path.slice(0, -format.file.length).replace(/\/$/, "") };
}

/** Many programs have a `plugin.json`. This one is known by its `$schema`, even if the rest is broken. */
export function isAgentPluginsManifest(text: string): boolean {
  return /"\$schema"\s*:\s*"https?:\\?\/\\?\/agent-plugins\.org\\?\//.test(text);
}

/** The variables that agents set to the folder of a skill's plugin. */
export const PLUGIN_ROOT_VARIABLE = /\b(?:CLAUDE_|CODEX_|CURSOR_)?PLUGIN_ROOT\b/;
