import type { Finding } from "../../../schema/finding.ts";
import { formatBytes, limits } from "../../../schema/limits.ts";
import type { Content } from "../../../schema/manifest.ts";
import { isArchive } from "../../../schema/names.ts";
import { detached } from "../../base/text.ts";
import { LoopCache } from "../../cache/cached.ts";
import { isMarkerPath } from "../../model/markers.ts";
import { hasNoSecret } from "../../model/secret-patterns.ts";
import type { Reference } from "../../model/written-paths.ts";
import { readEach, type TreeFile } from "../../tree/index.ts";
import { containsExcludedFile, membersOf } from "../discover/index.ts";
import { OpenFile } from "../open-file.ts";
import type { PublishedTree } from "../publishing/published-tree.ts";
import { referencesIn } from "./references.ts";

/** What is kept of a shared file once its bytes are let go, or why it cannot be shared. */
export type LoadedFile =
  (Content & { references: Reference[]; findings: Finding[]; refusal?: undefined }) | { refusal: string };

/** Reads each file once, however many skills name it. `check` gives a file's findings. */
export async function loadFiles(
  files: Iterable<TreeFile>,
  published: PublishedTree,
  check: (file: OpenFile) => Finding[],
  cacheAs?: string,
): Promise<Map<TreeFile, LoadedFile>> {
  const loaded = new Map<TreeFile, LoadedFile>();
  const wanted: TreeFile[] = [];
  for (const file of new Set(files)) {
    const refusal = await whyRefused(file, published);
    if (refusal) loaded.set(file, { refusal });
    else wanted.push(file);
  }
  const cache = new LoopCache(cacheAs, "shared files");
  for await (const [file, content] of readEach(wanted)) {
    if (content instanceof Error) {
      loaded.set(file, { refusal: `it cannot be read (${content.message})` });
      continue;
    }
    const opened = new OpenFile(file, content);
    const { digest, size } = opened.record;
    if (cacheAs) cache.startItem(file.path);
    const references = await cache.get(referencesOf, { file: opened }, { isStorable: hasNoSecret });
    loaded.set(file, { digest, size, references, findings: detached(check(opened)) });
  }
  cache.save();
  return loaded;
}

function referencesOf({ file }: { file: OpenFile }): Reference[] {
  return detached(referencesIn(file));
}

async function whyRefused(file: TreeFile, published: PublishedTree): Promise<string | undefined> {
  if (file.size > limits.fileBytes) return `it is past the limit of ${formatBytes(limits.fileBytes)} for a file`;
  if (!isArchive(file.path)) return undefined;
  const members = await membersOf(file);
  if (containsExcludedFile(file.path, members, published)) return '"exclude" covers a file in it';
  // It would go on giving out a skill that had been withdrawn.
  return members.some(isMarkerPath) ? "it is an archive of skills, which are served by their ids" : undefined;
}
