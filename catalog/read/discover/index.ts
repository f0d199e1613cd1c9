import type { Finding } from "../../../schema/finding.ts";
import { isArchive } from "../../../schema/names.ts";
import { compareText } from "../../base/text.ts";
import { findingOf } from "../../model/finding.ts";
import { namesInArchive } from "../../tree/index.ts";
import { leftOut } from "../lint-rules/reader-rules.ts";
import type { PublishedTree } from "../publishing/published-tree.ts";
import { discoverArchive } from "./in-archives.ts";
import { type Candidate, discover } from "./in-folders.ts";
import type { ListedFile } from "./skill-files.ts";

interface Discovered {
  candidates: Candidate[];
  findings: Finding[];
}

/** The skills below `paths`, in folders and in archives. */
export async function discoverAll(published: PublishedTree, paths?: readonly string[]): Promise<Discovered> {
  const { archives, ...inFolders } = discover(published, paths);
  const parts: Discovered[] = [inFolders];
  for (const archive of archives.sort((a, b) => compareText(a.path, b.path))) {
    parts.push(await discoverArchive(archive, published.whyHidden));
  }
  const candidates = parts.flatMap((part) => part.candidates);
  for (const candidate of candidates.filter(({ refusal }) => !refusal))
    await dropExcludedArchives(candidate, published);
  return { candidates, findings: parts.flatMap((part) => part.findings) };
}

/** Files are never rewritten, so an archive in a skill that holds an excluded file is left out whole. */
async function dropExcludedArchives(candidate: Candidate, published: PublishedTree): Promise<void> {
  for (const file of candidate.files.filter(({ path }) => isArchive(path))) {
    if (!containsExcludedFile(file.sourcePath, await membersOf(file), published)) continue;
    candidate.files = candidate.files.filter((other) => other !== file);
    const message = 'This archive is not published: "exclude" covers a file in it.';
    candidate.findings.push(findingOf(leftOut, { file: file.sourcePath, message, hint: "Pack it without that file." }));
  }
}

/** The names in an archive. What cannot be opened as one is a file like any other, and has none. */
export function membersOf({ locator }: Pick<ListedFile, "locator">): Promise<string[]> {
  return namesInArchive(locator).catch(() => []);
}

export function containsExcludedFile(archive: string, members: readonly string[], published: PublishedTree): boolean {
  return members.some((name) => published.whyHidden(archive, name)?.cause === "excluded");
}
