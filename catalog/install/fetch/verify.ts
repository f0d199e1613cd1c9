import type { Skill, SkillFile } from "../../../schema/manifest.ts";
import { isContainedPath, nameOf } from "../../../schema/names.ts";
import { digestOfFiles } from "../../base/digest.ts";
import { ContentError, UserError } from "../../base/errors.ts";
import { caseTwins, isRefusedByWindows } from "../../lint/compatibility/hosts.ts";
import type { FileReader, WithBytes } from "../../model/catalog.ts";
import { limitPassed } from "../../read/discover/skill-files.ts";
import { entersProtectedFolder } from "../target.ts";

/** A skill's files, once they are known to add up to its digest and to stay inside its folder. */
export async function verifiedFiles(source: { readFiles: FileReader }, skill: Skill): Promise<WithBytes<SkillFile>[]> {
  const limit = limitPassed(skill.files);
  if (limit) throw new UserError(`${skill.id} is refused: ${limit}.`);
  const stray = skill.files.find(({ path }) => !isContainedPath(path) || entersProtectedFolder(path));
  if (stray) throw new UserError(`${skill.id} is refused: no skill may hold the path ${stray.path}.`);
  if (digestOfFiles(skill.files) !== skill.digest) {
    throw new ContentError(`The files listed for ${skill.id} do not add up to its digest.`, "Rebuild the catalog.");
  }
  refuseUnportable(skill);
  return source.readFiles(skill.files);
}

export function refuseUnportable(skill: Pick<Skill, "id" | "files">): void {
  if (process.platform === "linux") return;
  const unfit = unportableNames(skill).find(({ platforms }) => platforms.includes(process.platform));
  if (unfit) throw new UserError(`${skill.id} cannot be written here: ${unfit.problem}.`, "Its author must rename it.");
}

/** The names that some systems cannot store as they are. */
export function unportableNames({
  id,
  files,
}: Pick<Skill, "id" | "files">): { problem: string; platforms: NodeJS.Platform[] }[] {
  const paths = files.map(({ path }) => path);
  const refused = [nameOf(id), ...paths].find(isRefusedByWindows);
  const [twins] = caseTwins(paths);
  const names: ReturnType<typeof unportableNames> = [];
  if (refused) names.push({ problem: `Windows refuses the name ${refused}`, platforms: ["win32"] });
  if (twins) {
    names.push({ problem: `${twins.join(" and ")} are one name on Windows and macOS`, platforms: ["win32", "darwin"] });
  }
  return names;
}
