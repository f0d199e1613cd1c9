import { isUtf8 } from "node:buffer";
import type { OpenFile } from "../../read/open-file.ts";
import type { OpenSkill } from "../../read/open-skill.ts";
import type { PublishedTree } from "../../read/publishing/published-tree.ts";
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
