import type { Skill } from "../../schema/manifest.ts";
import { digestOfFiles } from "../base/digest.ts";
import { Memo } from "../cache/memo.ts";
import { capabilitiesOf } from "../lint/capabilities/index.ts";
import { type SafetyScore, safetyScore } from "../lint/score.ts";
import { type FileReader, withFiles } from "./read-skills.ts";

/** By id. */
export async function scoresOf(skills: Skill[], read: FileReader): Promise<Map<string, SafetyScore>> {
  const scores = new Map<string, SafetyScore>();
  const memo = new Memo("scores");
  for await (const [{ id, entry, findings = [] }, files] of withFiles(skills, read)) {
    memo.startItem(id);
    scores.set(
      id,
      await memo.get([digestOfFiles(files), entry, findings], () =>
        safetyScore(findings, capabilitiesOf({ entry, files }, { findsHosts: false })),
      ),
    );
  }
  memo.save();
  return scores;
}
