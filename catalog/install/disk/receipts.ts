import { existsSync, lstatSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type LockedSkill, lockedSkillSchema } from "../../../schema/lock.ts";
import { groupBy } from "../../base/collections.ts";
import { shortHash } from "../../base/digest.ts";
import { relativePath } from "../../base/disk-paths.ts";
import { replaceFile } from "../../base/staging.ts";
import { type Contents, fingerprintOf } from "./installed-copy.ts";

/**
 * Records what was installed in which folder on this machine. The lock cannot, since a pull changes the lock but not
 * the folders. A receipt is a file named `<hash of the folder>-<hash of its files>`, so it is never half-written. Its
 * text only says where to look for the folder.
 */
export class Receipts {
  readonly #root: string;
  readonly #store: string;
  readonly #byFolder: Map<string, string[]>;

  constructor(root: string, store: string) {
    const names = existsSync(store) ? readdirSync(store) : [];
    this.#root = root;
    this.#store = store;
    this.#byFolder = groupBy(names, (name) => name.split("-")[0] as string);
  }

  hasAny(folder: string): boolean {
    return this.#of(folder).length > 0;
  }

  has(folder: string, files: Contents["files"]): boolean {
    return this.#of(folder).includes(this.#nameOf(folder, files));
  }

  /** The folders, relative to the root, that skills were put in. */
  destinations(): string[] {
    const entries = existsSync(this.#store) ? readdirSync(this.#store, { withFileTypes: true }) : [];
    const receipts = entries.filter((entry) => entry.isFile() && /^[0-9a-f]+-[0-9a-f]+$/.test(entry.name));
    return [...new Set(receipts.map(({ name }) => readFileSync(join(this.#store, name), "utf8")))].filter(Boolean);
  }

  /** Call it before the folder is written, so that after a kill both the old and the new copy count as ours. */
  add(folder: string, files: Contents["files"]): void {
    if (this.has(folder, files)) return;
    const name = this.#nameOf(folder, files);
    writeFileSync(join(this.#store, name), relativePath(this.#root, dirname(folder)), { flag: "wx" });
    this.#byFolder.set(this.#keyOf(folder), [...this.#of(folder), name]);
  }

  /** Keeps the skill's entry, so that its source can still be asked about it after it has left the lock. */
  saveEntry(folder: string, id: string, entry: LockedSkill): void {
    const text = JSON.stringify({ id, entry: { ...entry, files: {} } });
    if (this.#savedText(folder) !== text) replaceFile(this.#entryFile(folder), text);
  }

  savedEntry(folder: string): { id: string; entry: LockedSkill } | undefined {
    try {
      const { id, entry } = JSON.parse(this.#savedText(folder) ?? "");
      return { id: String(id), entry: lockedSkillSchema.parse(entry) };
    } catch {
      // Older versions saved none.
      return undefined;
    }
  }

  /** Drops the folder's receipts, except the one for the files now in it. */
  keepOnly(folder: string, files: Contents["files"] | undefined): void {
    const kept = files ? [this.#nameOf(folder, files)] : [];
    for (const name of this.#of(folder)) if (!kept.includes(name)) rmSync(join(this.#store, name), { force: true });
    this.#byFolder.set(this.#keyOf(folder), kept);
    if (!files) rmSync(this.#entryFile(folder), { force: true });
  }

  #entryFile(folder: string): string {
    return join(this.#store, `${this.#keyOf(folder)}.json`);
  }

  #savedText(folder: string): string | undefined {
    const file = this.#entryFile(folder);
    return lstatSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file, "utf8") : undefined;
  }

  #of(folder: string): string[] {
    return this.#byFolder.get(this.#keyOf(folder)) ?? [];
  }

  #keyOf(folder: string): string {
    return shortHash(relativePath(this.#root, folder));
  }

  #nameOf(folder: string, files: Contents["files"]): string {
    return `${this.#keyOf(folder)}-${shortHash(fingerprintOf(files))}`;
  }
}
