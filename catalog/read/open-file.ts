import type { SkillFile } from "../../schema/manifest.ts";
import { digestOf } from "../base/digest.ts";
import { type Position, positionAt, unixTextOf } from "../base/text.ts";
import type { ListedFile } from "./discover/skill-files.ts";

/** A skill's file with its bytes in memory. */
export class OpenFile {
  /** Relative to the skill. */
  readonly path: string;
  /** Where an author would edit it: what findings name. */
  readonly sourcePath: string;
  readonly bytes: Uint8Array;
  readonly executable: boolean;
  readonly digest: string;
  readonly lfs: boolean;
  #text: string | undefined;

  constructor(file: Pick<ListedFile, "path" | "sourcePath" | "executable" | "lfs">, bytes: Uint8Array) {
    this.path = file.path;
    this.sourcePath = file.sourcePath;
    this.bytes = bytes;
    this.executable = file.executable;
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

  get record(): SkillFile {
    return { path: this.path, digest: this.digest, size: this.bytes.length, executable: this.executable };
  }
}
