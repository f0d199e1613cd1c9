import { type Skill as Entry, SkillCatalogError, skillEntry } from "@modelcontextprotocol/server/ext/skills";
import { ContentError, describeError } from "../../catalog/base/errors.ts";
import { extensionObstacle } from "../../catalog/lint/compatibility/hosts.ts";
import type { Catalog } from "../../catalog/model/catalog.ts";
import { filesThatRestrict, restrictionsInFiles } from "../../catalog/read/restrictions-of.ts";
import type { Skill } from "../../schema/manifest.ts";
import { SKILL_FILE } from "../../schema/names.ts";
import { isRestricted, restrictedDigestsIn } from "../replies/restricted.ts";
import { resourcesOf } from "./files.ts";
import { folderOf, uriOf } from "./uris.ts";

/** The entries of those skills that the extension can carry. A host may ignore a restriction, so none has one. */
export async function entriesOf(catalog: Catalog, skills: readonly Skill[]): Promise<Entry[]> {
  const entries: Entry[] = [];
  const fitting = skills.filter(({ entry, files }) => entry === SKILL_FILE && !extensionObstacle(files));
  for await (const [skill, files] of catalog.stream(fitting, filesThatRestrict)) {
    if (isRestricted(await restrictionsInFiles(files))) continue;
    const [file] = files;
    const frontmatter = file && (await frontmatterOf(folderOf(catalog, skill), file.bytes));
    if (!frontmatter) continue;
    const restricted = await restrictedDigestsIn(catalog, skill);
    const resources = resourcesOf(skill)
      .filter(({ digest }) => !restricted.has(digest))
      .map(({ path, digest, size }) => ({ uri: uriOf(catalog, skill, path), digest, size }));
    entries.push({ uri: uriOf(catalog, skill, SKILL_FILE), frontmatter, resources });
  }
  return entries;
}

/** Slower, but a SKILL.md that stays damaged hides no other. */
export async function intactEntriesOf(
  catalog: Catalog,
  skills: readonly Skill[],
  onWarning?: (message: string) => void,
): Promise<Entry[]> {
  const entries: Entry[] = [];
  for (const skill of skills) {
    try {
      entries.push(...(await entriesOf(catalog, [skill])));
    } catch (error) {
      if (!(error instanceof ContentError)) throw error;
      onWarning?.(`${skill.id} is left out of skills/list: ${describeError(error)}`);
    }
  }
  return entries;
}

/** Clients parse SKILL.md again and refuse any difference, so this is the SDK's reading of it, not our lenient one. */
async function frontmatterOf(folder: string, bytes: Uint8Array): Promise<Entry["frontmatter"] | undefined> {
  try {
    return (await skillEntry(folder, { [SKILL_FILE]: bytes })).frontmatter;
  } catch (error) {
    if (error instanceof SkillCatalogError) return undefined;
    throw error;
  }
}
