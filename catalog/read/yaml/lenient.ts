import { YamlBlock, type YamlProblem } from "./block.ts";

/** Also as it is mistyped: with no space after the colon, a space before it, or a full-width one. */
const KEY_LINE = /^( *)([\w.-]+|[\p{L}_-]+(?=: )) ?[:：](?!\/\/)[ \t]*(.*)$/u;
const ITEM_LINE = /^( *- +)(.*)$/;
const MAX_REPAIR = 4;

/** Invalid YAML gets one retry with the offending values quoted. `problem` is the first attempt's. */
export function parseLeniently(text: string, linesBefore = 0): { yaml?: YamlBlock; problem?: YamlProblem } {
  const strict = YamlBlock.parse(text, { linesBefore });
  if (strict instanceof YamlBlock) return { yaml: strict };
  const retry = YamlBlock.parse(quoteOffendingValues(text), { linesBefore, allowDuplicateKeys: true });
  return { yaml: retry instanceof YamlBlock ? retry : undefined, problem: strict };
}

/** Quotes each value that does not parse, and indents with spaces. Every key stays on its line. */
export function quoteOffendingValues(text: string): string {
  const lines = text.split("\n").map((line) => line.replace(/^[ \t]+/, (indent) => indent.replaceAll("\t", "  ")));
  return repairMapping(lines, 0).join("\n");
}

function repairMapping(lines: string[], depth: number): string[] {
  const indent = lines.map((line) => KEY_LINE.exec(line)?.[1]).find((found) => found !== undefined);
  const entries: string[][] = [[]];
  for (const line of lines) {
    if (indent !== undefined && KEY_LINE.exec(line)?.[1] === indent) entries.push([]);
    entries.at(-1)?.push(line);
  }
  return entries.flatMap((entry) => repairEntry(entry, depth));
}

function repairEntry(entry: string[], depth: number): string[] {
  const [first = "", ...rest] = entry;
  const [, indent, key, inline = ""] = KEY_LINE.exec(first) ?? [];
  if (key === undefined || isValid(entry.join("\n"))) return entry;
  const isMapping = inline === "" && key !== "description" && rest.some((line) => KEY_LINE.test(line));
  if (isMapping) return depth < MAX_REPAIR ? [first, ...repairMapping(rest, depth + 1)] : entry;

  const isList = inline === "" && key !== "description" && rest.every((line) => ITEM_LINE.test(line) || line === "");
  if (isList && rest.length > 0) return [first, ...rest.map(repairItem)];

  const isComment = (line: string) => line.startsWith(`${indent}#`);
  const written = [inline.replace(/^[>|][+-]?( |$)/, ""), ...rest.filter((line) => !isComment(line))];
  const value = written.map((line) => line.trim()).filter(Boolean);
  const quoted = JSON.stringify(withoutOuterQuotes(value.join(" ")));
  return [`${indent}${key}: ${quoted}`, ...rest.map((line) => (isComment(line) ? line : ""))];
}

function repairItem(line: string): string {
  const [, dash, value = ""] = ITEM_LINE.exec(line) ?? [];
  return !dash || isValid(`list:\n${line}`) ? line : dash + JSON.stringify(withoutOuterQuotes(value.trim()));
}

const isValid = (text: string) => YamlBlock.parse(text) instanceof YamlBlock;

/** Drops quotes that were meant as YAML's: a pair around the whole value, or an opening one never closed. */
function withoutOuterQuotes(value: string): string {
  const quote = value[0];
  if (quote !== '"' && quote !== "'") return value;
  // In `"this" or "that"`, the first quote is closed by the second, not by the last.
  if (/^"[^"]*[^\s"\\(:=]"[\s,]/.test(value)) return value;
  if (value.length > 1 && value.endsWith(quote)) return value.slice(1, -1).replaceAll(`\\${quote}`, quote);
  return value.includes(quote, 1) ? value : value.slice(1);
}
