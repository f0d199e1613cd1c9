import type { Skill } from "../../schema/manifest.ts";
import { capabilitiesOf } from "../lint/capabilities/index.ts";
import { type SafetyScore, safetyScore } from "../lint/score.ts";
import { type FileReader, withFiles } from "./read-skills.ts";

/** By id. */
export async function scoresOf(skills: Skill[], read: FileReader): Promise<Map<string, SafetyScore>> {
  const scores = new Map<string, SafetyScore>();
  for await (const [{ id, entry, findings = [] }, files] of withFiles(skills, read)) {
    scores.set(id, safetyScore(findings, capabilitiesOf({ entry, files })));
  }
  return scores;
}
