import { isMap, isScalar, isSeq, type Pair, type Scalar, visit } from "yaml";
import { counted } from "../../base/text.ts";
import type { OpenSkill } from "../../read/open-skill.ts";
import type { YamlBlock } from "../../read/yaml/block.ts";
import { frontmatterOf } from "../frontmatter/keys.ts";
import { hostKey } from "../rules/portability/host-key.ts";
import { yamlForm } from "../rules/portability/yaml-form.ts";
import { metadata } from "../rules/spec/metadata.ts";
import { type Edit, edited, type Fix } from "./fix.ts";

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

export const fixYamlForm: Fix = {
  rule: yamlForm,
  does: "puts a quoted string on one line, and quotes a name such as `2048`.",
  fixesFor(skill) {
    const frontmatter = editableFrontmatter(skill);
    if (!frontmatter) return [];
    const { yaml, offset } = frontmatter;
    const name = yaml.document.get("name", true);
    const edits: Edit[] = isTypedScalar(name) ? [quoting(name, offset, name.source ?? "")] : [];
    visit(yaml.document, {
      Scalar(_, node) {
        const spansLines = yaml.text.slice(node.range?.[0], node.range?.[1]).includes("\n");
        if (node.type?.startsWith("QUOTE") && spansLines) edits.push(quoting(node, offset, String(node.value)));
      },
    });
    return edited(skill.entry, edits, "Quoted values in the one-line form that the MCP SDK reads.");
  },
};

export const fixArgumentHint: Fix = {
  rule: hostKey,
  does: "quotes an `argument-hint` in square brackets.",
  fixesFor(skill) {
    const frontmatter = editableFrontmatter(skill);
    const hint = frontmatter?.yaml.document.get("argument-hint", true);
    if (!frontmatter || !isSeq(hint) || !hint.flow || hint.anchor) return [];
    const written = frontmatter.yaml.text.slice(hint.range?.[0], hint.range?.[1]);
    // With quotes or several lines, its author meant a list.
    if (/["'\n]/.test(written)) return [];
    return edited(skill.entry, [quoting(hint, frontmatter.offset, written)], "Quoted its argument-hint.");
  },
};

/** The frontmatter when it parsed as written, so that its nodes' ranges are true. */
function editableFrontmatter(skill: OpenSkill): { yaml: YamlBlock; offset: number } | undefined {
  const { block, yamlProblem, flaw } = skill.document;
  const yaml = frontmatterOf(skill);
  return yaml && block && !yamlProblem && flaw !== "unclosed" ? { yaml, offset: block.offset } : undefined;
}

/** A bare number or boolean that nothing else refers to. */
function isTypedScalar(node: unknown): node is Scalar {
  return isScalar(node) && ["number", "boolean"].includes(typeof node.value) && !node.anchor && !node.tag;
}

/** Puts a string in a node's place. JSON's strings are YAML's too. */
function quoting({ range }: Pick<Scalar, "range">, offset: number, value: string): Edit {
  const [start, end] = range ?? [0, 0];
  return { start: offset + start, end: offset + end, text: JSON.stringify(value) };
}
