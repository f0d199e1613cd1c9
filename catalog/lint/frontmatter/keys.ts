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
