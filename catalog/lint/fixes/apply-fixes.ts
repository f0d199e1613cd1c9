import { lstatSync } from "node:fs";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { describeError, errorCode, UserError } from "../../base/errors.ts";
import { isWithin, joinPath } from "../../base/paths.ts";
import { move, saveFile } from "../../base/staging.ts";
import { findingOf } from "../../model/finding.ts";
import { type Candidate, discover } from "../../read/discover/in-folders.ts";
import { type LoadedTree, loadTree } from "../../read/load-tree.ts";
import { OpenFile } from "../../read/open-file.ts";
import { type OpenSkill, openCandidate, openSkill, readCandidates } from "../../read/open-skill.ts";
import { listFolder } from "../../tree/index.ts";
import type { FileFix } from "./fix.ts";
import { allFixes } from "./index.ts";

interface Fixed {
  rule: string;
  file: string;
  message: string;
}

/** `root` is the source's folder on disk. */
type FixContext = Pick<LoadedTree, "published" | "policy"> & { root: string; within: string };

/** Fixes what has one right answer in the skills at or below `within`. Archives and waived findings are left alone. */
export async function fixFolder(root: string, within = "", isPreview = false): Promise<Fixed[]> {
  const { config, published, policy } = await loadTree(await listFolder(root), { isPreview });
  const context = { root, within, published, policy };
  const candidates = discover(context.published, config.paths)
    .candidates.filter(({ path }) => isWithin(path, within) || isWithin(within, path))
    .sort((a, b) => a.path.length - b.path.length);

  const fixed: Fixed[] = [];
  // Outer skills first and one at a time, so that a file in two of them is never read stale.
  for (const candidate of candidates) {
    for await (const read of readCandidates([candidate])) {
      const { skill } = openCandidate(read);
      if (skill) fixed.push(...fixSkill(skill, candidate, context));
    }
  }
  return fixed;
}

function* fixSkill(first: OpenSkill, candidate: Candidate, context: FixContext): Generator<Fixed> {
  const { root, within, published, policy } = context;
  let skill = first;
  for (const { rule, fixesFor } of allFixes) {
    for (const fix of fixesFor(skill, published)) {
      const asFinding = findingOf(rule, { file: fix.file.sourcePath, message: fix.message, hint: "" });
      const isAsked = isWithin(skill.path, within) || isWithin(asFinding.file, within);
      if (!isAsked || policy.apply([asFinding]).length === 0) continue;
      const fixedSkill = openSkill(candidate, filesAfter(fix, skill)).skill;
      if (!fixedSkill || !isDeepStrictEqual(meaningOf(fixedSkill), meaningOf(skill)) || !applyFix(fix, skill, root))
        continue;
      skill = fixedSkill;
      yield { rule: rule.id, file: asFinding.file, message: asFinding.message };
    }
  }
}

/** What the catalog serves. A fix that would change it is not made. */
function meaningOf({ name, fields, document }: OpenSkill) {
  return { name, fields, body: document.body.trim() };
}

function filesAfter(fix: FileFix, { path: folder, files }: OpenSkill): OpenFile[] {
  const { file, bytes = file.bytes, renameTo, createAs } = fix;
  const path = renameTo ?? createAs;
  const fixedSkill = new OpenFile(path ? { path, sourcePath: joinPath(folder, path), executable: false } : file, bytes);
  return createAs ? [fixedSkill, ...files] : files.map((other) => (other === file ? fixedSkill : other));
}

/** `sourcePath` is where links lead, and that is never outside the source. False if a name is taken. */
function applyFix({ file, bytes, renameTo, createAs }: FileFix, skill: OpenSkill, root: string): boolean {
  const real = join(root, file.sourcePath);
  const target = createAs ? join(root, skill.path, createAs) : renameTo ? join(dirname(real), renameTo) : real;
  try {
    const taken = lstatSync(target, { throwIfNoEntry: false });
    // Where letter case does not count, the new name is already the file's own.
    if (taken && (createAs || taken.ino !== lstatSync(real).ino)) return false;
    if (bytes) saveFile(target, bytes);
    else move(real, target);
    return true;
  } catch (error) {
    const reason = errorCode(error) ?? describeError(error);
    throw new UserError(`${target} cannot be written (${reason}).`, "Check permissions and free space, and fix again.");
  }
}
