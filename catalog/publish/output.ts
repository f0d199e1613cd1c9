import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isContainedPath } from "../../schema/names.ts";

/** A folder being filled by a build. */
export class Output {
  readonly directory: string;
  readonly #folders = new Set<string>();

  constructor(directory: string) {
    this.directory = directory;
  }

  write(path: string, content: Uint8Array | string): void {
    if (!isContainedPath(path)) throw new Error(`${path} would leave the output folder.`);
    const file = join(this.directory, path);
    const folder = dirname(file);
    if (!this.#folders.has(folder)) mkdirSync(folder, { recursive: true });
    this.#folders.add(folder);
    writeFileSync(file, content);
  }
}
