import type { Content, SkillFile } from "../../schema/manifest.ts";
import { getOrAdd } from "../base/collections.ts";
import { digestOf } from "../base/digest.ts";
import { ContentError, describeError } from "../base/errors.ts";
import { joinPath } from "../base/paths.ts";
import { type Position, positionAt, unixTextOf } from "../base/text.ts";
import type { FileReader, WithBytes } from "../model/catalog.ts";
import { type FileLocation, readLocations } from "../tree/index.ts";
import type { ListedFile } from "./discover/skill-files.ts";

/** What rules look at. It keeps the work that they share. */
export class Subject {
  readonly #results = new Map<unknown, unknown>();

  /** `work` runs once, however many rules ask for it. */
  once<Result>(work: (subject: this) => Result): Result {
    return getOrAdd(this.#results, work, () => work(this)) as Result;
  }
}

/** A skill's file with its bytes in memory. */
export class OpenFile extends Subject {
  /** Relative to the skill. */
  readonly path: string;
  /** Where an author would edit it: what findings name. */
  readonly sourcePath: string;
  readonly bytes: Uint8Array;
  readonly executable: boolean;
  readonly digest: string;
  readonly lfs: boolean;
  #text: string | undefined;

  constructor(file: Pick<ListedFile, "path"> & Partial<ListedFile>, bytes: Uint8Array) {
    super();
    this.path = file.path;
    this.sourcePath = file.sourcePath ?? file.path;
    this.bytes = bytes;
    this.executable = file.executable ?? false;
    this.digest = digestOf(bytes);
    this.lfs = file.lfs ?? false;
  }

  /** Decoded on first use, with `\n` line ends. Bytes that are not text become U+FFFD. */
  get text(): string {
    this.#text ??= unixTextOf(this.bytes);
    return this.#text;
  }

  /** The place of an offset into `text`, ready to spread into a problem. */
  at(offset: number): Position & { file: string } {
    return { file: this.sourcePath, ...positionAt(this.text, offset) };
  }

  /** For keys in the cache. */
  toJSON(): object {
    return { ...this, bytes: undefined };
  }

  get record(): SkillFile {
    return { path: this.path, digest: this.digest, size: this.bytes.length, executable: this.executable };
  }
}

/** Files from a catalog. Findings name them from `folder`. */
export function openFiles(
  files: readonly WithBytes<Pick<SkillFile, "path" | "executable">>[],
  folder = "",
): OpenFile[] {
  return files.map((file) => new OpenFile({ ...file, sourcePath: joinPath(folder, file.path) }, file.bytes));
}

export function readerOf(locators: Map<string, FileLocation>): FileReader {
  return async (files) =>
    (await readAgain(locators, files)).map((bytes, at) => ({ ...(files[at] as SkillFile), bytes }));
}

/** A reading keeps no bytes, only where each digest's are. */
export async function readAgain(locators: Map<string, FileLocation>, files: readonly (Content & { path?: string })[]) {
  const gone = (reason: unknown, path = "A file") =>
    new ContentError(`${path} can no longer be read (${describeError(reason)}).`, "The source has changed: try again.");
  const wanted = files.map(({ digest, path }) => {
    const locator = locators.get(digest);
    if (!locator) throw gone("it is not in this catalog", path);
    return locator;
  });
  const contents = await readLocations(wanted).catch((error: unknown) => {
    throw gone(error);
  });
  return contents.map((content, index) => {
    if (content instanceof Error) throw gone(content, files[index]?.path);
    return content;
  });
}
