import type { Finding } from "../../schema/finding.ts";
import type { Skill, SkillFile } from "../../schema/manifest.ts";
import { toIdSegment } from "../../schema/names.ts";
import { groupBy, nonEmpty } from "../base/collections.ts";
import { digestOfFiles, hexOf } from "../base/digest.ts";
import { isWithin, parentOf, pathBelow } from "../base/paths.ts";
import { findingOf } from "../model/finding.ts";
import { sharedFilesOf } from "../model/shared-files.ts";
import { comparePaths } from "./discover/in-folders.ts";
import { leftOut, sharedName } from "./lint-rules/reader-rules.ts";
import type { SkillRecord } from "./skill-record.ts";

type Named = Pick<SkillRecord, "name" | "path" | "archive"> & { release: Pick<SkillRecord["release"], "files"> };

/** The name of the plugin that has the skill in a folder. */
type PluginOf = (folder: string) => string | undefined;

type SharedBy = (skill: SkillRecord) => Skill["shared"];

const MAX_NAMESAKES_LISTED = 5;

interface Assigned {
  id: string;
  /** Where identical copies of it are. */
  otherPaths?: string[];
}

/** Gives each distinct skill an id. Copies count once, a folder beats an archive, and namesakes are told apart. */
export function assignIds(
  skills: SkillRecord[],
  subfolder: string | undefined,
  pluginOf: PluginOf,
  sharedBy: SharedBy,
): { ids: Map<SkillRecord, Assigned>; findings: Finding[] } {
  const ids = new Map<SkillRecord, Assigned>();
  const findings: Finding[] = [];
  for (const namesakes of groupBy(skills, (skill) => skill.name).values()) {
    const copies = namesakes.length === 1 ? new Map([[namesakes[0], []]]) : copiesAmong(namesakes, pluginOf, sharedBy);
    const distinct = [...copies.keys()];
    const folders = distinct.filter(({ archive }) => archive === undefined);
    const [folder] = folders;
    const served = folder ? folders : distinct;
    if (folder) findings.push(...distinct.filter(({ archive }) => archive).map((zip) => beatenArchive(zip, folder)));

    const servedIds = idsOfNamesakes(served, subfolder ?? "");
    // Agents tell the skills of different plugins apart, as plugin:skill.
    const rivals = groupBy(served, ({ release }) => (served.length > 1 ? pluginOf(release.path) : undefined));
    const rivalsOf = new Map([...rivals.values()].flatMap((group) => group.map((skill) => [skill, group])));
    for (const [index, skill] of served.entries()) {
      const id = servedIds[index] as string;
      const otherPaths = copies.get(skill)?.map(({ release }) => release.path);
      ids.set(skill, { id, otherPaths: nonEmpty(otherPaths) });
      const sharing = rivalsOf.get(skill) ?? [];
      if (sharing.length > 1) findings.push(clash(skill, id, sharing));
    }
  }
  return { ids, findings };
}

/** Each original with its copies. Run bits are not compared: copying between agents' folders, and zipping, loses them. */
function copiesAmong(skills: SkillRecord[], pluginOf: PluginOf, sharedBy: SharedBy) {
  const isZipped = (skill: SkillRecord) => Number(skill.archive !== undefined);
  // The copy in a plugin is the one that has shared files around it.
  const isLoose = (skill: SkillRecord) => Number(pluginOf(skill.release.path) === undefined);
  const originalsFirst = skills.toSorted(
    (a, b) => isZipped(a) - isZipped(b) || isLoose(a) - isLoose(b) || comparePaths(a.path, b.path),
  );
  const digestOf = (files: SkillFile[]) => digestOfFiles(files.map((file) => ({ ...file, executable: false })));
  const groups = groupBy(originalsFirst, ({ release }) => digestOf(release.files));
  // The same text is another skill if it leads to other shared files. A copy that reaches none goes with the first.
  const sharedDigestOf = (skill: SkillRecord) => {
    const files = sharedFilesOf({ path: skill.release.path, shared: sharedBy(skill) });
    return files.length > 0 ? digestOf(files) : undefined;
  };
  const distinct = [...groups.values()].flatMap((group) => {
    if (group.length === 1) return [group];
    const first = group.map(sharedDigestOf).find(Boolean);
    return [...groupBy(group, (skill) => sharedDigestOf(skill) ?? first).values()];
  });
  return new Map(distinct.map(([original, ...copies]) => [original, copies]));
}

/** Only the folders below the sub-folder that was asked for count, so every kind of source gives the same ids. */
export function idsOfNamesakes(skills: Named[], subfolder: string): string[] {
  if (skills.length === 1) return skills.map(({ name }) => name);
  const below = (path: string) => (isWithin(path, subfolder) ? pathBelow(path, subfolder) : path);
  const qualifiers = distinguish(skills.map((skill) => ({ ...skill, path: below(skill.path) })));
  return skills.map(({ name }, index) => `${qualifiers[index]}/${name}`);
}

/** For each skill, the fewest of its nearest folders that tell it from the others. */
function distinguish(skills: Named[]): string[] {
  const trails = skills.map(tellingFolders);
  const longest = trails.reduce((most, trail) => Math.max(most, trail.length), 0);
  for (let depth = 1; depth <= longest; depth++) {
    const qualifiers = trails.map((trail) => trail.slice(-depth).join("/"));
    if (new Set(qualifiers).size === skills.length) return qualifiers;
  }
  return skills.map(
    (skill, index) => `${trails[index]?.at(-1)}-${hexOf(digestOfFiles(skill.release.files)).slice(0, 8)}`,
  );
}

/** The ids that namesakes could give a skill. */
export function qualifiedIdsOf(skill: Pick<Named, "path" | "name">): string[] {
  return tellingFolders(skill).map((_, first, folders) => [...folders.slice(first), skill.name].join("/"));
}

function tellingFolders({ path, name }: Pick<Named, "path" | "name">): string[] {
  const folders = path.split("/").map(toIdSegment).filter(Boolean);
  if (folders.at(-1) === name) folders.pop();
  const telling = folders.filter((folder) => folder !== "skills");
  return telling.length > 0 ? telling : [folders[0] ?? "root"];
}

function clash(skill: SkillRecord, id: string, namesakes: Named[]): Finding {
  const firstFew = namesakes.slice(0, MAX_NAMESAKES_LISTED + 1);
  const others = firstFew.filter((other) => other !== skill);
  const more = namesakes.length - 1 - others.length;
  const listed = others.map(({ path }) => path || "the root").join(", ") + (more > 0 ? ` and ${more} more` : "");
  return findingOf(sharedName, {
    ...skill.namedAt,
    // Two folders with a copy of each skill are one mistake.
    cause: firstFew.map(({ path }) => path.split("/").filter((part) => part !== skill.name)).join(),
    message: `The name "${skill.name}" is shared with a different skill in ${listed}. This one is served as ${id}.`,
    hint: 'Rename one of them, make the copies identical, or add the spare ones to "exclude" in skillquay.yaml.',
  });
}

function beatenArchive(zipped: Named, folder: Named): Finding {
  return findingOf(leftOut, {
    file: zipped.archive ?? zipped.path,
    cause: `archives in ${parentOf(zipped.archive ?? "")}`,
    message: `This archive is not served: the folder ${folder.path} holds "${zipped.name}" too, with other content.`,
    hint: "Delete the archive. The built catalog offers an up-to-date zip of every skill.",
  });
}
