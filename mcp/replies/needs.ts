// What a skill needs besides its own folder, as lines for the agent that loads it.
import { counted } from "../../catalog/base/text.ts";
import type { Catalog } from "../../catalog/model/catalog.ts";
import type { Layout } from "../../catalog/model/disk-layout.ts";
import { PLUGIN_ROOT_VARIABLE } from "../../catalog/model/plugins/file-names.ts";
import { explainUnmet } from "../../catalog/model/requirements.ts";
import type { Skill } from "../../schema/manifest.ts";
import { referenceTo } from "./calls.ts";
import { fromSkill } from "./outside-path.ts";

export function requirementsNote(catalog: Catalog, { required }: Layout): string | undefined {
  const references = required.map(({ skill }) => referenceTo(catalog, skill));
  return references.length > 0
    ? `It requires these skills; load each when it is called for: ${references.join(", ")}`
    : undefined;
}

export function unmetNote({ unmet }: Layout): string {
  return unmet.map(explainUnmet).join(" ");
}

export function sharedFilesNote({ shared }: Skill): string | undefined {
  return (
    shared &&
    `It has ${counted(shared.length, "file")} outside its folder: read_skill_file takes such a path as it is written.`
  );
}

/** The plugin-root variable that the instructions use, if any. */
export function pluginVariableIn(instructions: string): string | undefined {
  const [name] = PLUGIN_ROOT_VARIABLE.exec(instructions) ?? [];
  return name && `\${${name}}`;
}

/** `onDisk` is the plugin's folder in the copy on disk, when there is one. */
export function pluginRootNote(variable: string, layout: Layout, onDisk: string | undefined): string {
  if (layout.pluginRoot === undefined) return `${variable} stands for nothing here, since this skill is in no plugin.`;
  if (onDisk) return `${variable} stands for ${onDisk} (set it to that when you run a script).`;
  return `${variable} stands for ${fromSkill(layout, layout.pluginRoot) || "."} from the skill's folder.`;
}
