import type { Skill } from "../../schema/manifest.ts";
import { isMarkdown } from "../../schema/names.ts";
import { getOrAdd, groupBy } from "../base/collections.ts";
import { joinPath } from "../base/paths.ts";
import { positionsIn, unixTextOf } from "../base/text.ts";
import { type LintResult, lintTree } from "../lint/lint-source.ts";
import { mentionsIn, type Served } from "../lint/requirements.ts";
import { streamFiles } from "../model/catalog.ts";
import type { TextLocation } from "../model/finding.ts";
import { catalogPartAt } from "../sources/tree/find-root.ts";
import { listFolder } from "../tree/index.ts";
import { entryPathOf } from "./change/positions.ts";
import { overlaps } from "./report.ts";

/** The first place where each of these skills mentions each one that `known` has. */
export async function findMentions(skills: readonly Skill[], { read }: LintResult, known: Served) {
  const isForAgents = (path: string) => isMarkdown(path) && !/(^|\/)(readme|changelog)\b/i.test(path);
  const textsOf = ({ files, entry }: Skill) => files.filter(({ path }) => path === entry || isForAgents(path));
  const mentions = new Map<string, { by: Skill; skill: Skill; at: TextLocation }>();
  for await (const [by, files] of streamFiles(read, skills, textsOf)) {
    for (const { path, bytes } of files) {
      const [file, text] = [joinPath(by.path, path), unixTextOf(bytes)];
      const positionOf = positionsIn(text);
      for (const { skill, offset } of mentionsIn(text, by, known)) {
        getOrAdd(mentions, `${by.id} ${skill.id}`, () => ({ by, skill, at: { file, ...positionOf(offset) } }));
      }
    }
  }
  return [...mentions.values()];
}

/** For each skill that mentions others without requiring them, its whole `requires` line. */
export async function suggestRequires(path: string) {
  const { root, within } = catalogPartAt(path);
  const linted = await lintTree(await listFolder(root));
  const served = linted.served();
  const skills = served.skills.filter((skill) => overlaps(skill, within));
  const mentions = groupBy(await findMentions(skills, linted, served), ({ by }) => by);
  const suggestions = skills.flatMap((by) => {
    const required = new Set(served.requirementsOf(by).map(({ id }) => id));
    const added = (mentions.get(by) ?? []).map(({ skill }) => skill.id).filter((id) => !required.has(id));
    const line = `requires: ${JSON.stringify([...(by.requires ?? []), ...added].join(", "))}`;
    return added.length > 0 ? { file: entryPathOf(by), line } : [];
  });
  return { root, suggestions };
}
