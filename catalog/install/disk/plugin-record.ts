// The record in a plugin folder says which skill needs which file, and what was written. It lies inside the folder, so
// that it stays true when the folder is committed, pulled or moved.
import { lstatSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import { isContainedPath, PLUGIN_RECORD } from "../../../schema/names.ts";
import { isLink } from "../../base/disk-paths.ts";
import { replaceFile } from "../../base/staging.ts";
import { compareText } from "../../base/text.ts";

export const PLUGIN_FILE = ".claude-plugin/plugin.json";
export const jsonOf = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;

/** Every path starts at the plugin folder. A pull request may have written this. */
const pathSchema = z.string().refine(isContainedPath);
const recordSchema = z.object({
  skills: z.record(z.string(), z.object({ folder: pathSchema, files: z.array(pathSchema) })),
  /** With CRLF read as LF. */
  digests: z.record(pathSchema, z.string()),
});

export type FolderRecord = z.infer<typeof recordSchema>;

export function recordIn(pluginFolder: string): FolderRecord | undefined {
  try {
    const file = join(pluginFolder, PLUGIN_RECORD);
    if ([pluginFolder, dirname(file)].some(isLink) || !lstatSync(file).isFile()) return undefined;
    return recordSchema.parse(JSON.parse(readFileSync(file, "utf8")));
  } catch {
    // What is left is compared with the lock.
    return undefined;
  }
}

export function saveRecord(
  pluginFolder: string,
  skills: FolderRecord["skills"],
  all: Map<string, string>,
  stagingFolder: () => string,
): void {
  const file = join(pluginFolder, PLUGIN_RECORD);
  const members = Object.entries(skills).sort(([a], [b]) => compareText(a, b));
  const paths = [...new Set([PLUGIN_FILE, ...members.flatMap(([, { files }]) => files)])].sort();
  const digests = Object.fromEntries(paths.flatMap((path) => (all.has(path) ? [[path, all.get(path)]] : [])));
  const text = jsonOf({ skills: Object.fromEntries(members), digests });
  if (members.length === 0) rmSync(file, { force: true });
  else if (text !== jsonOf(recordIn(pluginFolder))) replaceFile(file, text, { stagingFolder: stagingFolder() });
}

/** Leaves a skill's files to the user. The record stays, since it also keeps the folder from being published. */
export function disown(pluginFolder: string, id: string): void {
  const { skills = {}, digests = {} } = recordIn(pluginFolder) ?? {};
  delete skills[id];
  replaceFile(join(pluginFolder, PLUGIN_RECORD), jsonOf({ skills, digests }));
}
