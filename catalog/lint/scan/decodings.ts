import { isUtf8 } from "node:buffer";
import { visit } from "yaml";
import { limits } from "../../../schema/limits.ts";
import { baseName } from "../../base/paths.ts";
import { isPlainUtf8, type Position, positionAt, positionsIn, withUnixNewlines } from "../../base/text.ts";
import type { Problem } from "../../model/finding.ts";
import { isSidecar } from "../../model/markers.ts";
import { splitDocument } from "../../read/frontmatter/delimiters.ts";
import { sidecarYaml } from "../../read/frontmatter/sidecar.ts";
import { MAX_HITS } from "../../read/lint-rules/run-rules.ts";
import type { OpenFile } from "../../read/open-file.ts";
import { parseLeniently } from "../../read/yaml/lenient.ts";

/** One way in which a program might read a file. */
export interface View {
  text: string;
  positionOf(offset: number): Position;
}

/** A problem at an offset into a view. */
export type Hit = Pick<Problem, "message" | "hint" | "cause" | "isHarmless"> & { offset: number };

export const TEXT_NAME = /\.(mdx?|txt|ya?ml|json|toml|ini|env|sh|bash|zsh|ps1|bat|cmd|py|[cm]?[jt]s|rb|pl|php)$/i;
const SNIFFED_BYTES = 4096;
/** A tenth of random bytes are control characters, and next to none of any text's. */
const MAX_CONTROL_SHARE = 0.05;

/** Every reading of a file that could be text, so that no encoding and no stray byte hides anything. */
export function viewsOf(file: OpenFile): View[] {
  if (isPlainUtf8(file.bytes)) return [viewOf(file.text), ...escapedValues(file)];
  if (!couldBeText(file)) return [];
  return [viewOf(file.text), viewOf(withUnixNewlines(withoutStrayBytes(file.bytes))), ...escapedValues(file)];
}

/** What `find` sees in any view of a file. A line that an earlier view reported is not reported again. */
export function problemsIn(file: OpenFile, find: (view: View) => Iterable<Hit>): Problem[] {
  const problems: Problem[] = [];
  for (const view of file.once(viewsOf)) {
    const reported =
      problems.length > 0 ? new Set(problems.flatMap(({ line, isHarmless }) => (isHarmless ? [] : line))) : undefined;
    for (const { offset, ...words } of find(view)) {
      const { line, column } = view.positionOf(offset);
      if (!reported?.has(line)) problems.push({ file: file.sourcePath, line, column, ...words });
      if (problems.length === MAX_HITS) return problems;
    }
  }
  return problems;
}

export function couldBeText({ path, bytes }: Pick<OpenFile, "path" | "bytes">): boolean {
  if (TEXT_NAME.test(path)) return true;
  const head = bytes.subarray(0, SNIFFED_BYTES);
  const controls = head.filter((byte) => byte > 0 && byte < 32 && (byte < 9 || byte > 13));
  return controls.length <= 2 + head.length * MAX_CONTROL_SHARE || isUtf8(bytes) || hasUtf16Mark(bytes);
}

export function hasUtf16Mark([first, second]: Uint8Array): boolean {
  return (first === 0xff && second === 0xfe) || (first === 0xfe && second === 0xff);
}

/** Without its NULs, UTF-16 and UTF-32 read as ASCII. A shell drops them too. */
function withoutStrayBytes(bytes: Uint8Array): string {
  const kept = Buffer.allocUnsafe(bytes.length);
  let length = 0;
  for (let offset = 0; offset < bytes.length; offset++) {
    if (bytes[offset] !== 0) kept[length++] = bytes[offset] as number;
  }
  // In pieces, since a replacement's memory follows its number of matches.
  return kept.toString("utf8", 0, length).replace(/.{1,65536}/gs, (piece) => piece.split("\ufffd").join(""));
}

/** YAML's double quotes can spell any character, and the catalog publishes what they spell. */
function escapedValues(file: OpenFile): View[] {
  // Any file can be the instructions that a side-car names.
  const isSmallSidecar = isSidecar(baseName(file.path)) && file.bytes.length <= limits.frontmatterBytes;
  const block = isSmallSidecar ? { text: sidecarYaml(file), offset: 0 } : splitDocument(file.text).block;
  if (!block || block.text.length > limits.frontmatterBytes || !/\\[uUx\n]/.test(block.text)) return [];
  const { yaml } = parseLeniently(block.text);
  if (!yaml) return [];
  const linesBefore = positionAt(file.text, block.offset).line - 1;
  const views: View[] = [];
  visit(yaml.document, {
    Scalar(_, { type, value, range }) {
      if (type !== "QUOTE_DOUBLE" || !range || !yaml.text.slice(range[0], range[1]).includes("\\")) return;
      const { line, column } = positionAt(yaml.text, range[0]);
      views.push({ text: String(value), positionOf: () => ({ line: line + linesBefore, column }) });
    },
  });
  return views;
}

/** Each position is counted on from the one before, since hits come in order. */
function viewOf(text: string): View {
  return { text, positionOf: positionsIn(text) };
}

/** Compressed data inside a text-like file, as in a PDF, holds any character by chance. */
export function isAmidBinary(text: string, offset: number): boolean {
  const around = text.slice(Math.max(0, offset - 60), offset + 60).replaceAll("\x1b", "");
  return (around.match(/[^\P{Cc}\t\n\0]|\ufffd/gu)?.length ?? 0) > 3;
}

/** "U+202E". */
export function codePointOf(character: string): string {
  return `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
}
