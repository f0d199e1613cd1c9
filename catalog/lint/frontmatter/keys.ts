import type { TextLocation } from "../../model/finding.ts";
import { isSkillFile } from "../../model/markers.ts";
import type { OpenFile } from "../../read/open-file.ts";
import type { OpenSkill } from "../../read/open-skill.ts";
import type { KeyPath, YamlBlock } from "../../read/yaml/block.ts";

/** The frontmatter to hold to the standard. Undefined when the reader has reported it missing, or none is due. */
export function frontmatterOf({ entry, document }: OpenSkill): YamlBlock | undefined {
  return isSkillFile(entry.path) ? document.frontmatter : undefined;
}

/** Where a value or its key is written. */
export function positionOfKey(file: OpenFile, yaml: YamlBlock, path: KeyPath, part?: "key" | "value"): TextLocation {
  return { file: file.sourcePath, ...yaml.positionOf(path, part) };
}

type ValueKind = "string" | "boolean" | "string or list" | "mapping" | readonly string[];

const CLAUDE = "Claude Code";

/** The frontmatter keys that particular agents read: who reads each, and what it must be. */
export const HOST_KEYS = new Map<string, { hosts: string; kind: ValueKind }>([
  ["when_to_use", { hosts: CLAUDE, kind: "string" }],
  ["argument-hint", { hosts: "Claude Code and Copilot", kind: "string" }],
  ["model", { hosts: CLAUDE, kind: "string" }],
  ["agent", { hosts: CLAUDE, kind: "string" }],
  ["disable-model-invocation", { hosts: "Claude Code, Copilot, Cursor and CodeBuddy", kind: "boolean" }],
  ["user-invocable", { hosts: "Claude Code, Copilot and CodeBuddy", kind: "boolean" }],
  ["background", { hosts: CLAUDE, kind: "boolean" }],
  ["arguments", { hosts: CLAUDE, kind: "string or list" }],
  ["disallowed-tools", { hosts: CLAUDE, kind: "string or list" }],
  ["paths", { hosts: "Claude Code and Cursor", kind: "string or list" }],
  ["effort", { hosts: CLAUDE, kind: ["low", "medium", "high", "xhigh", "max"] }],
  ["context", { hosts: "Claude Code and Copilot", kind: ["fork", "inline", "inherit"] }],
  ["shell", { hosts: CLAUDE, kind: ["bash", "powershell"] }],
  ["hooks", { hosts: CLAUDE, kind: "mapping" }],
  ["icon", { hosts: "Cursor", kind: "string" }],
  ["color", { hosts: "Cursor", kind: "string" }],
]);
