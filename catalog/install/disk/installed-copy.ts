import { lstatSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { limits } from "../../../schema/limits.ts";
import type { LockedSkill } from "../../../schema/lock.ts";
import type { SkillFile } from "../../../schema/manifest.ts";
import { digestOf, digestOfFiles } from "../../base/digest.ts";
import { errorCode, UserError } from "../../base/errors.ts";
import { joinPath } from "../../base/paths.ts";
import { compareText } from "../../base/text.ts";
import type { WithBytes } from "../../model/catalog.ts";

/** What a copy of a skill is compared with. */
export type Contents = Pick<LockedSkill, "digest" | "files" | "executables">;

export interface FileChange {
  path: string;
  change: "added" | "changed" | "removed";
}

/** One that is nothing that we would have written has an empty digest. */
export type FoundFile = Omit<SkillFile, "path"> & { textDigest: string };

/** A folder as found on disk. */
export interface InstalledCopy {
  files: SkillFile[];
  /** As `Contents.files`. */
  textDigests: Contents["files"];
}

/** Files that a file manager or Python leaves behind. They are not edits. */
const JUNK_FILE = /(^|\/)(\.DS_Store|Thumbs\.db|desktop\.ini|\._[^/]*|__pycache__)(\/|$)/i;
export const isJunk = (path: string) => JUNK_FILE.test(path);
/** Stands for a link, a device or a file past the limit: nothing that we would have written. */
const NOT_OURS = "";

export function contentsOf(files: readonly WithBytes<SkillFile>[]): Contents {
  const sorted = files.toSorted((a, b) => compareText(a.path, b.path));
  const executables = sorted.filter(({ executable }) => executable).map(({ path }) => path);
  return {
    digest: digestOfFiles(files),
    files: Object.fromEntries(sorted.map((file) => [file.path, textDigestOf(file)])),
    executables: executables.length > 0 ? executables : undefined,
  };
}

/** The same before and after git converts line ends. */
export function textDigestOf({ bytes, digest }: WithBytes<{ digest: string }>): string {
  if (!bytes.includes(0x0d) || bytes.includes(0)) return digest;
  return digestOf(Buffer.from(Buffer.from(bytes).toString("latin1").replaceAll("\r\n", "\n"), "latin1"));
}

/** Undefined when the folder is missing, or holds only junk files. No link is followed. */
export function readCopy(folder: string): InstalledCopy | undefined {
  const stats = lstatSync(folder, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (!stats.isDirectory()) return { files: [], textDigests: { ".": NOT_OURS } };

  const paths: string[] = [];
  for (const path of walk(folder, "")) if (paths.push(path) > 2 * limits.skillFiles) break;
  return paths.every(isJunk) ? undefined : copyOf(paths, (path) => findFile(join(folder, path)));
}

/** Those of these paths that are there. */
export function copyOf(paths: readonly string[], find: (path: string) => FoundFile | undefined): InstalledCopy {
  const found = paths.flatMap((path) => {
    const file = find(path);
    return file ? { ...file, path } : [];
  });
  return {
    files: found.filter(({ digest }) => digest !== NOT_OURS),
    textDigests: Object.fromEntries(found.map(({ path, textDigest }) => [path, textDigest])),
  };
}

export function findFile(path: string): FoundFile | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  const [size, executable] = [stats.size, (stats.mode & 0o100) !== 0];
  if (!stats.isFile() || size > limits.fileBytes) return { size, executable, digest: NOT_OURS, textDigest: NOT_OURS };
  const bytes = readFileSync(path);
  const digest = digestOf(bytes);
  return { size, executable, digest, textDigest: textDigestOf({ bytes, digest }) };
}

/** Everything that deleting the folder would delete, junk files too. A link in the folder's place is `.`. */
export function pathsIn(folder: string): string[] {
  const stats = lstatSync(folder, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats ? ["."] : [];
  return [...walk(folder, "")].sort(compareText);
}

function* walk(root: string, folder: string): Generator<string> {
  for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
    const path = joinPath(folder, entry.name);
    if (entry.isDirectory()) yield* walk(root, path);
    else yield path;
  }
}

/** Whether a copy is the release itself, byte for byte and with its run bits. */
export function isExact(copy: InstalledCopy, contents: Contents): boolean {
  const listed = new Map(Object.keys(contents.files).map((path) => [path.normalize(), path]));
  const files = copy.files.flatMap((file) => {
    const path = listed.get(file.path.normalize());
    if (path === undefined) return [];
    const executable = process.platform === "win32" ? Boolean(contents.executables?.includes(path)) : file.executable;
    return [{ ...file, path, executable }];
  });
  return digestOfFiles(files) === contents.digest && changesBetween(contents.files, copy.textDigests).length === 0;
}

export function changesBetween(before: Contents["files"], after: Contents["files"]): FileChange[] {
  const [old, fresh] = [comparable(before), comparable(after)];
  return [...new Set([...old.keys(), ...fresh.keys()])]
    .filter((path) => old.get(path) !== fresh.get(path))
    .sort(compareText)
    .map((path) => ({ path, change: !old.has(path) ? "added" : fresh.has(path) ? "changed" : "removed" }));
}

/** Equal for two copies unless someone has edited one. */
export function fingerprintOf(files: Contents["files"]): string {
  return digestOf(JSON.stringify([...comparable(files)].sort(([a], [b]) => compareText(a, b))));
}

/** git on macOS rewrites the accents of a name into their composed form. */
function comparable(files: Contents["files"]): Map<string, string> {
  const kept = Object.entries(files).filter(([path]) => !JUNK_FILE.test(path));
  return new Map(kept.map(([path, digest]) => [path.normalize(), digest]));
}

/** Fills a folder that does not exist yet. */
export function writeCopy(folder: string, files: readonly WithBytes<SkillFile>[]): void {
  const made = new Set<string>();
  for (const { path, bytes, executable } of files) {
    try {
      const parent = dirname(join(folder, path));
      if (!made.has(parent)) mkdirSync(parent, { recursive: true });
      made.add(parent);
      writeFileSync(join(folder, path), bytes, { flag: "wx", mode: executable ? 0o777 : 0o666 });
    } catch (error) {
      if (errorCode(error) !== "EEXIST") throw error;
      throw new UserError(
        `This disk cannot tell ${path} from another of the skill's files.`,
        "Its author must rename one.",
      );
    }
  }
}
