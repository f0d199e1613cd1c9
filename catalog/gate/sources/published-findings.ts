// The findings that `build` publishes, for sources that are not the catalog's folder.
import type { Finding } from "../../../schema/finding.ts";
import type { Skill } from "../../../schema/manifest.ts";
import { joinPath } from "../../base/paths.ts";
import { withheldProblem, withheldSkill } from "../../lint/rules/release/withheld-skill.ts";
import { findingOf, inOrder } from "../../model/finding.ts";
import { withoutSecrets } from "../../model/secret-patterns.ts";
import { namedSources } from "../../sources/named-sources.ts";
import { openCatalog } from "../../sources/open-catalog.ts";
import type { OpenOptions } from "../../sources/source.ts";
import { onceForEachCause } from "../causes.ts";
import type { Report } from "../report.ts";
import { scoresOf } from "../scores.ts";
import { withheldIn } from "./compare-source.ts";

/** Lints a source as typed, or adds its additional sources to a folder's report. A path starts with its source's scope. */
export async function lintSource(source: string | Report, options: OpenOptions): Promise<Report> {
  const own = typeof source === "string" ? undefined : source;
  const specs =
    typeof source === "string" ? namedSources([source]) : [{ location: source.root, isDefault: !source.isNamed }];
  const catalog = await openCatalog(specs, { ...options, publishing: true });
  const skills = catalog.skills.filter(({ scope }) => !own || scope !== undefined);
  const ownIds = new Set(own?.skills.map(({ id }) => id));
  const withheld = withheldIn(catalog).filter(({ id }) => !ownIds.has(id));
  const findings = [
    ...skills.flatMap(findingsOf),
    ...withheld.map((entry) => findingOf(withheldSkill, withheldProblem({ file: entry.id }, entry))),
  ];
  const folders = skills.map(({ scope = "", path }) => ({ path: joinPath(scope, path) }));
  return {
    root: own?.root ?? process.cwd(),
    skills: [...(own?.skills ?? []), ...skills],
    findings: [...(own?.findings ?? []), ...onceForEachCause(inOrder(findings), folders)],
    notes: own?.notes ?? [],
    scores: async () =>
      new Map([...((await own?.scores()) ?? []), ...(await scoresOf(skills, (files) => catalog.readFiles(files)))]),
  };
}

function findingsOf({ scope = "", findings = [] }: Skill): Finding[] {
  return findings.map((finding) => ({
    ...finding,
    file: withoutSecrets(joinPath(scope, finding.file)),
    cause: finding.cause && joinPath(scope, finding.cause),
  }));
}
