import type { Skill, SkillFile } from "../../../schema/manifest.ts";
import { joinPath } from "../../base/paths.ts";
import { unixTextOf } from "../../base/text.ts";
import type { LintResult } from "../../lint/lint-source.ts";
import { entryOf, type WithBytes } from "../../model/catalog.ts";
import type { TextLocation } from "../../model/finding.ts";
import { isSidecar } from "../../model/markers.ts";
import { parseDocument } from "../../read/frontmatter/parse.ts";

export async function readText(linted: LintResult, file: SkillFile): Promise<string> {
  const [read] = (await linted.read([file])) as [WithBytes<SkillFile>];
  return unixTextOf(read.bytes);
}

export function entryPathOf(skill: Skill): string {
  return joinPath(skill.path, skill.entry);
}

/** Where an author would edit a field: in `metadata`, else at the top level, else in the side-car. */
export async function positionOfField(linted: LintResult, skill: Skill, key: string): Promise<TextLocation> {
  const { frontmatter } = parseDocument(await readText(linted, entryOf(skill)));
  const path = [["metadata", key], [key]].find((candidate) => frontmatter?.textAt(candidate) !== undefined);
  if (path) return { file: entryPathOf(skill), ...frontmatter?.positionOf(path) };
  return { file: joinPath(skill.path, skill.files.find((file) => isSidecar(file.path))?.path ?? skill.entry) };
}
