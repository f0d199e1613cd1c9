import { isUtf8 } from "node:buffer";
import { isScalar, type Scalar } from "yaml";
import type { OpenFile } from "../../read/open-file.ts";
import type { OpenSkill } from "../../read/open-skill.ts";
import type { PublishedTree } from "../../read/publishing/published-tree.ts";
import type { YamlBlock } from "../../read/yaml/block.ts";
import { frontmatterOf } from "../frontmatter/keys.ts";
import type { Rule } from "../rule.ts";

/** One change to one file. */
export interface FileFix {
  file: OpenFile;
  /** What was done, in the past tense. */
  message: string;
  bytes?: Uint8Array;
  renameTo?: string;
  /** The bytes go to a new file of this name. */
  createAs?: string;
}

export interface Fix {
  rule: Rule;
  /** For the rule reference, after "`--fix`". */
  does: string;
  fixesFor(skill: OpenSkill, source: PublishedTree): Iterable<FileFix>;
}

/** Offsets are into the file's text, which has `\n` line ends and no byte order mark. */
export interface Edit {
  start: number;
  end: number;
  text: string;
}

/** Makes the edits and keeps every other byte. A file in an unknown encoding is never touched. */
export function edited(file: OpenFile, edits: Edit[], message: string): FileFix[] {
  if (edits.length === 0 || !isUtf8(file.bytes)) return [];
  const original = Buffer.from(file.bytes).toString();
  const lineEnd = /\r\n?|\n/.exec(original)?.[0] ?? "\n";
  let result = original;
  for (const { start, end, text } of edits.toSorted((a, b) => b.start - a.start)) {
    const [from, to] = [rawOffset(original, start), rawOffset(original, end)];
    result = result.slice(0, from) + text.replaceAll("\n", lineEnd) + result.slice(to);
  }
  return [{ file, message, bytes: Buffer.from(result) }];
}

function rawOffset(original: string, offset: number): number {
  let raw = original.startsWith("\ufeff") ? 1 : 0;
  for (let passed = 0; passed < offset; passed++) raw += original.startsWith("\r\n", raw) ? 2 : 1;
  return raw;
}

/** The frontmatter when it parsed as written, so that its nodes' ranges are true. */
export function editableFrontmatter(skill: OpenSkill): { yaml: YamlBlock; offset: number } | undefined {
  const { block, yamlProblem, flaw } = skill.document;
  const yaml = frontmatterOf(skill);
  return yaml && block && !yamlProblem && flaw !== "unclosed" ? { yaml, offset: block.offset } : undefined;
}

/** A bare number or boolean that nothing else refers to. */
export function isTypedScalar(node: unknown): node is Scalar {
  return isScalar(node) && ["number", "boolean"].includes(typeof node.value) && !node.anchor && !node.tag;
}

/** Puts a string in a node's place. JSON's strings are YAML's too. */
export function quoting({ range }: Pick<Scalar, "range">, offset: number, value: string): Edit {
  const [start, end] = range ?? [0, 0];
  return { start: offset + start, end: offset + end, text: JSON.stringify(value) };
}
