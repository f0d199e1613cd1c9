import type { Finding } from "../../../schema/finding.ts";
import type { Problem, RuleInfo } from "../../model/finding.ts";
import type { OpenFile } from "../open-file.ts";
import type { OpenSkill } from "../open-skill.ts";
import type { DeadReference } from "../shared/check-references.ts";

type ExampleFile = string | Uint8Array | { symlink: string } | { submodule: true };

/** The files of a source, or text to end the SKILL.md of a sound skill. See `examples.ts`. */
export type Example = string | Partial<Record<string, ExampleFile>>;

/** A rule that the reader runs while a skill's bytes are in memory. The reader's own rules have no check. */
export interface SkillRule extends RuleInfo {
  /** Run by the tests: each of `fires` gets a finding, and none of the look-alikes in `passes` does. */
  examples?(): { fires: Example[]; passes: Example[] };
  checkFile?(file: OpenFile): Iterable<Problem>;
  /** Its findings are cached by the skill's own files, so it must look at nothing else. */
  checkSkill?(skill: OpenSkill): Iterable<Problem>;
  checkDeadReference?(reference: DeadReference): Problem | undefined;
  /** Sees a skill's findings after severities and waivers, and may put one of its own in place of several. */
  merge?(findings: Finding[], skill: OpenSkill): Finding[];
}
