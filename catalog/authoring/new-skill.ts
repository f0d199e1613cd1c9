import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { isValidName, NAME_LENGTH, nameOf, SKILL_FILE, toValidName } from "../../schema/names.ts";
import { groupBy } from "../base/collections.ts";
import { UsageError, UserError } from "../base/errors.ts";
import { cleanPath, isWithin, joinPath, parentOf } from "../base/paths.ts";
import { gitSetting } from "../git/index.ts";
import { create } from "./edits.ts";
import { EVALS_FILE, evalsText, skillText } from "./templates.ts";
import type { Workspace } from "./workspace.ts";

/** Writes a skill and its examples to fill in, and gives the path of its SKILL.md. */
export async function newSkill(workspace: Workspace, name: string, description?: string): Promise<string> {
  if (!isValidName(name)) {
    const rule = `A name is lower-case Latin letters, digits and single hyphens, ${NAME_LENGTH} characters at most.`;
    throw new UsageError(`"${name}" cannot name a skill.`, toValidName(name) ? `Try ${toValidName(name)}.` : rule);
  }
  const { root, reading } = workspace;
  const namesake = reading.skills.find(({ id }) => nameOf(id) === name);
  const folder = join(root, namesake?.path ?? joinPath(homeOfSkills(workspace), name));
  if (existsSync(folder)) throw new UserError(`${folder} already exists.`, "Edit it, or choose another name.");

  // A skill can be written on a machine without git.
  const author = await gitSetting(root, "user.name").catch(() => undefined);
  const file = join(folder, SKILL_FILE);
  create(file, skillText({ name, description: description?.trim() || undefined, author }));
  create(join(folder, EVALS_FILE), evalsText());
  return file;
}

/** The folder that holds most of the skills, else the first of `paths`, else `skills`. */
export function homeOfSkills({ root, config, reading }: Workspace): string {
  const folders = reading.skills.map(({ path }) => path).filter(Boolean);
  const scopes = config.paths?.map(cleanPath);
  const isRead = (home: string) => scopes?.some((scope) => isWithin(home, scope)) ?? true;
  const homes = [...groupBy(folders, parentOf)].filter(([home]) => isRead(home));
  const [fullest] = homes.sort(([, a], [, b]) => b.length - a.length);
  return (
    fullest?.[0] ?? scopes?.[0] ?? (basename(root) === "skills" && !existsSync(join(root, ".git")) ? "" : "skills")
  );
}
