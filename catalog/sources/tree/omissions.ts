import type { Skill } from "../../../schema/manifest.ts";
import { groupBy, nonEmpty } from "../../base/collections.ts";
import { inOrder } from "../../model/finding.ts";
import type { PublishedTree } from "../../read/publishing/published-tree.ts";
import type { ReadResult } from "../../read/read-tree.ts";

/**
 * Sorts out the omissions that no skill has among its findings yet. One inside a skill goes to that skill, so that it is
 * hidden whenever the skill is. The others go to the source.
 */
export function assignOmissions({ skills, withheld, findings, shadowed }: ReadResult, published: PublishedTree) {
  const all = [...skills, ...withheld];
  const known = new Set(
    all.flatMap((skill) => skill.findings ?? []).flatMap(({ file, omission }) => (omission ? file : [])),
  );
  const unassigned = findings.filter(({ file, omission }) => omission && !known.has(file));
  const byFolder = groupBy(unassigned, ({ file }) => published.skillFolderOf(file));
  const ofSource = [
    ...(byFolder.get(undefined) ?? []).map(({ file, omission }) => ({ path: file, reason: omission as string })),
    ...shadowed.map(({ path = "", reason }) => ({ path, reason })),
  ];
  const withOwn = (skill: Skill): Skill => {
    const own = byFolder.get(skill.path);
    return own ? { ...skill, findings: inOrder([...(skill.findings ?? []), ...own]) } : skill;
  };
  return { skills: all.map(withOwn), omissions: nonEmpty(ofSource) };
}
