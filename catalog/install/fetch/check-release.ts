import type { Skill, SkillFile } from "../../../schema/manifest.ts";
import { nameOf, SKILL_FILE } from "../../../schema/names.ts";
import { UserError } from "../../base/errors.ts";
import { unixTextOf } from "../../base/text.ts";
import { safetyErrorsIn } from "../../lint/safety-errors.ts";
import { entryOf, type WithBytes } from "../../model/catalog.ts";
import { parseDocument } from "../../read/frontmatter.ts";
import { unportableNames } from "./verify.ts";

/** Refuses an unsafe release, whatever its catalog waived, and gives what the user of any other should know. */
export function checkRelease(skill: Skill, files: WithBytes<SkillFile>[]): string[] {
  const [danger] = safetyErrorsIn(files);
  if (danger) {
    throw new UserError(
      `${skill.id} is refused: ${danger.rule} at ${danger.file}:${danger.line}: ${danger.message}`,
      "Its author must mend it; neither a waiver nor --force lets it through.",
    );
  }
  const unportable = unportableNames(skill).map(({ problem }) => `will not install everywhere: ${problem}.`);
  const remarks = [deprecationOf(skill), blindSpotOf(skill, files), ...unportable];
  return remarks.flatMap((remark) => (remark ? `${skill.id} ${remark}` : []));
}

function deprecationOf({ deprecated }: Skill): string | undefined {
  if (!deprecated) return undefined;
  const reason = deprecated.reason ? `: ${deprecated.reason.replace(/\.$/, "")}` : "";
  return `is deprecated${reason}.${deprecated.successor ? ` Use ${deprecated.successor} instead.` : ""}`;
}

/** The catalog reads more leniently than agents do, and the author's bytes are never rewritten. */
function blindSpotOf({ id, entry }: Skill, files: WithBytes<SkillFile>[]): string | undefined {
  if (entry !== SKILL_FILE) {
    return `keeps its instructions in ${entry}. Agents look only for SKILL.md, so yours will not find it by itself.`;
  }
  const text = unixTextOf(entryOf({ files, entry }).bytes);
  const { frontmatter, flaw, yamlProblem } = parseDocument(text);
  const { name, description } = frontmatter?.data ?? {};
  if (flaw || yamlProblem || !description) {
    return "has no valid frontmatter with a description in its SKILL.md, so your agent may skip it.";
  }
  if (name === nameOf(id)) return undefined;
  const own = typeof name === "string" ? `calls itself "${name}"` : "has no name";
  return `${own} in its SKILL.md, so your agent may skip it or not know it as ${nameOf(id)}.`;
}
