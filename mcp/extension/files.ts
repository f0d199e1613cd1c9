import { extensionObstacle } from "../../catalog/lint/compatibility/hosts.ts";
import { withoutClashes } from "../../catalog/model/disk-layout.ts";
import { sharedFilesOf } from "../../catalog/model/shared-files.ts";
import type { Skill, SkillFile } from "../../schema/manifest.ts";
import { withoutClimb } from "./uris.ts";

/**
 * A skill's files as the extension lists them. Nothing can lie above a skill's URI, and `../../tools/x.md` resolved
 * against `skill://a/SKILL.md` is `skill://a/tools/x.md`. So that is where a shared file is, if they all fit.
 */
export function resourcesOf(skill: Skill): readonly SkillFile[] {
  if (!skill.shared) return skill.files;
  const shared = sharedFilesOf(skill).map((file) => ({ ...file, path: withoutClimb(file.path) }));
  const all = withoutClashes([...skill.files, ...shared]);
  return extensionObstacle(all) ? skill.files : all;
}
