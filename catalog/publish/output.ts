import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isContainedPath } from "../../schema/names.ts";
import { digestOf } from "../base/digest.ts";
import { attempt } from "../base/errors.ts";
import { ancestorsOf, joinPath } from "../base/paths.ts";

/** The folder of an earlier build, and the names that it wrote at its top level. */
interface EarlierBuild {
  directory: string;
  names: readonly string[];
}

/**
 * A folder being filled by a build. A file that an earlier build already has is not written again: writing and
 * deleting files that have not changed would be much of a rebuild's time.
 */
export class Output {
  readonly directory: string;
  /** The earlier build's files that are part of this one too. */
  readonly keptFiles = new Set<string>();
  /** The folders that they are in, at any depth. */
  readonly keptFolders = new Set<string>();
  /** The names in each of the earlier build's folders. */
  readonly earlierFolders = new Map<string, string[]>();
  readonly #earlierDirectory: string;
  readonly #earlierFiles = new Set<string>();
  readonly #folders = new Set<string>();

  constructor(directory: string, earlier: EarlierBuild = { directory, names: [] }) {
    this.directory = directory;
    this.#earlierDirectory = earlier.directory;
    if (earlier.names.length > 0) this.#listEarlier("", earlier.names);
  }

  write(path: string, content: Uint8Array | string): void {
    if (!isContainedPath(path)) throw new Error(`${path} would leave the output folder.`);
    const bytes = typeof content === "string" ? Buffer.from(content) : content;
    if (this.#keepIf(path, (earlier) => earlier.equals(bytes))) return;
    this.keptFiles.delete(path);
    const file = join(this.directory, path);
    const folder = dirname(file);
    if (!this.#folders.has(folder)) mkdirSync(folder, { recursive: true });
    this.#folders.add(folder);
    writeFileSync(file, bytes);
  }

  /** Keeps the earlier build's file at this path, if it has this digest. */
  keep(path: string, digest: string): boolean {
    return this.#keepIf(path, (earlier) => digestOf(earlier) === digest);
  }

  read(path: string): Buffer {
    return readFileSync(join(this.keptFiles.has(path) ? this.#earlierDirectory : this.directory, path));
  }

  /** Links are not followed, so nothing outside the folder is ever kept or replaced. */
  #listEarlier(folder: string, only?: readonly string[]): void {
    const entries = readdirSync(join(this.#earlierDirectory, folder), { withFileTypes: true });
    this.earlierFolders.set(
      folder,
      entries.map(({ name }) => name),
    );
    for (const entry of only ? entries.filter(({ name }) => only.includes(name)) : entries) {
      const path = joinPath(folder, entry.name);
      if (entry.isDirectory()) this.#listEarlier(path);
      else if (entry.isFile()) this.#earlierFiles.add(path);
    }
  }

  #keepIf(path: string, isSame: (earlier: Buffer) => boolean): boolean {
    // Each earlier file is compared once, so that the last of two writes to a path wins.
    const earlier = this.#earlierFiles.delete(path) && attempt(() => readFileSync(join(this.#earlierDirectory, path)));
    if (!earlier || !isSame(earlier)) return false;
    this.keptFiles.add(path);
    for (const folder of ancestorsOf(path)) this.keptFolders.add(folder);
    return true;
  }
}
