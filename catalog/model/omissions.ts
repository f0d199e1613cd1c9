// What a source could not supply, such as a submodule, LFS content or a link. The command that the user ran names it.
import type { Finding } from "../../schema/finding.ts";
import type { Manifest, Skill } from "../../schema/manifest.ts";
import { joinPath } from "../base/paths.ts";
import { counted, oneLine } from "../base/text.ts";
import { explainUnavailable } from "./resolve.ts";

const MAX_NAMED = 10;

/** Files and folders outside any skill. Skills may be missing with them. */
export function omissionsOfSources({ sources }: Manifest): string[] {
  const omissions = sources.flatMap(({ scope, omissions = [] }) =>
    omissions.map(({ path, reason }) =>
      oneLine(`${scope ? `${scope}: ` : ""}${path || "The folder"} is left out: ${reason}.`),
    ),
  );
  return firstFew(omissions, "path");
}

export const omissionsOfSkill = (skill: Skill) => firstFew(linesFor(skill), "file");

/** The skills that are in a source but not in its catalog, and the files that its other skills lack. */
export function omissionsOfSkills({ unavailable, skills }: Manifest): string[] {
  const leftOut = unavailable.filter(({ cause }) => cause === "withheld" || cause === "unreadable");
  return [...firstFew(leftOut.map(explainUnavailable), "skill"), ...firstFew(skills.flatMap(linesFor), "file")];
}

function linesFor({ id, path, files, shared = [], findings = [] }: Skill): string[] {
  // A finding lies either at the file that is left out, or at one that the skill has and that names it.
  const isAtFileThatNamesIt = ({ rule, file }: Finding) =>
    rule === "quality/left-out" &&
    (files.some((own) => joinPath(path, own.path) === file) || shared.some((each) => each.path === file));
  return findings.flatMap((finding) => {
    const { file, omission } = finding;
    return omission
      ? oneLine(`${id} ${isAtFileThatNamesIt(finding) ? "is not whole" : `lacks ${file}`}: ${omission}.`)
      : [];
  });
}

function firstFew(lines: string[], noun: string): string[] {
  const more = lines.length - MAX_NAMED;
  if (more <= 0) return lines;
  return [...lines.slice(0, MAX_NAMED), `${counted(more, `more ${noun}`)} left out; skillquay lint names them all.`];
}
