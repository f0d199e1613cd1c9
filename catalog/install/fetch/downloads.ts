// Many skills name the same shared files, and starting git takes longer than reading a skill.
import type { SkillFile } from "../../../schema/manifest.ts";
import { getOrAdd } from "../../base/collections.ts";
import type { Catalog, WithBytes } from "../../model/catalog.ts";

/** What one run has read from a catalog. */
class Downloads {
  /** The files that have passed the safety rules, by their digests and their paths in the source. */
  readonly safe = new Set<string>();
  readonly #catalog: Catalog;
  #bytes = new Map<string, Uint8Array>();

  constructor(catalog: Catalog) {
    this.#catalog = catalog;
  }

  /** Reads these at once, and lets go of all others. A failure is left for the skill that it concerns to report. */
  async preload(files: readonly SkillFile[]): Promise<void> {
    const distinct = new Map(files.map((file) => [file.digest, file]));
    const read = await this.readFiles([...distinct.values()]).catch(() => []);
    this.#bytes = new Map(read.map(({ digest, bytes }) => [digest, bytes]));
  }

  async readFiles(files: readonly SkillFile[]): Promise<WithBytes<SkillFile>[]> {
    const held = this.#bytes;
    const missing = files.filter(({ digest }) => !held.has(digest));
    const read = (missing.length > 0 ? await this.#catalog.readFiles(missing) : []).values();
    return files.map(({ path, digest, size, executable }) => {
      const bytes = held.get(digest) ?? (read.next().value as WithBytes<SkillFile>).bytes;
      return { path, digest, size, executable, bytes };
    });
  }
}

const downloads = new WeakMap<Catalog, Downloads>();

export const downloadsFrom = (catalog: Catalog) => getOrAdd(downloads, catalog, () => new Downloads(catalog));
