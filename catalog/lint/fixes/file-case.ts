import { SKILL_FILE } from "../../../schema/names.ts";
import { joinPath } from "../../base/paths.ts";
import { isSkillFile } from "../../model/markers.ts";
import { skillFileCase } from "../rules/portability/skill-file-case.ts";
import type { Fix } from "./fix.ts";

export const fixFileCase: Fix = {
  rule: skillFileCase,
  does: "renames the file, unless a symbolic link is involved.",
  *fixesFor({ path, entry }, source) {
    if (!isSkillFile(entry.path) || entry.path === SKILL_FILE || entry.sourcePath !== joinPath(path, entry.path))
      return;
    if ([...source.links.keys()].some((link) => source.resolve(link) === entry.sourcePath)) return;
    const forGit = `If git status does not show it, run git mv -f ${entry.path} ${SKILL_FILE} there.`;
    yield { file: entry, renameTo: SKILL_FILE, message: `Renamed it to ${SKILL_FILE}. ${forGit}` };
  },
};
