// `metadata.internal: true` keeps a skill out, as it does for the `skills` installer. That one would show a skill whose
// author misplaced or quoted the key, but here the author's meaning counts.

import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import { limits } from "../../../schema/limits.ts";
import { baseName, parentOf } from "../../base/paths.ts";
import { unixTextOf } from "../../base/text.ts";
import { LoopCache } from "../../cache/cached.ts";
import { isMarker, isMarkerPath, isSidecar } from "../../model/markers.ts";
import type { Hidden } from "../../model/publishing/published.ts";
import { isSettled, readEach, readOne, type TreeFile } from "../../tree/index.ts";
import { splitDocument } from "../frontmatter/delimiters.ts";
import { parseDocument } from "../frontmatter/parse.ts";
import type { PublishedTree } from "./published-tree.ts";

const SAYS_INTERNAL = /(?<![\w-])internal["'\\]*\s*:\s*["'\\]*(true|yes|on|1)["'\\]*\s*([,}\]#]|$)/im;
/** Enough for any frontmatter, in UTF-16 too. */
const HEAD_BYTES = 4 * limits.frontmatterBytes;
const INTERNAL: Hidden = { cause: "internal", reason: "it is an internal skill" };

/** For each tree, the paths that its internal skills hide. `known` keeps the answer for each file between calls. */
export async function internalSkillsIn(
  trees: readonly PublishedTree[],
  known = new Map<string, boolean>(),
): Promise<[path: string, Hidden][][]> {
  const markers = trees.map(markersIn);
  const keyOf = ({ locator }: TreeFile) => JSON.stringify(locator);
  const distinct = new Map(markers.flat().map((file) => [keyOf(file), file]));
  const unread = [...distinct].flatMap(([key, file]) => (known.has(key) ? [] : file));
  // Every run asks about every skill, and on disk a file's stamp can spare reading it.
  const cache = new LoopCache("internal");
  for (const file of unread.filter(({ stamp }) => stamp)) {
    cache.startItem(file.path);
    const isStorable = () => isSettled(file.stamp as string);
    known.set(keyOf(file), (await cache.get(isInternalOnDisk, file, { isStorable })) ?? false);
  }
  cache.save();
  for await (const [file, content] of readEach(
    unread.filter(({ stamp, size }) => !stamp && size <= limits.fileBytes),
  )) {
    known.set(keyOf(file), content instanceof Uint8Array && isInternal(file, content));
  }
  return trees.map((tree, at) =>
    (markers[at] ?? [])
      .filter((file) => known.get(keyOf(file)))
      // The top of a source may hold other skills, so there only the skill itself goes.
      .flatMap(({ path }) => parentOf(path) || (tree.namesIn("") ?? []).filter(isMarker))
      .map((path) => [path, INTERNAL]),
  );
}

function markersIn(tree: PublishedTree): TreeFile[] {
  return [...tree.files.keys(), ...tree.links.keys()].filter(isMarkerPath).flatMap((path) => {
    const file = tree.fileAt(path);
    return file ? { ...file, path } : [];
  });
}

/** Undefined if it cannot be read. */
function isInternalOnDisk(file: TreeFile): Promise<boolean | undefined> {
  const { locator, size } = file;
  const isLong = "file" in locator && size > HEAD_BYTES;
  const head = isLong ? buffer(createReadStream(locator.file, { end: HEAD_BYTES })) : readOne(locator);
  return head.then((bytes) => isInternal(file, bytes)).catch(() => undefined);
}

function isInternal({ path }: TreeFile, bytes: Uint8Array): boolean {
  const head = unixTextOf(bytes.subarray(0, HEAD_BYTES));
  const text = isSidecar(baseName(path)) ? `---\n${head.replace(/^---\n/, "")}\n---\n` : head;
  // Parsing is slow, and few skills have the word.
  if (!/internal/i.test(text) || !SAYS_INTERNAL.test(splitDocument(text).block?.text ?? "")) return false;
  const { frontmatter, yamlProblem } = parseDocument(text);
  // A slip elsewhere in the frontmatter must not publish it, and a description that quotes the key must not hide it.
  if (!frontmatter || yamlProblem) return true;
  const fields = Object.entries(frontmatter.data).filter(([key]) => /^(metadata|internal)/i.test(key));
  return SAYS_INTERNAL.test(JSON.stringify(Object.fromEntries(fields)));
}
