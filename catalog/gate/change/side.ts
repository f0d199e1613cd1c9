import type { Skill, SkillFile } from "../../../schema/manifest.ts";
import { isConfigFile } from "../../../schema/names.ts";
import { UserError } from "../../base/errors.ts";
import { joinPath } from "../../base/paths.ts";
import { unixTextOf } from "../../base/text.ts";
import { type LintResult, lintTree } from "../../lint/lint-source.ts";
import { entryOf, type WithBytes } from "../../model/catalog.ts";
import type { TextLocation } from "../../model/finding.ts";
import { isSidecar } from "../../model/markers.ts";
import { parseDocument } from "../../read/frontmatter/parse.ts";
import { readRules } from "../../read/publishing/read-rules.ts";
import { readerOf } from "../../read/read-again.ts";
import type { Tree } from "../../tree/tree.ts";

/** A catalog before or after a change, linted. */
export interface Side extends LintResult {
  /** Whether the user named its folder. */
  isNamed?: boolean;
}

/** A change may be the one that fixes the config, so a broken one in the past counts as none. */
export async function lintPast(past: Tree, isPreview?: boolean): Promise<Side> {
  const tree = await readRules(past).then(
    () => past,
    (error: unknown) => {
      if (!(error instanceof UserError)) throw error;
      const isKept = ({ path }: { path: string }) => !isConfigFile(path.replace(/^(\.\.\/)+/, ""));
      return {
        ...past,
        files: past.files.filter(isKept),
        links: past.links.filter(isKept),
        ruleFiles: past.ruleFiles.filter(isKept),
      };
    },
  );
  return lintTree(tree, { isPreview });
}

export function skillsOf({ reading }: Side): Skill[] {
  return [...reading.skills, ...reading.withheld];
}

export function readFiles({ reading }: Side, files: readonly SkillFile[]): Promise<WithBytes<SkillFile>[]> {
  return readerOf(reading)(files);
}

export async function readText(side: Side, file: SkillFile): Promise<string> {
  const [read] = (await readFiles(side, [file])) as [WithBytes<SkillFile>];
  return unixTextOf(read.bytes);
}

export function entryPathOf(skill: Skill): string {
  return joinPath(skill.path, skill.entry);
}

/** Where an author would edit a field: in `metadata`, else at the top level, else in the side-car. */
export async function locateField(side: Side, skill: Skill, key: string): Promise<TextLocation> {
  const { frontmatter } = parseDocument(await readText(side, entryOf(skill)));
  const path = [["metadata", key], [key]].find((candidate) => frontmatter?.textAt(candidate) !== undefined);
  if (path) return { file: entryPathOf(skill), ...frontmatter?.positionOf(path) };
  return { file: joinPath(skill.path, skill.files.find((file) => isSidecar(file.path))?.path ?? skill.entry) };
}
