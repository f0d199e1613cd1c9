import type { Skill } from "../../schema/manifest.ts";
import { inBatches } from "../base/collections.ts";
import { digestOfFiles } from "../base/digest.ts";
import { Memo } from "../cache/memo.ts";
import { capabilitiesOf } from "../lint/capabilities/index.ts";
import type { Subject } from "../lint/capabilities/kinds.ts";
import { type SafetyScore, safetyScore } from "../lint/score.ts";
import { reachableFilesOf } from "../model/shared-files.ts";
import { type FileReader, readSkills, sizeWithShared } from "../read/read-again.ts";

/** A batch is read only if one of its skills has changed, so batches are small. */
const BATCH_BYTES = 512 * 1024;

/** By id. */
export async function scoresOf(skills: Skill[], read: FileReader): Promise<Map<string, SafetyScore>> {
  const scores = new Map<string, SafetyScore>();
  const memo = new Memo("scores");
  for (const batch of inBatches(skills, sizeWithShared, BATCH_BYTES)) {
    let filesBySkill: Map<Skill, Subject["files"]> | undefined;
    for (const skill of batch) {
      const { id, entry, findings = [] } = skill;
      memo.startItem(id);
      const rules = findings.map(({ rule, severity }) => [rule, severity]);
      const score = await memo.get([digestOfFiles(reachableFilesOf(skill)), entry, rules], async () => {
        filesBySkill ??= await readSkills(batch, read);
        const files = filesBySkill.get(skill) ?? [];
        return safetyScore(findings, capabilitiesOf({ entry, files }, { onlyWhatRuns: true }));
      });
      scores.set(id, score);
    }
  }
  memo.save();
  return scores;
}
