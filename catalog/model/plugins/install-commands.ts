import type { Manifest, Plugin } from "../../../schema/manifest.ts";
import { joinPath } from "../../base/paths.ts";
import { shellLine } from "../../base/shell.ts";

export interface PluginCommands {
  agent: string;
  /** Shell lines, to be run in order. */
  lines: string[];
}

const INSTALL_VERBS = new Map([
  ["claude", "install"],
  ["codex", "add"],
]);
/** A word that no program could take for an option, and that stays on its line. */
const PLAIN_WORD = /^[^-\p{Cc}][^\p{Cc}]*$/u;

/** Each agent's own commands that install a plugin whole, hooks and servers included, from its repository. */
export function pluginCommandsOf({ sources }: Manifest, plugin: Plugin): PluginCommands[] {
  const { repository, path: folder = "" } = sources.find(({ scope }) => scope === plugin.scope) ?? {};
  if (!repository || !PLAIN_WORD.test(repository)) return [];
  // An agent looks for a marketplace only at the top of a repository.
  const listed = plugin.marketplaces.flatMap(({ agent, name, path, entry }) => {
    const verb = INSTALL_VERBS.get(agent);
    if (!verb || joinPath(folder, path) !== "" || !PLAIN_WORD.test(entry + name)) return [];
    const lines = [
      shellLine(agent, "plugin", "marketplace", "add", repository),
      shellLine(agent, "plugin", verb, `${entry}@${name}`),
    ];
    return { agent, lines };
  });
  if (listed.length > 0) return listed;
  const clone = plugin.id.replaceAll("/", "-");
  const pluginDir = joinPath(clone, joinPath(folder, plugin.path));
  const lines = [shellLine("git", "clone", repository, clone), shellLine("claude", "--plugin-dir", pluginDir)];
  return PLAIN_WORD.test(pluginDir) ? [{ agent: "claude", lines }] : [];
}
