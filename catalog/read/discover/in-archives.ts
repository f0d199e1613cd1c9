import type { Finding } from "../../../schema/finding.ts";
import { limits } from "../../../schema/limits.ts";
import { describeError } from "../../base/errors.ts";
import { joinPath } from "../../base/paths.ts";
import { isLfsPointer, MAX_POINTER_BYTES } from "../../git/index.ts";
import { findingOf } from "../../model/finding.ts";
import { isMarkerPath } from "../../model/markers.ts";
import { IGNORED, type PathCheck } from "../../model/publishing/published.ts";
import { namesInArchive, openArchive, readOne, type Tree, type TreeFile } from "../../tree/index.ts";
import { leftOut } from "../lint-rules/reader-rules.ts";
import { loadTree } from "../load-tree.ts";
import { PublishedTree } from "../publishing/published-tree.ts";
import { type Candidate, discover } from "./in-folders.ts";
import { limitPassed } from "./skill-files.ts";

/** The skills in an archive, found as in any other tree. An archive that holds none is ignored. */
export async function discoverArchive(
  file: TreeFile,
  whyHidden: PathCheck,
): Promise<{ candidates: Candidate[]; findings: Finding[] }> {
  const refuse = (refusal: string) => {
    const { path } = file;
    return { candidates: [{ path, archive: path, marker: path, files: [], findings: [], refusal }], findings: [] };
  };
  const tooLarge = limitPassed([{ path: "the archive", size: file.size }]);
  // A zip that is not opened is as likely to hold data as a skill.
  const passOver = (reason: string) =>
    /\.skill$/i.test(file.path) ? refuse(reason) : { candidates: [], findings: [unopenedFinding(file, reason)] };
  if (tooLarge && file.size > limits.skillBytes && !("file" in file.locator)) return passOver(tooLarge);
  try {
    if (file.size < MAX_POINTER_BYTES && isLfsPointer(await readOne(file.locator)))
      return passOver("it is a Git LFS pointer, and git sources do not fetch LFS content");
    const names = await namesInArchive(file.locator);
    if (!names.some((name) => isMarkerPath(name) && whyHidden(file.path, name)?.cause !== "excluded")) {
      const inner = names.some((name) => /\.skill$/i.test(name));
      return { candidates: [], findings: inner ? [innerArchiveFinding(file)] : [] };
    }
    if (tooLarge) return refuse(tooLarge);
    const archive = await openArchive(file.locator);
    const tooLargeUnpacked = limitPassed(archive.listing);
    if (tooLargeUnpacked) return refuse(`unpacked, ${tooLargeUnpacked}`);

    const tree = await archive.toTree(file.locator);
    const inside = await checkInside(tree);
    const whyMemberIsHidden = (member: string) => whyHidden(file.path, member) ?? inside(member);
    const hasHiddenFiles = archive.names.some((name) => (whyMemberIsHidden(name)?.cause ?? "skipped") !== "skipped");
    const { candidates, findings } = discover(new PublishedTree(tree, whyMemberIsHidden));
    // A file is read again for each skill that holds or links to it.
    const tooLargeRead = limitPassed(candidates.flatMap(({ files }) => files));
    if (tooLargeRead) return refuse(`unpacked, ${tooLargeRead}`);
    return {
      candidates: candidates.map((candidate) => inArchive({ ...candidate, hasHiddenFiles }, file.path)),
      findings: findingsInArchive(findings, file.path),
    };
  } catch (error) {
    return refuse(tooLarge ?? `it is not a sound zip archive (${describeError(error)})`);
  }
}

/** A config or a .gitignore that was packed with the rest still holds. */
async function checkInside(tree: Tree): Promise<PathCheck> {
  const { rules } = await loadTree(tree);
  return (member) => rules.whyPathIsHidden(member) ?? (rules.isIgnored(member, "") ? IGNORED : undefined);
}

function unopenedFinding({ path }: TreeFile, reason: string): Finding {
  const hint = 'If it holds a skill, unpack it. If not, add it to "exclude" in skillquay.yaml.';
  const omission = `it was not opened to look for skills, since ${reason}`;
  return findingOf(leftOut, { file: path, message: `This archive is not opened: ${reason}.`, hint, omission });
}

function innerArchiveFinding({ path }: TreeFile): Finding {
  const omission = "an archive inside another is not opened";
  const message = `This archive holds a .skill archive, and ${omission}.`;
  return findingOf(leftOut, { file: path, message, hint: "Unpack the outer one.", omission });
}

function inArchive(candidate: Candidate, archive: string): Candidate {
  return {
    ...candidate,
    archive,
    path: joinPath(archive, candidate.path),
    marker: joinPath(archive, candidate.marker),
    files: candidate.files.map((file) => ({
      ...file,
      sourcePath: joinPath(archive, file.sourcePath),
      owner: file.owner === undefined ? undefined : joinPath(archive, file.owner),
    })),
    findings: findingsInArchive(candidate.findings, archive),
  };
}

function findingsInArchive(findings: Finding[], archive: string): Finding[] {
  return findings.map((finding) => ({ ...finding, file: joinPath(archive, finding.file) }));
}
