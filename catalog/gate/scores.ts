import type { Skill, SkillFile } from "../../schema/manifest.ts";
import { LoopCache, type Unkeyed, unkeyed } from "../cache/cached.ts";
import { capabilitiesOf } from "../lint/capabilities/index.ts";
import { whenItRuns } from "../lint/capabilities/kinds.ts";
import { type SafetyScore, safetyScore } from "../lint/score.ts";
import { type FileReader, keepingLastFiles } from "../model/catalog.ts";
import { reachableFilesOf } from "../model/shared-files.ts";
import type { SkillRecord } from "../read/skill-record.ts";

/** By id. A skill is read again only if it has shared files, or no record that says what it runs. */
export async function scoresOf(skills: Skill[], read: FileReader, records: readonly SkillRecord[] = []) {
  const known = new Map(records.map(({ release, runs }) => [release.digest, runs]));
  const scores = new Map<string, SafetyScore>();
  const cache = new LoopCache("scores");
  const reader = unkeyed(keepingLastFiles(read));
  for (const skill of skills) {
    const { id, entry, digest, shared, findings = [] } = skill;
    let runs = shared ? undefined : known.get(digest);
    if (!runs) cache.startItem(id);
    runs ??= await cache.get(whenFilesRun, { entry, files: reachableFilesOf(skill), read: reader });
    scores.set(id, safetyScore(findings, runs));
  }
  cache.save();
  return scores;
}

async function whenFilesRun({ entry, files, read }: { entry: string; files: SkillFile[]; read: Unkeyed<FileReader> }) {
  return whenItRuns(capabilitiesOf({ entry, files: await read.value(files) }, { onlyWhatRuns: true }));
}
