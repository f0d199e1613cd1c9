import { formatBytes } from "../../../schema/limits.ts";
import type { Skill } from "../../../schema/manifest.ts";
import { SKILL_FILE } from "../../../schema/names.ts";
import { getOrAdd, totalSize } from "../../base/collections.ts";
import { counted, withUnixNewlines } from "../../base/text.ts";
import { parseDocument } from "../../read/frontmatter/parse.ts";

// Those of the `skills` installer, which drops in silence whatever is past them.
const MAX_FILES = 1000;
const MAX_BYTES = 50 * 1024 * 1024;
const MAX_DESCRIPTION = 1024;

interface Candidate extends Pick<Skill, "entry" | "description"> {
  files: readonly { size: number }[];
}

/** Why the `skills` installer cannot take a skill, as a clause. Lint reports it, and the build leaves the skill out. */
export function installerObstacle({ entry, description, files }: Candidate): string | undefined {
  if (entry !== SKILL_FILE) return "it has no file named exactly SKILL.md";
  if (description === "") return "it has no description";
  if (description.length > MAX_DESCRIPTION) {
    return `its description is longer than ${counted(MAX_DESCRIPTION, "UTF-16 unit")}`;
  }
  if (files.length > MAX_FILES) return `it has more than ${counted(MAX_FILES, "file")}`;
  if (totalSize(files) > MAX_BYTES) return `its files come to more than ${formatBytes(MAX_BYTES)}`;
  return undefined;
}

/** A build asks twice about each skill: for the index of skills, and for the skill's page. */
const answers = new WeakMap<Candidate, boolean>();

/** `entry` is the skill's SKILL.md, which the installer reads as UTF-8 and with none of our leniency. */
export function installerTakes({ skill, entry }: { skill: Candidate; entry: { bytes: Uint8Array } }): boolean {
  return getOrAdd(answers, skill, () => isAcceptable(skill, entry.bytes));
}

function isAcceptable(skill: Candidate, entry: Uint8Array): boolean {
  const text = new TextDecoder().decode(entry);
  if (installerObstacle(skill) || !/^---\r?\n/.test(text)) return false;
  const { frontmatter, flaw, yamlProblem } = parseDocument(withUnixNewlines(text));
  const { name, description } = frontmatter?.data ?? {};
  return !flaw && !yamlProblem && typeof name === "string" && typeof description === "string";
}
