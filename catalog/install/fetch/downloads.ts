// Many skills name the same shared files, and starting git takes longer than reading a skill.
import type { Skill, SkillFile } from "../../../schema/manifest.ts";
import { getOrAdd } from "../../base/collections.ts";
import type { Catalog, WithBytes } from "../../model/catalog.ts";

/** What one run has read from a catalog. */
class Downloads {
  /** The files that have passed the safety rules, by their digests and their paths in the source. */
  readonly safe = new Set<string>();
  readonly #catalog: Catalog;
  /** By digest. Shared files are kept for the whole run, and the others for one batch. */
  readonly #shared = new Map<string, Uint8Array>();
  #own = new Map<string, Uint8Array>();

  constructor(catalog: Catalog) {
    this.#catalog = catalog;
  }

  /** Reads these skills at once. A failure is left for the skill that it concerns to report. */
  async preload(skills: readonly Skill[]): Promise<void> {
    const own = await this.readFiles(skills.flatMap(({ files }) => files)).catch(() => []);
    this.#own = new Map(own.map(({ digest, bytes }) => [digest, bytes]));
    const shared = new Map(skills.flatMap(({ shared = [] }) => shared).map((file) => [file.digest, file]));
    await this.readShared([...shared.values()]).catch(() => []);
  }

  async readShared(files: readonly SkillFile[]): Promise<WithBytes<SkillFile>[]> {
    const read = await this.readFiles(files);
    for (const { digest, bytes } of read) this.#shared.set(digest, bytes);
    return read;
  }

  async readFiles(files: readonly SkillFile[]): Promise<WithBytes<SkillFile>[]> {
    const known = files.map(({ digest }) => this.#own.get(digest) ?? this.#shared.get(digest));
    const missing = files.filter((_, at) => !known[at]);
    const read = (missing.length > 0 ? await this.#catalog.readFiles(missing) : []).values();
    return files.map(({ path, digest, size, executable }, at) => {
      const bytes = known[at] ?? (read.next().value as WithBytes<SkillFile>).bytes;
      return { path, digest, size, executable, bytes };
    });
  }
}

const downloads = new WeakMap<Catalog, Downloads>();

export const downloadsFrom = (catalog: Catalog) => getOrAdd(downloads, catalog, () => new Downloads(catalog));
