// `metadata.internal: true` keeps a skill out, as it does for the `skills` installer. That one would show a skill with
// the value in quotes or the key outside `metadata`, but here the author's meaning counts.

import { limits } from "../../../schema/limits.ts";
import { isObject } from "../../base/collections.ts";
import { baseName, parentOf } from "../../base/paths.ts";
import { unixTextOf } from "../../base/text.ts";
import { LoopCache } from "../../cache/cached.ts";
import { isMarker, isSkillFile } from "../../model/markers.ts";
import type { Hidden } from "../../model/publishing/published.ts";
import { isSettled, readEach, readOne, type TreeFile } from "../../tree/index.ts";
import { splitDocument } from "../frontmatter/delimiters.ts";
import { parseDocument } from "../frontmatter/parse.ts";
import type { PublishedTree } from "./published-tree.ts";

const INTERNAL: Hidden = { cause: "internal", reason: "it is an internal skill" };

/** For each tree, the paths that its internal skills hide. `known` keeps the answer for each file between calls. */
export async function internalSkillsIn(
  trees: readonly PublishedTree[],
  known = new Map<string, boolean>(),
): Promise<[path: string, Hidden][][]> {
  const skillFiles = trees.map(skillFilesIn);
  const keyOf = ({ locator }: TreeFile) => ("file" in locator ? locator.file : JSON.stringify(locator));
  const distinct = new Map(skillFiles.flat().map(({ file }) => [keyOf(file), file]));
  const unread = [...distinct].flatMap(([key, file]) => (known.has(key) ? [] : file));
  // Every run asks about every skill, and on disk a file's stamp can spare reading it.
  const isStamped = ({ stamp }: TreeFile) => stamp !== undefined && isSettled(stamp);
  const cache = new LoopCache("internal");
  for (const file of unread.filter(isStamped)) {
    cache.startItem(file.path);
    known.set(keyOf(file), (await cache.get(isInternalFile, file)) ?? false);
  }
  cache.save();
  for await (const [file, content] of readEach(unread.filter((each) => !isStamped(each)))) {
    known.set(keyOf(file), content instanceof Uint8Array && isInternal(content));
  }
  return trees.map((tree, at) =>
    (skillFiles[at] ?? [])
      .filter(({ file }) => known.get(keyOf(file)))
      // The top of a source may hold other skills, so there only the skill itself goes.
      .flatMap(({ folder }) => folder || (tree.namesIn("") ?? []).filter(isMarker))
      .map((path) => [path, INTERNAL]),
  );
}

function skillFilesIn(tree: PublishedTree): { folder: string; file: TreeFile }[] {
  return [...tree.files.keys(), ...tree.links.keys()].flatMap((path) => {
    const file = isSkillFile(baseName(path)) && tree.fileAt(path);
    return file && file.size <= limits.instructionsBytes ? { folder: parentOf(path), file } : [];
  });
}

/** Undefined if it cannot be read. */
function isInternalFile({ locator }: TreeFile): Promise<boolean | undefined> {
  return readOne(locator).then(isInternal, () => undefined);
}

function isInternal(bytes: Uint8Array): boolean {
  const text = unixTextOf(bytes);
  // Parsing is slow, and few skills have the word.
  if (!text.includes("internal") || !splitDocument(text).block?.text.includes("internal")) return false;
  const { frontmatter, yamlProblem, block } = parseDocument(text);
  // A slip elsewhere in the frontmatter must not publish it.
  if (!frontmatter || yamlProblem) return /\binternal["']? *: *["']?(true|yes)\b/i.test(block?.text ?? "");
  const { metadata, internal } = frontmatter.data;
  const value = (isObject(metadata) ? metadata.internal : undefined) ?? internal;
  return /^(true|yes|on|1)$/i.test(String(value));
}
