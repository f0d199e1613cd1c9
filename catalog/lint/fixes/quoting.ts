import { isDeepStrictEqual } from "node:util";
import { isJson } from "../../read/frontmatter/findings.ts";
import { yaml } from "../../read/lint-rules/reader-rules.ts";
import type { OpenFile } from "../../read/open-file.ts";
import { YamlBlock } from "../../read/yaml/block.ts";
import { parseLeniently, quoteOffendingValues } from "../../read/yaml/lenient.ts";
import { frontmatterOf } from "../frontmatter/keys.ts";
import { type Edit, edited, type FileFix, type Fix } from "./fix.ts";

/** A broken list or mapping, or a value with what may be a comment: quotes would be only one guess of several. */
const DOUBTFUL_VALUE = /^\s*(?!description:|argument-hint:)[\w.-]+:\s*[[{]|^\s*- +([\w.-]+: |[[{])|\s#(\s|$)/;
/** Below a value, a line that may be a misplaced key or item, not more of that value. */
const DOUBTFUL_CONTINUATION = /^\S|^\s*([a-z][\w.-]*:|-)(\s|$)/;

export const fixQuoting: Fix = {
  rule: yaml,
  does: "quotes the offending values and replaces indenting tabs, when that alone makes the YAML valid.",
  fixesFor(skill) {
    const { entry, document, sidecar } = skill;
    const { block, yamlProblem, flaw } = document;
    const isBroken = frontmatterOf(skill) && block && yamlProblem && flaw !== "unclosed";
    const isYamlSidecar = sidecar && !isJson(sidecar.file);
    return [
      ...(isBroken ? requoted(entry, block.text, block.offset) : []),
      ...(isYamlSidecar ? requoted(sidecar.file, sidecar.file.text, 0) : []),
    ];
  },
};

function requoted(file: OpenFile, text: string, offset: number): FileFix[] {
  const asServed = parseLeniently(text);
  if (!asServed.problem || !asServed.yaml) return [];
  const repaired = quoteOffendingValues(text).split("\n");
  const edits: Edit[] = [];
  const kept: string[] = [];
  let start = offset;
  for (const [index, line] of text.split("\n").entries()) {
    const fixed = fixLine(line, repaired[index] ?? line);
    if (fixed === undefined) return [];
    const isFolded = fixed === "" && line !== "";
    if (fixed !== line) edits.push({ start, end: start + line.length + Number(isFolded), text: fixed });
    if (!isFolded) kept.push(fixed);
    start += line.length + 1;
  }
  const strict = YamlBlock.parse(kept.join("\n"));
  if (!(strict instanceof YamlBlock) || !isDeepStrictEqual(strict.data, asServed.yaml.data)) return [];
  return edited(file, edits, "Made its YAML valid, with quotes or spaces.");
}

/** The line as it should be, "" when it has been folded into the one above, and undefined when in doubt. */
function fixLine(line: string, repaired: string): string | undefined {
  if (line.trim() === "") return line;
  if (line.trimStart() === repaired.trimStart()) return line.startsWith("\t") ? repaired : line;
  if (DOUBTFUL_VALUE.test(line) || (repaired === "" && DOUBTFUL_CONTINUATION.test(line))) return undefined;
  return repaired;
}
