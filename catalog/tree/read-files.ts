import { readFileSync } from "node:fs";
import QuickLRU from "quick-lru";
import { groupBy, inBatches } from "../base/collections.ts";
import { describeError, errorCode } from "../base/errors.ts";
import { readObjects } from "../git/index.ts";
import type { Archive } from "./archive.ts";
import type { FileLocation, TreeFile } from "./tree.ts";

/**
 * The bytes at each locator, with one git process for each repository and one opening of each archive.
 * A file that cannot be read gives an Error in its place, so that it costs only its own skill.
 */
export async function readLocations(locators: readonly FileLocation[]): Promise<(Uint8Array | Error)[]> {
  const objects = await readGitObjects(locators);
  let open: { key: string; archive: Archive } | undefined;

  async function read(locator: FileLocation): Promise<Uint8Array> {
    if ("file" in locator) return readFileSync(locator.file);
    if ("text" in locator) return Buffer.from(locator.text);
    if ("oid" in locator) return objects.get(locator.oid) as Uint8Array;
    const key = JSON.stringify(locator.archive);
    if (open?.key !== key) open = { key, archive: await openArchive(locator.archive) };
    return open.archive.read(locator.member);
  }

  const contents: (Uint8Array | Error)[] = [];
  for (const locator of locators) {
    contents.push(await read(locator).catch((error: unknown) => new Error(errorCode(error) ?? describeError(error))));
  }
  return contents;
}

/** Each file with its bytes, or with the reason why it cannot be read. Only one batch is in memory at a time. */
export async function* readEach<File extends Pick<TreeFile, "locator" | "size">>(files: Iterable<File>) {
  for (const batch of inBatches(files, ({ size }) => size)) {
    const contents = await readLocations(batch.map(({ locator }) => locator));
    yield* batch.map((file, at) => [file, contents[at] as Uint8Array | Error] as const);
  }
}

export async function readOne(locator: FileLocation): Promise<Uint8Array> {
  const [content] = (await readLocations([locator])) as [Uint8Array | Error];
  if (content instanceof Error) throw content;
  return content;
}

export async function openArchive(locator: FileLocation): Promise<Archive> {
  const { Archive } = await import("./archive.ts");
  return Archive.open(await readOne(locator));
}

export async function namesInArchive(locator: FileLocation): Promise<string[]> {
  const { Archive } = await import("./archive.ts");
  return (await Archive.open("file" in locator ? locator.file : await readOne(locator))).names;
}

/** Starting git takes longer than reading a small file, and past releases ask for the same ones again and again. */
const recentObjects = new QuickLRU<string, Uint8Array>({ maxSize: 256 });
const MAX_RECENT_BYTES = 32 * 1024;

async function readGitObjects(locators: readonly FileLocation[]): Promise<Map<string, Uint8Array>> {
  const objects = new Map<string, Uint8Array>();
  const inGit = locators.filter((locator) => "oid" in locator);
  for (const [repository, wanted] of groupBy(inGit, (locator) => locator.repository)) {
    const oids = [...new Set(wanted.map(({ oid }) => oid))];
    for (const oid of oids) {
      const recent = recentObjects.get(repository + oid);
      if (recent) objects.set(oid, recent);
    }
    const unread = oids.filter((oid) => !objects.has(oid));
    for (const [index, content] of (await readObjects(repository, unread)).entries()) {
      const oid = unread[index] as string;
      objects.set(oid, content);
      if (content.length > MAX_RECENT_BYTES || unread.length > recentObjects.maxSize) continue;
      // A copy, since a part of git's output would keep all of it alive.
      recentObjects.set(repository + oid, Buffer.from(content));
    }
  }
  return objects;
}
