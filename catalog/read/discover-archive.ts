import type { Finding } from "../../schema/finding.ts";
import { describeError } from "../base/errors.ts";
import { baseName, joinPath } from "../base/paths.ts";
import { findingOf } from "../model/finding.ts";
import { openArchive, readOne } from "../tree/read-files.ts";
import type { TreeFile } from "../tree/tree.ts";
import { type Candidate, discover, isMarker } from "./discover.ts";
import { PublishedTree } from "./published-tree.ts";
import { leftOut } from "./rules.ts";
import { limitPassed } from "./skill-files.ts";

const LFS_POINTER = "version https://git-lfs";
const MAX_POINTER = 1024;

/** The skills in an archive, found as in any other tree. An archive that holds none is ignored. */
export async function discoverArchive(file: TreeFile): Promise<{ candidates: Candidate[]; findings: Finding[] }> {
  const refuse = (refusal: string) => {
    const { path } = file;
    return { candidates: [{ path, archive: path, marker: path, files: [], findings: [], refusal }], findings: [] };
  };
  const tooLarge = limitPassed([{ path: "the archive", size: file.size }]);
  if (tooLarge) return refuse(tooLarge);
  try {
    if (await isLfsPointer(file)) return refuse("it is a Git LFS pointer, and git sources do not fetch LFS content");
    const archive = await openArchive(file.locator);
    if (!archive.names.some((name) => isMarker(baseName(name)))) {
      const inner = archive.names.some((name) => /\.skill$/i.test(name));
      return { candidates: [], findings: inner ? [innerArchiveFinding(file)] : [] };
    }
    const tooLargeUnpacked = limitPassed(archive.listing);
    if (tooLargeUnpacked) return refuse(`unpacked, ${tooLargeUnpacked}`);

    const { candidates, findings } = discover(new PublishedTree(await archive.toTree(file.locator)));
    // A file is read again for each skill that holds or links to it.
    const tooLargeRead = limitPassed(candidates.flatMap(({ files }) => files));
    if (tooLargeRead) return refuse(`unpacked, ${tooLargeRead}`);
    return {
      candidates: candidates.map((candidate) => inArchive(candidate, file.path)),
      findings: findingsInArchive(findings, file.path),
    };
  } catch (error) {
    return refuse(`it is not a sound zip archive (${describeError(error)})`);
  }
}

async function isLfsPointer({ size, locator }: TreeFile): Promise<boolean> {
  return size < MAX_POINTER && Buffer.from(await readOne(locator)).includes(LFS_POINTER);
}

function innerArchiveFinding({ path }: TreeFile): Finding {
  const message = "This archive holds a .skill archive, and an archive inside another is not opened.";
  return findingOf(leftOut, { file: path, message, hint: "Unpack the outer one." });
}

function inArchive(candidate: Candidate, archive: string): Candidate {
  return {
    ...candidate,
    archive,
    path: joinPath(archive, candidate.path),
    marker: joinPath(archive, candidate.marker),
    files: candidate.files.map((file) => ({ ...file, sourcePath: joinPath(archive, file.sourcePath) })),
    findings: findingsInArchive(candidate.findings, archive),
  };
}

function findingsInArchive(findings: Finding[], archive: string): Finding[] {
  return findings.map((finding) => ({ ...finding, file: joinPath(archive, finding.file) }));
}
