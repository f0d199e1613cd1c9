import { isUtf8 } from "node:buffer";
import { crc32 } from "node:zlib";
import { type Entry, fromBufferPromise, getFileNameLowLevel, openPromise, validateFileName, type ZipFile } from "yauzl";
import { limits } from "../../schema/limits.ts";
import { cleanPath } from "../base/paths.ts";
import { decodeText } from "../base/text.ts";
import { MAX_LINK } from "./commit.ts";
import { emptyTree, type FileLocation, type Tree } from "./tree.ts";

const FILE_TYPE = 0o170000;
const LINK_TYPE = 0o120000;

/** A zip in memory. Nothing is unpacked until asked for, and never past the size that the listing gave. */
export class Archive {
  /** Of every file, as written. */
  readonly names: string[] = [];
  /** Kept only as far as shows that there are too many. */
  readonly #members = new Map<string, Entry>();
  readonly #zip: ZipFile;

  private constructor(zip: ZipFile) {
    this.#zip = zip;
  }

  /** Given the path of a file, this reads only the table of contents, and no member can be read. */
  static async open(zipped: Uint8Array | string): Promise<Archive> {
    const options = { decodeStrings: false, validateEntrySizes: true };
    const zip = await (typeof zipped === "string"
      ? openPromise(zipped, options)
      : fromBufferPromise(Buffer.from(zipped.buffer, zipped.byteOffset, zipped.length), options));
    const archive = new Archive(zip);
    for await (const entry of zip.eachEntry()) {
      const name = nameOf(entry);
      if (name.endsWith("/")) continue;
      archive.names.push(name);
      if (archive.#members.size <= limits.skillFiles) archive.#members.set(cleanPath(name), entry);
    }
    return archive;
  }

  get listing(): { path: string; size: number }[] {
    return [...this.#members].map(([path, entry]) => ({ path, size: entry.uncompressedSize }));
  }

  async toTree(archive: FileLocation): Promise<Tree> {
    const problem = this.names.map(validateFileName).find(Boolean);
    if (problem) throw new Error(problem);
    const tree = emptyTree();
    for (const [path, { externalFileAttributes, uncompressedSize: size }] of this.#members) {
      const mode = externalFileAttributes >>> 16;
      if ((mode & FILE_TYPE) === LINK_TYPE && size <= MAX_LINK) {
        tree.links.push({ path, target: decodeText(await this.read(path)) });
      } else {
        tree.files.push({ path, size, executable: (mode & 0o100) !== 0, locator: { archive, member: path } });
      }
    }
    return tree;
  }

  async read(path: string): Promise<Uint8Array> {
    const entry = this.#members.get(path);
    if (!entry) throw new Error(`the archive has no ${path}`);
    if (entry.isEncrypted()) throw new Error(`${path} is protected by a password`);
    const bytes = Buffer.alloc(entry.uncompressedSize);
    let filled = 0;
    for await (const chunk of await this.#zip.openReadStreamPromise(entry)) filled += chunk.copy(bytes, filled);
    if (crc32(bytes) !== entry.crc32) throw new Error(`${path} fails its checksum`);
    return bytes;
  }
}

const UTF8_FLAG = 0x800;

function nameOf({ generalPurposeBitFlag, fileNameRaw, extraFields }: Entry): string {
  // macOS writes UTF-8 names without setting the flag that says so.
  const flags = generalPurposeBitFlag | (isUtf8(fileNameRaw) ? UTF8_FLAG : 0);
  return getFileNameLowLevel(flags, fileNameRaw, extraFields, false);
}
