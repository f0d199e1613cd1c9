import type { Finding } from "../../schema/finding.ts";
import type { Skill } from "../../schema/manifest.ts";
import { isArchive, SKILL_FILE } from "../../schema/names.ts";
import { baseName, joinPath } from "../base/paths.ts";
import type { Catalog } from "../model/catalog.ts";
import { type Layout, layoutOf } from "../model/disk-layout.ts";
import { inOrder } from "../model/finding.ts";
import { checkSkill, runRules } from "../read/lint-rules/run-rules.ts";
import { OpenFile, openFiles } from "../read/open-file.ts";
import { openSkill } from "../read/open-skill.ts";
import { deadReferencesOf } from "./dead-references.ts";
import type { Rule } from "./rule.ts";
import { allRules } from "./rules/index.ts";

/** Lints the text of a SKILL.md. It has no folder and no files yet, so its links are taken on trust. */
export function lintDraft(text: string): Finding[] {
  const draft = new OpenFile({ path: SKILL_FILE }, Buffer.from(text));
  const rules = allRules.filter(({ id }) => id !== "quality/broken-link");
  return lintAlone("", [draft], rules);
}

/** Lints a catalog's skill by itself, at the default severities: a manifest carries no config. */
export async function lintServed(catalog: Catalog, skill: Skill): Promise<Finding[]> {
  const opened = openFiles(await catalog.readFiles(skill.files), skill.path);
  return lintAlone(skill.path, opened, allRules, layoutOf(catalog, skill));
}

function lintAlone(path: string, files: OpenFile[], rules: readonly Rule[], layout?: Layout): Finding[] {
  const location = isArchive(path) ? { archive: path } : { folderName: baseName(path) || undefined };
  const candidate = { path, ...location, marker: joinPath(path, SKILL_FILE), files: [], findings: [] };
  const { skill, findings } = openSkill(candidate, files);
  if (!skill) return inOrder(findings);
  const named = { description: skill.fields.description, entry: skill.entry.path, files: skill.files };
  const dead = deadReferencesOf(named, layout ?? { folder: skill.name, files: [] });
  return inOrder([...findings, ...checkSkill(skill, rules), ...runRules(rules, "deadReference", dead)]);
}
