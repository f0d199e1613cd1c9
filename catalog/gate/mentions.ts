import type { Skill } from "../../schema/manifest.ts";
import { isMarkdown } from "../../schema/names.ts";
import { groupBy, inBatches, totalSize } from "../base/collections.ts";
import { joinPath } from "../base/paths.ts";
import { positionsIn, unixTextOf } from "../base/text.ts";
import { type LintResult, lintTree } from "../lint/lint-source.ts";
import { mentionsIn, type Served } from "../lint/requirements.ts";
import type { TextLocation } from "../model/finding.ts";
import { catalogPartAt } from "../sources/tree/find-root.ts";
import { listFolder } from "../tree/disk.ts";
import { overlaps } from "./report.ts";

export interface Mention {
  by: Skill;
  skill: Skill;
  at: TextLocation;
}

/** The first place where each of these skills mentions each one that `known` has. */
export async function findMentions(skills: readonly Skill[], { read }: LintResult, known: Served): Promise<Mention[]> {
  const texts = skills.flatMap((by) =>
    by.files
      .filter(({ path }) => path === by.entry || (isMarkdown(path) && !/(^|\/)(readme|changelog)\b/i.test(path)))
      .map((file) => ({ ...file, by })),
  );
  const mentions = new Map<string, Mention>();
  for (const batch of inBatches(texts, (file) => totalSize([file]))) {
    for (const [index, { bytes }] of (await read(batch)).entries()) {
      const { by, path } = batch[index] as (typeof batch)[number];
      const text = unixTextOf(bytes);
      const positionOf = positionsIn(text);
      for (const { skill, offset } of mentionsIn(text, by, known)) {
        const key = `${by.id} ${skill.id}`;
        if (!mentions.has(key))
          mentions.set(key, { by, skill, at: { file: joinPath(by.path, path), ...positionOf(offset) } });
      }
    }
  }
  return [...mentions.values()];
}

/** For each skill that mentions others without requiring them, its whole `requires` line. */
export async function suggestRequires(
  path: string,
): Promise<{ root: string; suggestions: { file: string; line: string }[] }> {
  const { root, within } = catalogPartAt(path);
  const linted = await lintTree(await listFolder(root));
  const served = linted.served();
  const skills = served.skills.filter((skill) => overlaps(skill, within));
  const mentions = groupBy(await findMentions(skills, linted, served), ({ by }) => by);
  const suggestions = skills.flatMap((by) => {
    const required = new Set(served.requirementsOf(by).map(({ id }) => id));
    const added = (mentions.get(by) ?? []).map(({ skill }) => skill.id).filter((id) => !required.has(id));
    const line = `requires: ${JSON.stringify([...(by.requires ?? []), ...added].join(", "))}`;
    return added.length > 0 ? { file: joinPath(by.path, by.entry), line } : [];
  });
  return { root, suggestions };
}
