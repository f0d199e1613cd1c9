import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { isInside, isLink, realPath, upwardsFrom } from "../../base/disk-paths.ts";
import { describeError, errorCode, UserError } from "../../base/errors.ts";
import { saveFile } from "../../base/staging.ts";
import { exactText } from "../../base/text.ts";
import { type Format, type Path, SettingsSyntaxError, valueAt } from "./format.ts";
import { formatOf } from "./formats.ts";
import { forgetFoundEmpty, recordFoundEmpty, wasFoundEmpty } from "./found-empty.ts";

export interface FileAddress {
  path: string;
  /** The path as messages show it. */
  shown: string;
  /** The project or the home folder. Folders below it that are left empty are deleted. */
  root: string;
  /** It is the user's own, so a new one is closed to others. */
  isPrivate: boolean;
}

const BOM = "\ufeff";

/** One JSON or TOML file of an agent. Edits stay in memory until `save`. */
export class SettingsFile {
  readonly address: FileAddress;
  readonly #format: Format;
  readonly #bom: string;
  readonly #original: string;
  #text: string;
  readonly #foundEmpty = new Set<string>();
  readonly #leftEmpty = new Set<string>();

  constructor(address: FileAddress) {
    this.address = address;
    this.#format = formatOf(address.path);
    const text = this.#read();
    this.#bom = text.startsWith(BOM) ? BOM : "";
    this.#text = this.#original = text.slice(this.#bom.length);
    if (this.#text.trim() === "" && existsSync(address.path)) this.#foundEmpty.add(address.path);
  }

  get(path: Path): unknown {
    try {
      return structuredClone(valueAt(this.#format.parse(this.#text), path));
    } catch (error) {
      if (!(error instanceof SettingsSyntaxError)) throw error;
      throw this.#refusal(`:${error.line} cannot be parsed: ${error.message}`, "Fix that line, and run this again.");
    }
  }

  /** Whether that changed anything. */
  set(path: Path, value: unknown): boolean {
    if (isDeepStrictEqual(this.get(path), value)) return false;
    for (const [depth, key] of path.entries()) {
      const parent = path.slice(0, depth);
      this.#refuseWrongType(parent, typeof key === "number" ? "a list" : "an object");
      if (this.#format.isEmpty(this.#text, parent)) this.#foundEmpty.add(this.#nameOf(parent));
    }
    this.#text = this.#format.set(this.#text, path, value);
    if (!isDeepStrictEqual(this.get(path), value)) throw this.#repeatedKey(path);
    return true;
  }

  /** Also removes each object or list that only held this value. */
  remove(path: Path): void {
    this.#text = this.#format.remove(this.#text, path);
    if (typeof path.at(-1) === "string" && this.get(path) !== undefined) throw this.#repeatedKey(path);
    const parent = path.slice(0, -1);
    if (path.length === 0 || !this.#format.isEmpty(this.#text, parent)) return;
    if (wasFoundEmpty(this.#nameOf(parent))) this.#leftEmpty.add(this.#nameOf(parent));
    else this.remove(parent);
  }

  /** Whether `save` will delete the file, which was made for what has now been removed. */
  get isObsolete(): boolean {
    const { path } = this.address;
    return this.#text !== this.#original && this.#text.trim() === "" && !isLink(path) && !wasFoundEmpty(path);
  }

  /** Keeps the file's mode and owner, and writes through a link. */
  save(): void {
    const { path, isPrivate } = this.address;
    if (this.#text === this.#original) return;
    try {
      if (this.isObsolete) this.#delete();
      else {
        this.#makeFolder();
        const isNew = !existsSync(path);
        saveFile(path, this.#bom + this.#text);
        if (isNew && isPrivate) chmodSync(path, 0o600);
        if (this.#text.trim() === "") this.#leftEmpty.add(path);
      }
    } catch (error) {
      throw this.#refusal(` cannot be written (${errorCode(error) ?? describeError(error)})`);
    }
    for (const name of this.#foundEmpty) recordFoundEmpty(name);
    for (const name of this.#leftEmpty) forgetFoundEmpty(name);
  }

  #read(): string {
    let bytes: Uint8Array;
    try {
      bytes = readFileSync(this.address.path);
    } catch (error) {
      if (errorCode(error) === "ENOENT") return "";
      throw this.#refusal(` cannot be read (${errorCode(error) ?? describeError(error)})`);
    }
    const text = exactText(bytes);
    if (text === undefined) throw this.#refusal(" is not UTF-8 text", "Save it as UTF-8, and run this again.");
    return text;
  }

  #makeFolder(): void {
    const folder = dirname(realPath(this.address.path));
    const nearest = [...upwardsFrom(folder)].find(existsSync) as string;
    if (nearest !== this.address.root && readdirSync(nearest).length === 0) this.#foundEmpty.add(nearest);
    mkdirSync(folder, { recursive: true });
  }

  #delete(): void {
    const { path, root } = this.address;
    rmSync(path);
    for (const folder of upwardsFrom(dirname(path))) {
      if (folder === root || !isInside(folder, root) || isLink(folder) || readdirSync(folder).length > 0) return;
      if (wasFoundEmpty(folder)) {
        this.#leftEmpty.add(folder);
        return;
      }
      rmdirSync(folder);
    }
  }

  #refuseWrongType(path: Path, wanted: "a list" | "an object"): void {
    const value = this.get(path);
    const found = Array.isArray(value) ? "a list" : value && typeof value === "object" ? "an object" : "neither";
    if (value === undefined || found === wanted) return;
    throw this.#refusal(`: ${path.join(".") || "the top level"} is not ${wanted}`, "Fix it, and run this again.");
  }

  #repeatedKey(path: Path): UserError {
    return this.#refusal(` has a key of ${path.join(".")} twice`, "Keep one, and run this again.");
  }

  #refusal(problem: string, hint = ""): UserError {
    return new UserError(`${this.address.shown}${problem}.`, `It was left as it is. ${hint}`.trim());
  }

  #nameOf(path: Path): string {
    return JSON.stringify([this.address.path, ...path]);
  }
}
