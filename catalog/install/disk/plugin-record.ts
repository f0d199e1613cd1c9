// The record in a plugin folder says which skill needs which file, and what was written. It lies inside the folder, so
// that it stays true when the folder is committed, pulled or moved.
import { lstatSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import { isContainedPath, PLUGIN_RECORD } from "../../../schema/names.ts";
import { getOrAdd } from "../../base/collections.ts";
import { isLink } from "../../base/disk-paths.ts";
import { replaceFile } from "../../base/staging.ts";
import { compareText } from "../../base/text.ts";
import { type FoundFile, findFile, pathsIn } from "./installed-copy.ts";

export const PLUGIN_FILE = ".claude-plugin/plugin.json";
export const jsonOf = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;

/** Every path starts at the plugin folder. A pull request may have written this, so a listed file is only looked up. */
const memberSchema = z.object({ folder: z.string().refine(isContainedPath), files: z.array(z.string()) });
const recordSchema = z.object({
  skills: z.record(z.string(), memberSchema),
  digests: z.record(z.string(), z.string()),
});

/** A plugin folder and its record. Many skills need the same files there, so each is read once. */
export class PluginFolder {
  readonly path: string;
  readonly members: Map<string, z.infer<typeof memberSchema>>;
  /** Of each file as it was written, with CRLF read as LF. */
  readonly digests: Map<string, string>;
  /** The record's text, if there is one. */
  #saved: string | undefined;
  #paths: Set<string> | undefined;
  readonly #files = new Map<string, FoundFile | undefined>();

  constructor(path: string) {
    const { skills = {}, digests = {}, text } = readRecord(path) ?? {};
    this.path = path;
    this.members = new Map(Object.entries(skills));
    this.digests = new Map(Object.entries(digests));
    this.#saved = text;
  }

  get hasRecord(): boolean {
    return this.#saved !== undefined;
  }

  /** All that is in it, apart from the record. No link is followed. */
  get paths(): ReadonlySet<string> {
    this.#paths ??= new Set(pathsIn(this.path).flatMap((path) => (path === PLUGIN_RECORD ? [] : path.normalize())));
    return this.#paths;
  }

  fileAt(path: string): FoundFile | undefined {
    return getOrAdd(this.#files, path, () => (this.paths.has(path) ? findFile(join(this.path, path)) : undefined));
  }

  /** Call it when files have been written or removed. */
  noteChanges(written: ReadonlyMap<string, FoundFile>, removed: readonly string[]): void {
    for (const path of removed) {
      this.#paths?.delete(path);
      this.#files.delete(path);
    }
    for (const [path, file] of written) {
      this.#paths?.add(path);
      this.#files.set(path, file);
    }
  }

  saveRecord(stagingFolder: () => string): void {
    const members = [...this.members].sort(([a], [b]) => compareText(a, b));
    const paths = [...new Set([PLUGIN_FILE, ...members.flatMap(([, { files }]) => files)])].sort();
    const digests = Object.fromEntries(paths.map((path) => [path, this.digests.get(path)]));
    const text = jsonOf({ skills: Object.fromEntries(members), digests });
    if (text !== this.#saved) replaceFile(join(this.path, PLUGIN_RECORD), text, { stagingFolder: stagingFolder() });
    this.#saved = text;
  }

  removeRecord(): void {
    if (this.hasRecord) rmSync(join(this.path, PLUGIN_RECORD), { force: true });
    this.#saved = undefined;
  }
}

function readRecord(pluginFolder: string) {
  try {
    const file = join(pluginFolder, PLUGIN_RECORD);
    if ([pluginFolder, dirname(file)].some(isLink) || !lstatSync(file).isFile()) return undefined;
    const text = readFileSync(file, "utf8");
    return { ...recordSchema.parse(JSON.parse(text)), text: text.replaceAll("\r\n", "\n") };
  } catch {
    // What is left is compared with the lock.
    return undefined;
  }
}
