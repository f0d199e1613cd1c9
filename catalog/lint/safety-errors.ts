import type { Finding } from "../../schema/finding.ts";
import type { SkillFile } from "../../schema/manifest.ts";
import type { WithBytes } from "../model/catalog.ts";
import { checkFiles } from "../read/lint-rules/run-rules.ts";
import { openFiles } from "../read/open-file.ts";
import { safetyRules } from "./rules/safety/index.ts";

const errorRules = safetyRules.filter(({ severity }) => severity === "error");

/** What would withhold these files, whatever a config waives. Findings name paths within the skill. */
export function safetyErrorsIn(files: readonly WithBytes<SkillFile>[]): Finding[] {
  return checkFiles(openFiles(files), errorRules);
}
