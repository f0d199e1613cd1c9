import { SKILL_FILE } from "../../../schema/names.ts";
import { isSkillFile } from "../../model/markers.ts";
import { frontmatter } from "../../read/lint-rules/reader-rules.ts";
import type { OpenSkill } from "../../read/open-skill.ts";
import { sidecarOnly } from "../rules/portability/sidecar-only.ts";
import { type Edit, edited, type Fix } from "./fix.ts";

export const fixFrontmatter: Fix = {
  rule: frontmatter,
  does: "removes blank lines before the frontmatter, and writes a missing one from a side-car's description.",
  fixesFor(skill) {
    const { entry, document } = skill;
    if (!isSkillFile(entry.path)) return [];
    const [blank] = (document.flaw === "late" && /^\s*\n(?=---)/.exec(entry.text)) || [];
    if (blank) return edited(entry, [{ start: 0, end: blank.length, text: "" }], "Removed the blank lines at its top.");
    return edited(entry, frontmatterFromSidecar(skill), "Wrote its frontmatter from the side-car.");
  },
};

export const fixSidecarOnly: Fix = {
  rule: sidecarOnly,
  does: "writes a `SKILL.md` from the side-car's description and the instructions, and deletes nothing.",
  fixesFor(skill) {
    const { entry } = skill;
    // Instructions from a sub-folder would lose their relative links.
    if (isSkillFile(entry.path) || entry.path.includes("/")) return [];
    const fixes = edited(entry, frontmatterFromSidecar(skill), `Wrote ${SKILL_FILE} from it and the side-car.`);
    return fixes.map((fix) => ({ ...fix, createAs: SKILL_FILE }));
  },
};

/** Nothing when the name or the description would be a guess. */
function frontmatterFromSidecar({ name, folderName, document, sidecar }: OpenSkill): Edit[] {
  const description = sidecar?.yaml.textAt(["description"]);
  if (document.flaw !== "missing" || !description || !folderName) return [];
  const quotedIfTyped = /^\d|^(true|false|null)$/.test(name) ? `"${name}"` : name;
  return [
    { start: 0, end: 0, text: `---\nname: ${quotedIfTyped}\ndescription: ${JSON.stringify(description)}\n---\n\n` },
  ];
}
