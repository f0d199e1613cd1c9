import type { Finding } from "../../../schema/finding.ts";
import { formatBytes, limits } from "../../../schema/limits.ts";
import { totalSize } from "../../base/collections.ts";
import { joinPath } from "../../base/paths.ts";
import { compareText, counted } from "../../base/text.ts";
import { findingOf } from "../../model/finding.ts";
import type { TreeFile } from "../../tree/index.ts";
import { leftOut, linkLeftOut } from "../lint-rules/reader-rules.ts";
import type { PublishedTree } from "../publishing/published-tree.ts";

/** `path` is relative to the skill; `sourcePath` is where an author would edit it. */
export interface ListedFile extends TreeFile {
  sourcePath: string;
  /** The folder of another skill that the file is in, when it is nested or linked. */
  owner?: string;
}

/** Links can multiply folders without ever reaching a file, so the walk has a limit of its own. */
const MAX_STEPS = 20 * limits.skillFiles;

/** The files below a skill's folder, with links followed. `refusal` names the limit that the skill is past. */
export function listSkillFiles(published: PublishedTree, root: string) {
  const files: ListedFile[] = [];
  const findings: Finding[] = [];
  const pending = [{ folder: root, path: "", trail: [root] }];
  const otherOwnerOf = (path: string) => {
    const owner = published.skillFolderOf(path);
    return owner === root ? undefined : owner;
  };
  let steps = 0;

  for (let next = pending.pop(); next && steps <= MAX_STEPS; next = pending.pop()) {
    for (const name of published.namesIn(next.folder) ?? []) {
      steps++;
      const written = joinPath(next.folder, name);
      const path = joinPath(next.path, name);
      const real = published.links.has(written) ? published.resolve(written) : written;
      const file = real === undefined ? undefined : published.files.get(real);
      const whyUnsafe = published.unsafeFiles.get(written);
      if (whyUnsafe) findings.push(unsafeFileFinding(written, whyUnsafe));
      else if (file) files.push({ ...file, path, sourcePath: file.path, owner: otherOwnerOf(file.path) });
      else if (real === undefined) findings.push(unfollowedLink(published, written));
      else if (real !== written && next.trail.some((folder) => `${folder}/`.startsWith(real && `${real}/`))) {
        findings.push(loopingLink(written));
      } else pending.push({ folder: real, path, trail: [...next.trail, real] });
    }
  }
  if (steps > MAX_STEPS) return { files: [], findings: [], refusal: TOO_MANY_FILES };
  return { files: files.sort((a, b) => compareText(a.path, b.path)), findings, refusal: limitPassed(files) };
}

const TOO_MANY_FILES = `it has more than the limit of ${counted(limits.skillFiles, "file")}`;

export function limitPassed(files: readonly { path: string; size: number }[]): string | undefined {
  if (files.length > limits.skillFiles) return TOO_MANY_FILES;
  const huge = files.find(({ size }) => size > limits.fileBytes);
  if (huge) return `${huge.path} is past the limit of ${formatBytes(limits.fileBytes)} for a file`;
  if (totalSize(files) > limits.skillBytes) return `it is past the limit of ${formatBytes(limits.skillBytes)} in all`;
  return undefined;
}

export function unfollowedLink(published: PublishedTree, link: string): Finding {
  // An absolute target would publish a path of the author's machine.
  const target = published.links.get(link) ?? "";
  const shown = /^(\/|[a-z]:)/i.test(target) ? "an absolute path" : target;
  return findingOf(linkLeftOut, {
    file: link,
    message: `This link to ${shown} is left out: its target is missing, ignored or outside the source.`,
    hint: "Point it, by a relative path, at something that the repository publishes, or copy the target in.",
    omission: "it is a link to something that the source does not publish",
  });
}

function loopingLink(file: string): Finding {
  return findingOf(linkLeftOut, {
    file,
    message: "This link is left out: it leads back to a folder that contains it.",
    hint: "Remove the link, or point it at the files that the skill needs.",
    omission: "it is a link back to a folder that contains it",
  });
}

function unsafeFileFinding(file: string, reason: string): Finding {
  return findingOf(leftOut, {
    file,
    message: `This file is not published: ${reason}.`,
    hint: "Remove it, or rename it (.env.example is published).",
    omission: reason,
  });
}

export function instructionsTooLong(file: { path: string; size: number } | undefined): string | undefined {
  if (!file || file.size <= limits.instructionsBytes) return undefined;
  return `${file.path} is past the limit of ${formatBytes(limits.instructionsBytes)}`;
}
