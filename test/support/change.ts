import { lintPath } from "../../catalog/gate/gate.ts";
import { writeFiles } from "./files.ts";
import { repositoryOf } from "./git.ts";

/** The gate's report on uncommitted files, after a history of commits. */
export function lintChange(commits, files) {
  return lintPath(writeFiles(repositoryOf(...commits), files), { base: "main" });
}

/** The findings of one group of rules, such as "release". */
export async function findingsOf(group, commits, files) {
  const { findings } = await lintChange(commits, files);
  return findings.filter(({ rule }) => rule.startsWith(`${group}/`));
}
