import type { Finding } from "../../schema/finding.ts";
import type { SkillFile } from "../../schema/manifest.ts";
import { groupBy } from "../base/collections.ts";
import { digestOfFiles, hexOf } from "../base/digest.ts";
import { findingOf, type Problem } from "../model/finding.ts";
import { comparePaths } from "./discover.ts";
import { leftOut, sharedName } from "./rules.ts";

interface Named {
  name: string;
  path: string;
  archive?: string;
  files: SkillFile[];
  /** Where the name is written. */
  namedAt: Pick<Problem, "file" | "line" | "column">;
}

const MAX_NAMESAKES_LISTED = 5;

/** Gives each distinct skill an id. Copies count once, a folder beats an archive, and namesakes are told apart. */
export function identify<Skill extends Named>(skills: Skill[]): { ids: Map<Skill, string>; findings: Finding[] } {
  const ids = new Map<Skill, string>();
  const findings: Finding[] = [];
  for (const [name, namesakes] of groupBy(skills, (skill) => skill.name)) {
    const distinct = namesakes.length === 1 ? namesakes : withoutCopies(namesakes);
    const folders = distinct.filter(({ archive }) => archive === undefined);
    const [folder] = folders;
    const served = folder ? folders : distinct;
    if (folder) findings.push(...distinct.filter(({ archive }) => archive).map((zip) => beatenArchive(zip, folder)));

    const qualifiers = served.length > 1 ? distinguish(served) : undefined;
    for (const [index, skill] of served.entries()) {
      const id = qualifiers ? `${qualifiers[index]}/${name}` : name;
      ids.set(skill, id);
      if (qualifiers) findings.push(clash(skill, id, served));
    }
  }
  return { ids, findings };
}

/** Run bits are left out of the comparison: copying between hosts' folders, and zipping, often loses them. */
function withoutCopies<Skill extends Named>(skills: Skill[]): Skill[] {
  const isZipped = (skill: Skill) => Number(skill.archive !== undefined);
  const originalsFirst = skills.toSorted((a, b) => isZipped(a) - isZipped(b) || comparePaths(a.path, b.path));
  const copies = groupBy(originalsFirst, ({ files }) =>
    digestOfFiles(files.map((file) => ({ ...file, executable: false }))),
  );
  return [...copies.values()].map(([original]) => original);
}

/** For each skill, the fewest of its nearest folders that tell it from the others. */
function distinguish(skills: Named[]): string[] {
  const trails = skills.map(tellingFolders);
  const longest = trails.reduce((most, trail) => Math.max(most, trail.length), 0);
  for (let depth = 1; depth <= longest; depth++) {
    const qualifiers = trails.map((trail) => trail.slice(-depth).join("/"));
    if (new Set(qualifiers).size === skills.length) return qualifiers;
  }
  return skills.map((skill, index) => `${trails[index]?.at(-1)}-${hexOf(digestOfFiles(skill.files)).slice(0, 8)}`);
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

/** Underscores stay, since `a_b` beside `a-b` is the commonest clash of all. */
function toIdSegment(folder: string): string {
  const plain = folder.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return plain.replace(/[^a-z0-9_]+/g, "-").replace(/^[-_]+|-$/g, "");
}

function clash(skill: Named, id: string, namesakes: Named[]): Finding {
  const others = namesakes.slice(0, MAX_NAMESAKES_LISTED + 1).filter((other) => other !== skill);
  const more = namesakes.length - 1 - others.length;
  const listed = others.map(({ path }) => path || "the root").join(", ") + (more > 0 ? ` and ${more} more` : "");
  return findingOf(sharedName, {
    ...skill.namedAt,
    message: `The name "${skill.name}" is shared with a different skill in ${listed}. This one is served as ${id}.`,
    hint: 'Rename one of them, make the copies identical, or add the spare ones to "exclude" in skillquay.yaml.',
  });
}

function beatenArchive(zipped: Named, folder: Named): Finding {
  return findingOf(leftOut, {
    file: zipped.archive ?? zipped.path,
    message: `This archive is not served: the folder ${folder.path} holds "${zipped.name}" too, with other content.`,
    hint: "Delete the archive. The built catalog offers an up-to-date zip of every skill.",
  });
}
