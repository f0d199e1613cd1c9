import { existsSync, lstatSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, posix, resolve } from "node:path";
import * as z from "zod";
import { getOrAdd, groupBy } from "../../base/collections.ts";
import { shortHash } from "../../base/digest.ts";
import { isInside, realPath, relativePath } from "../../base/disk-paths.ts";
import { attempt } from "../../base/errors.ts";
import { replaceFile } from "../../base/staging.ts";
import { entrySchema } from "../lock/lock-file.ts";
import { stateFolderOf, type Target } from "../target.ts";
import { type Contents, fingerprintOf } from "./installed-copy.ts";
import { PluginFolder } from "./plugin-record.ts";

const savedSchema = z.object({ id: z.string(), entry: entrySchema, agents: z.array(z.string()).optional() });

/** The skill that was put in a folder, and the agents that it was put there for. */
export type SavedEntry = z.infer<typeof savedSchema>;

/**
 * Records what was installed in which folder on this machine. The lock cannot, since a pull changes the lock but not
 * the folders. A receipt is a file named `<hash of the folder>-<hash of its files>`, so it is never half-written. Its
 * text only says where to look for the folder.
 */
export class Receipts {
  readonly #target: Target;
  readonly #store: string;
  readonly #saved = new Map<string, SavedEntry | undefined>();
  readonly #byKey: Map<string, string[]>;
  /** For each real folder that skills were put in, the paths that it had then. A link may have replaced one since. */
  readonly #spellings = new Map<string, string[]>();
  readonly #pluginFolders = new Map<string, PluginFolder>();

  constructor(target: Target) {
    this.#target = target;
    this.#store = stateFolderOf(target);
    const files = existsSync(this.#store) ? readdirSync(this.#store, { withFileTypes: true }) : [];
    const names = files.flatMap((file) => (file.isFile() && /^[0-9a-f]+-[0-9a-f]+$/.test(file.name) ? file.name : []));
    this.#byKey = groupBy(names, (name) => name.split("-")[0] as string);
    for (const written of new Set(names.flatMap((name) => this.#read(name) || []))) this.#addDestination(written);
  }

  /** The real folders that skills were put in. In a project, a pull request may have written these. */
  destinations(): string[] {
    return [...this.#spellings.keys()];
  }

  /** A plugin folder keeps a record of its own. */
  pluginFolder(path: string): PluginFolder {
    return getOrAdd(this.#pluginFolders, path, () => new PluginFolder(path));
  }

  hasAny(folder: string): boolean {
    return this.#of(folder).length > 0;
  }

  has(folder: string, files: Contents["files"]): boolean {
    const ending = `-${shortHash(fingerprintOf(files))}`;
    return this.#of(folder).some((name) => name.endsWith(ending));
  }

  /** Call it before the folder is written, so that after a kill both the old and the new copy count as ours. */
  add(folder: string, files: Contents["files"]): void {
    const [key] = this.#keysOf(folder);
    const name = `${key}-${shortHash(fingerprintOf(files))}`;
    if (this.#of(folder).includes(name)) return;
    const written = this.#spellingOf(dirname(folder));
    writeFileSync(join(this.#store, name), written, { flag: "wx" });
    this.#byKey.set(key, [...(this.#byKey.get(key) ?? []), name]);
    this.#addDestination(written);
  }

  /**
   * Keeps the skill's entry, so that its source can still be asked about it after it has left the lock. `folder` is the
   * one of the skill's name, even if it lies in a plugin folder.
   */
  saveEntry(folder: string, { id, entry, agents }: SavedEntry): void {
    const name = `${this.#keysOf(folder)[0]}.json`;
    const text = JSON.stringify({ id, entry: { ...entry, files: {} }, agents });
    this.#saved.delete(folder);
    if (this.#read(name) !== text) replaceFile(join(this.#store, name), text);
  }

  hasEntry(folder: string): boolean {
    return existsSync(join(this.#store, `${this.#keysOf(folder)[0]}.json`));
  }

  dropEntry(folder: string): void {
    this.#saved.delete(folder);
    for (const key of this.#keysOf(folder)) rmSync(join(this.#store, `${key}.json`), { force: true });
  }

  savedEntry(folder: string): SavedEntry | undefined {
    return getOrAdd(this.#saved, folder, () => {
      const text = this.#keysOf(folder).flatMap((key) => this.#read(`${key}.json`) ?? [])[0];
      // Older versions saved none.
      return text === undefined ? undefined : attempt(() => savedSchema.parse(JSON.parse(text)));
    });
  }

  /** Drops the folder's receipts, except the one for the files now in it. */
  keepOnly(folder: string, files: Contents["files"] | undefined): void {
    const keys = this.#keysOf(folder);
    const kept = files ? [`${keys[0]}-${shortHash(fingerprintOf(files))}`] : [];
    for (const key of keys) {
      const names = this.#byKey.get(key) ?? [];
      for (const name of names) if (!kept.includes(name)) rmSync(join(this.#store, name), { force: true });
      this.#byKey.set(
        key,
        names.filter((name) => kept.includes(name)),
      );
    }
  }

  #addDestination(written: string): void {
    const { root, global } = this.#target;
    // No copy can be reached where this fails.
    const real = attempt(() => realPath(global ? resolve(root, written) : join(root, written)));
    if (real) this.#spellings.set(real, [...new Set([...(this.#spellings.get(real) ?? []), written])]);
  }

  /** A folder below the root moves with it. Any other stays where it is. */
  #spellingOf(folder: string): string {
    return isInside(folder, this.#target.root) ? relativePath(this.#target.root, folder) : folder;
  }

  /** The first is the one to write under. */
  #keysOf(folder: string): [string, ...string[]] {
    const spellings = new Set([this.#spellingOf(dirname(folder)), ...(this.#spellings.get(dirname(folder)) ?? [])]);
    return [...spellings].map((written) => shortHash(posix.join(written, basename(folder)))) as [string, ...string[]];
  }

  #of(folder: string): string[] {
    return this.#keysOf(folder).flatMap((key) => this.#byKey.get(key) ?? []);
  }

  /** Undefined for a link, and for a file that is missing or that another run has just removed. */
  #read(name: string): string | undefined {
    const file = join(this.#store, name);
    return attempt(() => (lstatSync(file).isFile() ? readFileSync(file, "utf8") : undefined));
  }
}
