import { isMap, isScalar, isSeq, type Pair } from "yaml";
import { counted } from "../../base/text.ts";
import type { YamlBlock } from "../../read/yaml/block.ts";
import { metadata } from "../rules/spec/metadata.ts";
import { type Edit, editableFrontmatter, edited, type Fix, isTypedScalar, quoting } from "./fix.ts";

/** The lists whose form as a string is known, since the catalog reads them. Others belong to other programs. */
const JOINED_KEYS = ["tags", "author"];
/** The skills installer hides a skill for `internal: true`, and would show it for "true". */
const TYPED_KEYS = ["internal"];

export const fixMetadata: Fix = {
  rule: metadata,
  does: "quotes numbers and booleans as they are written, and joins a list of `tags` or `author` with commas.",
  fixesFor(skill) {
    const frontmatter = editableFrontmatter(skill);
    const mapping = frontmatter?.yaml.document.get("metadata", true);
    if (!frontmatter || !isMap(mapping)) return [];
    const edits = mapping.items.flatMap((pair) => asString(pair, frontmatter.yaml, frontmatter.offset) ?? []);
    return edited(skill.entry, edits, `Wrote ${counted(edits.length, "value")} of metadata as text.`);
  },
};

function asString({ key, value }: Pair, yaml: YamlBlock, offset: number): Edit | undefined {
  if (!isScalar(key) || !key.range || TYPED_KEYS.includes(String(key.value))) return undefined;
  if (isTypedScalar(value)) return quoting(value, offset, value.source ?? "");
  if (!isSeq(value) || !value.range || !JOINED_KEYS.includes(String(key.value))) return undefined;

  const items = yaml.listAt(["metadata", String(key.value)]) ?? [];
  const written = yaml.text.slice(key.range[1], value.range[1]).trimEnd();
  // A comment, an anchor or an item with a comma would be lost.
  if (items.length !== value.items.length || /\s[#&]/.test(written) || items.join("").includes(",")) return undefined;
  const start = offset + key.range[1];
  return { start, end: start + written.length, text: `: ${JSON.stringify(items.join(", "))}` };
}
