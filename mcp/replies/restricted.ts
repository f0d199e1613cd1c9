// Keeps a skill's instructions from an agent that would follow them without the skill's restrictions.
import { getOrAdd } from "../../catalog/base/collections.ts";
import { digestOfFiles } from "../../catalog/base/digest.ts";
import { UserError } from "../../catalog/base/errors.ts";
import { baseName } from "../../catalog/base/paths.ts";
import { type Catalog, entryOf } from "../../catalog/model/catalog.ts";
import { type Layout, layoutOf } from "../../catalog/model/disk-layout.ts";
import { isSkillFile } from "../../catalog/model/markers.ts";
import { releasesOf } from "../../catalog/model/resolve.ts";
import { reachableFilesOf } from "../../catalog/model/shared-files.ts";
import { climbs } from "../../catalog/model/written-paths.ts";
import type { Restrictions } from "../../catalog/read/frontmatter/restrictions.ts";
import { restrictionsOf } from "../../catalog/read/restrictions-of.ts";
import type { Skill, SkillFile } from "../../schema/manifest.ts";
import type { ReplyContext } from "../tool.ts";
import { installCommandOf } from "./calls.ts";

type Context = Pick<ReplyContext, "catalog" | "options">;

export const isRestricted = ({ guards, manualOnly }: Restrictions) => Boolean(guards || manualOnly);

/** Why an agent may not have these instructions, and what to do. `skill` is undefined if the catalog does not list it. */
export function refusalOf(skill: Skill | undefined, { guards }: Restrictions, { catalog, options }: Context) {
  const name = skill?.id ?? "The skill that this file belongs to";
  const command = skill && installCommandOf(catalog, skill, options.transport === "stdio" ? options.sources : []);
  const install = command ?? `skillquay install ${skill?.id ?? "ID"} --from SOURCE, where SOURCE is its repository`;
  if (guards) {
    return new UserError(
      `${name} needs installing: it relies on its ${guards.join(" and ")}, which only Claude Code's own loader enforces.`,
      `Tell the user, and do not get its instructions another way. To install it: ${install}`,
    );
  }
  return new UserError(
    `${name} is manual-only: it loads only when the user asks for it by name.`,
    "If a hook gave you its id with a #key, load that. Otherwise go on without it, or tell the user that they can " +
      `start it with this server's "skill" command, or install it: ${install}`,
  );
}

/** The refusal, if one of these files, which `skill` can reach, holds the instructions of a restricted skill. */
export async function refusalAmong(skill: Skill, files: readonly SkillFile[], context: Context) {
  const [first] = await restrictedAmong(context.catalog, skill, files);
  return first && refusalOf(first.owner, first.restrictions, context);
}

/** The digests of other skills' instructions that must not come along with this skill's files. */
export async function restrictedDigestsIn(catalog: Catalog, skill: Skill, required: readonly Skill[] = []) {
  const own = entryOf(skill).digest;
  const files = [skill, ...required].flatMap(reachableFilesOf).filter(({ digest }) => digest !== own);
  return new Set((await restrictedAmong(catalog, skill, files)).map(({ file }) => file.digest));
}

/** What the copy on disk and the archive hold. */
export async function servedLayoutOf(catalog: Catalog, skill: Skill): Promise<Layout> {
  const layout = layoutOf(catalog, skill);
  const required = layout.required.map((each) => each.skill);
  const restricted = await restrictedDigestsIn(catalog, skill, required);
  const files = layout.files.filter(({ digest }) => !restricted.has(digest));
  return restricted.size === 0 ? layout : { ...layout, files, digest: digestOfFiles(files) };
}

async function restrictedAmong(catalog: Catalog, skill: Skill, files: readonly SkillFile[]) {
  const found = [];
  for (const file of files) {
    const owner = file.digest === entryOf(skill).digest ? skill : ownersIn(catalog).get(file.digest);
    // Such as one outside a sub-folder source. A skill's own template of a SKILL.md is no skill.
    const isBorrowed = climbs(file.path) || skill.includes?.some((included) => included.files.includes(file.path));
    if (!owner && !(isBorrowed && isSkillFile(baseName(file.path)))) continue;
    const restrictions = await restrictionsOf(catalog, owner ?? { entry: file.path, files: [file] });
    if (isRestricted(restrictions)) found.push({ file, owner, restrictions });
  }
  return found;
}

const owners = new WeakMap<Catalog, Map<string, Skill>>();

/** Each release by the digest of its instructions, since a link can give them any name. */
function ownersIn(catalog: Catalog): Map<string, Skill> {
  const releases = () => catalog.skills.flatMap((skill) => releasesOf(skill).reverse());
  return getOrAdd(owners, catalog, () => new Map(releases().map((each) => [entryOf(each).digest, each])));
}
