import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import envPaths from "env-paths";
import { lockSync } from "proper-lockfile";
import { isObject } from "../../base/collections.ts";
import { digestOf, hexOf } from "../../base/digest.ts";
import { isInside, isLink, realPath, upwardsFrom } from "../../base/disk-paths.ts";
import { describeError, errorCode, UserError } from "../../base/errors.ts";
import { makeFolders, saveFile } from "../../base/staging.ts";
import { exactText } from "../../base/text.ts";
import type { Document, Path } from "./document.ts";
import { JsonDocument } from "./json.ts";
import { TomlDocument } from "./toml.ts";

export interface FileAddress {
  path: string;
  /** The path as messages show it. */
  shown: string;
  /** The project or the home folder. Folders below it that are left empty are deleted. */
  root: string;
  /** It is the user's own, so a new one is closed to others. */
  isPrivate: boolean;
  /** Its agent holds `PATH.lock` from reading the file to writing it. */
  hasLock?: boolean;
}

/** Another program has written the file since we read it, or is doing so. The edit must be made again. */
export class FileBusyError extends UserError {}

const BOM = "\ufeff";

export const documentOf = (name: string, text = ""): Document =>
  new (name.endsWith(".toml") ? TomlDocument : JsonDocument)(name, text);

/** `--remove` deletes the keys, files and folders that it leaves empty. A record says that one was there before us. */
const recordOf = (name: string) =>
  join(envPaths("skillquay", { suffix: "" }).data, "found-empty", hexOf(digestOf(name)));
const wasThere = (name: string) => existsSync(recordOf(name));

/** One JSON or TOML file of an agent. Edits stay in memory until `saveAll`. */
export class SettingsFile {
  readonly address: FileAddress;
  readonly #document: Document;
  readonly #bom: string;
  /** Undefined when there was no file. */
  readonly #original: string | undefined;
  readonly #toRecord = new Set<string>();
  readonly #toForget = new Set<string>();

  constructor(address: FileAddress) {
    this.address = address;
    this.#original = this.#read();
    this.#bom = this.#original?.startsWith(BOM) ? BOM : "";
    this.#document = documentOf(address.shown, this.#original?.slice(this.#bom.length));
    if (this.#original?.trim() === "") this.#toRecord.add(address.path);
    const nearest = [...upwardsFrom(dirname(realPath(address.path)))].find(existsSync) as string;
    if (nearest !== address.root && readdirSync(nearest).length === 0) this.#toRecord.add(nearest);
  }

  /** Saves all of the files or none. A dry run only refuses those that are read-only. */
  static saveAll(files: readonly SettingsFile[], dryRun = false): void {
    const changed = files.filter((file) => file.#isChanged);
    for (const file of changed.filter((each) => each.#original !== undefined)) {
      file.#writing(() => accessSync(file.address.path, constants.W_OK));
    }
    if (dryRun) return;
    const undoSteps: (() => void)[] = [];
    try {
      for (const file of changed) undoSteps.unshift(file.#prepare());
      SettingsFile.#commit(changed, undoSteps);
    } catch (error) {
      for (const undo of undoSteps) undo();
      throw error;
    }
    for (const file of changed) file.#cleanUp();
    // Only now, since two files may lie in one folder.
    for (const name of changed.flatMap((file) => [...file.#toForget])) rmSync(recordOf(name), { force: true });
  }

  /** By recursion, each file is staged before the first is renamed into place, so a full disk changes none. */
  static #commit([file, ...others]: SettingsFile[], undoSteps: (() => void)[]): void {
    if (!file) return;
    let release: (() => void) | undefined;
    try {
      file.#write(file.isObsolete ? undefined : file.#text, () => {
        SettingsFile.#commit(others, undoSteps);
        if (file.address.hasLock) release = lockSync(file.address.path, { realpath: false });
        if (file.#read() !== file.#original) throw file.#busy();
      });
    } finally {
      release?.();
    }
    undoSteps.unshift(
      () => (file.#read() ?? "") === (file.isObsolete ? "" : file.#text) && file.#write(file.#original),
    );
  }

  get(path: Path): unknown {
    return this.#document.get(path);
  }

  /** Whether that changed anything. An object is changed key by key, so its comments stay where they are. */
  set(path: Path, value: unknown): boolean {
    const before = this.get(path);
    if (isDeepStrictEqual(before, value)) return false;
    if (isObject(before) && isObject(value)) {
      for (const [key, item] of Object.entries(value)) this.set([...path, key], item);
      for (const key of Object.keys(before)) if (!(key in value)) this.#document.remove([...path, key]);
      return true;
    }
    for (const [depth, key] of path.entries()) {
      const parent = path.slice(0, depth);
      this.#refuseWrongType(parent, typeof key === "number" ? "a list" : "an object");
      if (this.#document.isEmpty(parent)) this.markAsFound(parent);
    }
    this.#document.set(path, value);
    return true;
  }

  rename(path: Path, key: string): void {
    this.#document.rename(path, key);
  }

  /** Whether it did. What was there before us stays. Each object or list that only held the value goes with it. */
  remove(path: Path): boolean {
    if (wasThere(this.#nameOf(path))) {
      this.#toForget.add(this.#nameOf(path));
      return false;
    }
    this.#document.remove(path);
    if (path.length > 0 && this.#document.isEmpty(path.slice(0, -1))) this.remove(path.slice(0, -1));
    return true;
  }

  /** Records that the value was there before us, so that a later `remove` leaves it. */
  markAsFound(path: Path): void {
    this.#toRecord.add(this.#nameOf(path));
  }

  /** Whether saving deletes the file, which was made for what has now been removed. */
  get isObsolete(): boolean {
    const { path } = this.address;
    return this.#isChanged && this.#text.trim() === "" && !isLink(path) && !wasThere(path);
  }

  get #text(): string {
    return this.#bom + this.#document.text;
  }

  get #isChanged(): boolean {
    return this.#text !== (this.#original ?? "");
  }

  #read(): string | undefined {
    let bytes: Uint8Array;
    try {
      bytes = readFileSync(this.address.path);
    } catch (error) {
      if (errorCode(error) === "ENOENT") return undefined;
      throw this.#refusal(` cannot be read (${errorCode(error) ?? describeError(error)})`);
    }
    const text = exactText(bytes);
    if (text === undefined) throw this.#refusal(" is not UTF-8 text", "Save it as UTF-8, and run this again.");
    return text;
  }

  /** Writes the records, and makes the file's folder. The result removes that folder again. */
  #prepare(): () => void {
    return this.#writing(() => {
      for (const record of [...this.#toRecord].map(recordOf)) {
        makeFolders(dirname(record));
        writeFileSync(record, "");
      }
      return makeFolders(dirname(realPath(this.address.path)));
    });
  }

  /** Keeps the file's mode, owner and links. No text deletes it. `lastCheck` runs just before the file changes. */
  #write(text: string | undefined, lastCheck = () => {}): void {
    this.#writing(() => {
      const path = realPath(this.address.path);
      const before = statSync(path, { throwIfNoEntry: false });
      // A rename would part the file from its other hard links.
      if (text !== undefined && (before?.nlink ?? 1) === 1) saveFile(path, text, lastCheck);
      else {
        lastCheck();
        text === undefined ? rmSync(path) : writeFileSync(path, text);
      }
      if (!before && this.address.isPrivate) chmodSync(path, 0o600);
    });
  }

  #writing<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      if (error instanceof UserError) throw error;
      if (errorCode(error) === "ELOCKED") throw this.#busy();
      throw this.#refusal(` cannot be written (${errorCode(error) ?? describeError(error)})`);
    }
  }

  /** Deletes the folders that were made for a file that is gone, and notes the records that have served. */
  #cleanUp(): void {
    const { path, root } = this.address;
    for (const folder of this.isObsolete ? upwardsFrom(dirname(path)) : []) {
      if (folder === root || !isInside(folder, root) || isLink(folder) || !existsSync(folder)) break;
      if (readdirSync(folder).length > 0) break;
      if (wasThere(folder)) this.#toForget.add(folder);
      else rmdirSync(folder);
    }
    if (this.#text.trim() === "") this.#toForget.add(path);
  }

  #refuseWrongType(path: Path, wanted: "a list" | "an object"): void {
    const value = this.#document.peek(path);
    if (value === undefined || (wanted === "a list" ? Array.isArray(value) : isObject(value))) return;
    throw this.#refusal(`: ${path.join(".") || "the top level"} is not ${wanted}`, "Fix it, and run this again.");
  }

  #busy(): FileBusyError {
    const { shown } = this.address;
    return new FileBusyError(`Another program keeps writing ${shown}.`, "Quit the agent, and run this again.");
  }

  #refusal(problem: string, hint = ""): UserError {
    return new UserError(`${this.address.shown}${problem}.`, `It was left as it is. ${hint}`.trim());
  }

  #nameOf(path: Path): string {
    return JSON.stringify([this.address.path, ...path]);
  }
}
