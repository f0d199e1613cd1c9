import matter from "gray-matter";
import { formatBytes, limits } from "../../../schema/limits.ts";
import { positionAt, withUnixNewlines } from "../../base/text.ts";
import type { YamlBlock, YamlProblem } from "../yaml/block.ts";
import { parseLeniently } from "../yaml/lenient.ts";
import { type DocumentParts, endsEarlier, splitDocument } from "./delimiters.ts";

export interface SkillDocument extends DocumentParts {
  frontmatter?: YamlBlock;
  yamlProblem?: YamlProblem;
  /** The limit that kept the frontmatter from being parsed. */
  refusal?: string;
}

/** gray-matter copies all that it is given, and its time grows with the square of a run of blank lines. */
const MAX_HEAD = 8192;
const MAX_BLANK_LINES = 1000;

export function parseDocument(text: string): SkillDocument {
  const wellFormed = readWellFormed(text);
  if (wellFormed) return wellFormed;
  const parts = splitDocument(text);
  return { ...parts, ...(parts.block && parseBlock(parts.block.text, positionAt(text, parts.block.offset).line - 1)) };
}

/** Undefined unless the file opens with a block between two lines of exactly three dashes. */
function readWellFormed(text: string): SkillDocument | undefined {
  // This also keeps gray-matter from running a block that opens with ---js.
  if (!text.startsWith("---\n")) return undefined;
  const blockOf = (raw: string) => `${raw}\n`.slice("\n".length);
  const head = text.slice(0, Math.min(MAX_HEAD, text.indexOf("\n---\n") + "\n---\n".length));
  const file = matter(head, { engines: { yaml: (raw) => parseBlock(blockOf(raw), 1) } });
  const block = { text: blockOf(file.matter), offset: "---\n".length };
  const end = block.offset + block.text.length;
  // gray-matter accepts `---foo` as a closing line, and no closing line at all.
  if ("isEmpty" in file && file.isEmpty) return undefined;
  if (!text.startsWith("---\n", end) || endsEarlier(block.text)) return undefined;
  const bodyOffset = end + "---\n".length;
  return { block, body: text.slice(bodyOffset), bodyOffset, ...file.data };
}

function parseBlock(
  block: string,
  linesBefore: number,
): Pick<SkillDocument, "frontmatter" | "yamlProblem" | "refusal"> {
  if (Buffer.byteLength(block) > limits.frontmatterBytes) {
    return { refusal: `its frontmatter is past the limit of ${formatBytes(limits.frontmatterBytes)}` };
  }
  if (block.split("\n").filter((line) => line.trim() === "").length > MAX_BLANK_LINES) {
    return { refusal: `its frontmatter is past the limit of ${MAX_BLANK_LINES} blank lines` };
  }
  const { yaml, problem } = parseLeniently(block, linesBefore);
  return { frontmatter: yaml, yamlProblem: problem };
}

/** The instructions without their frontmatter, whatever the line ends. */
export function bodyOf(text: string): string {
  return splitDocument(withUnixNewlines(text)).body;
}
