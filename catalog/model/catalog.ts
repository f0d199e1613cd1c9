import type { Content, Manifest, Skill, SkillFile, SourceRecord } from "../../schema/manifest.ts";
import { splitReference } from "../../schema/names.ts";
import { inBatches, totalSize } from "../base/collections.ts";
import { digestOf } from "../base/digest.ts";
import { ContentError, UserError } from "../base/errors.ts";
import { decodeText } from "../base/text.ts";
import type { SearchIndex } from "../search-index/search-index.ts";
import { SkillResolver } from "./resolve.ts";

export type WithBytes<File> = File & { bytes: Uint8Array };

export type FileReader = (files: readonly SkillFile[]) => Promise<WithBytes<SkillFile>[]>;

/** What every kind of source comes down to. */
export interface Snapshot {
  manifest: Manifest;
  /** Differs whenever the manifest does. */
  revision: string;
  /** Why this is a cached copy, when the source could not be reached. */
  stale?: string;
  /** The same for each of several sources, or why it is left out. The first one's scope is "". */
  staleByScope?: ReadonlyMap<string, string>;
  /** The `groups` of each additional source. */
  groupsByScope?: ReadonlyMap<string, readonly string[] | undefined>;
  /** It has skills, and its own rules exclude them all. */
  hidesAll?: boolean;
  /** The folders on this machine that it was read from. */
  folders?: readonly string[];
  /** `read` gives only what it has checked against its digest, so that need not be done again. */
  checksDigests?: boolean;
  /** The bytes of each file, in the same order. */
  read(files: readonly Content[]): Promise<Uint8Array[]>;
}

/** One unchanging state of one or more sources. Every command and channel works on this. */
export class Catalog extends SkillResolver {
  readonly manifest: Manifest;
  /** In order of id. The search index numbers skills by their place here. */
  readonly skills: readonly Skill[];
  readonly revision: string;
  readonly stale: string | undefined;
  readonly hidesAll: boolean | undefined;
  readonly folders: readonly string[];
  readonly #snapshot: Snapshot;
  readonly #openIndex: (catalog: Catalog) => Promise<SearchIndex>;
  #index: Promise<SearchIndex> | undefined;

  constructor(snapshot: Snapshot, openIndex: (catalog: Catalog) => Promise<SearchIndex>) {
    super(snapshot.manifest);
    this.manifest = snapshot.manifest;
    this.skills = snapshot.manifest.skills;
    this.revision = snapshot.revision;
    this.stale = snapshot.stale;
    this.hidesAll = snapshot.hidesAll;
    this.folders = snapshot.folders ?? [];
    this.#snapshot = snapshot;
    this.#openIndex = openIndex;
  }

  /** The same skills and files, described by another manifest. */
  withManifest(manifest: Manifest): Catalog {
    return new Catalog({ ...this.#snapshot, manifest }, () => this.searchIndex());
  }

  /** The skill that `id`, a former id, `id@version` or `id@sha256:…` means, as it then was. Or why there is none. */
  override resolve(reference: string): Skill {
    const [scope = "", name] = reference.toLowerCase().split("/");
    const reason = name && scope && this.#snapshot.staleByScope?.get(scope);
    const isLeftOut = reason && !this.manifest.sources.some((source) => source.scope === scope);
    if (isLeftOut && !this.get(splitReference(reference).id)) throw new UserError(reason);
    return super.resolve(reference);
  }

  /** Why what this catalog says of one skill may be out of date. The trouble of another additional source is no reason. */
  whyStale(id: string): string | undefined {
    const byScope = this.#snapshot.staleByScope;
    return byScope ? (byScope.get("") ?? byScope.get(id.slice(0, Math.max(0, id.indexOf("/"))))) : this.stale;
  }

  sourceOf(skill: Skill): SourceRecord | undefined {
    return this.manifest.sources.find((source) => source.scope === skill.scope);
  }

  /** The groups that the skill's source is restricted to, if it is. */
  groupsOf({ scope = "" }: Skill): readonly string[] | undefined {
    return this.#snapshot.groupsByScope?.get(scope.replace(/\/.*/, ""));
  }

  /** Opened once, or taken from a `twin` of the same revision. */
  searchIndex(twin?: Catalog): Promise<SearchIndex> {
    const open = () => this.#openIndex(this);
    this.#index ??= (twin ? twin.searchIndex().catch(open) : open()).catch((error: unknown) => {
      this.#index = undefined;
      throw error;
    });
    return this.#index;
  }

  /** The files with their bytes, each checked against its digest. */
  async readFiles<File extends Content & { path?: string }>(files: readonly File[]): Promise<WithBytes<File>[]> {
    const contents = await this.#snapshot.read(files);
    return files.map((file, index) => {
      const bytes = contents[index];
      if (bytes && (this.#snapshot.checksDigests || digestOf(bytes) === file.digest)) return { ...file, bytes };
      throw new ContentError(
        `${file.path ?? "A file"} does not match its digest ${file.digest}.`,
        "The source changed while it was being read, or its copy is damaged: try again, then rebuild the catalog.",
      );
    });
  }

  async readFile(file: Content & { path?: string }): Promise<Uint8Array> {
    const [read] = (await this.readFiles([file])) as [WithBytes<Content>];
    return read.bytes;
  }

  /** The text of the skill's SKILL.md, frontmatter included. */
  async readInstructions(skill: Pick<Skill, "files" | "entry">): Promise<string> {
    return decodeText(await this.readFile(entryOf(skill)));
  }

  /** Each item with the files that `filesOf` picks for it: few round trips, and bounded memory. */
  stream<Item>(items: Iterable<Item>, filesOf: (item: Item) => readonly SkillFile[]) {
    return streamFiles((files) => this.readFiles(files), items, filesOf);
  }
}

/** `Catalog.stream`, for any reader. */
export async function* streamFiles<Item>(
  read: FileReader,
  items: Iterable<Item>,
  filesOf: (item: Item) => readonly SkillFile[],
) {
  const readBatch = keepingLastFiles(read);
  for (const batch of inBatches(items, (item) => totalSize(filesOf(item)))) {
    const files = (await readBatch(batch.flatMap(filesOf))).values();
    for (const item of batch)
      yield [item, filesOf(item).map(() => files.next().value as WithBytes<SkillFile>)] as const;
  }
}

/** A reader that reuses the bytes of its last call. The skills of one plugin may all have the same shared files. */
export function keepingLastFiles(read: FileReader): FileReader {
  let last = new Map<string, Uint8Array>();
  return async (files) => {
    if (files.length === 0) return [];
    const known = new Map(last);
    const unread = files.filter(({ digest, size }) => known.get(digest)?.length !== size);
    for (const { digest, bytes } of await read(unread)) known.set(digest, bytes);
    const all = files.map((file) => ({ ...file, bytes: known.get(file.digest) as Uint8Array }));
    last = new Map(all.map(({ digest, bytes }) => [digest, bytes]));
    return all;
  };
}

/** The file that holds a skill's instructions. */
export function entryOf<File extends SkillFile>(skill: { files: readonly File[]; entry: string }): File {
  const file = skill.files.find(({ path }) => path === skill.entry);
  if (!file) throw new ContentError(`The catalog lists no file ${skill.entry} for this skill.`, "Rebuild the catalog.");
  return file;
}
