import { splitDocument } from "../../read/frontmatter.ts";
import type { OpenFile } from "../../read/open-file.ts";

/** An offset range of a text. */
type Span = [start: number, end: number];

const FENCE = /^[ \t>]*(?:(?:[-*+]|\d+\.) +)?(`{3,}|~{3,})(.*)$/gm;
const CODE_OR_COMMENT = /(?<!`)(`{1,3})(?!`)[^\n]{1,500}?(?<!`)\1(?!`)|<!--(?:(?!<!--)[\s\S]){0,2000}?-->/g;

/** The matches that a reader would see as prose: outside frontmatter, code and comments. `pattern` is global. */
export function* proseMatches({ text }: OpenFile, pattern: RegExp): Generator<RegExpExecArray> {
  let hidden: Span[] | undefined;
  let next = 0;
  for (const match of text.matchAll(pattern)) {
    hidden ??= spansOutsideProse(text);
    while ((hidden[next]?.[1] ?? Number.POSITIVE_INFINITY) <= match.index) next++;
    if ((hidden[next]?.[0] ?? Number.POSITIVE_INFINITY) > match.index) yield match;
  }
}

/** In order. A full Markdown parse would take longer than all the rest of lint. */
function spansOutsideProse(text: string): Span[] {
  const spans: Span[] = [];
  let proseStart = 0;
  for (const block of [[0, splitDocument(text).bodyOffset] as Span, ...fencedBlocks(text)]) {
    for (const { 0: span, index } of text.slice(proseStart, block[0]).matchAll(CODE_OR_COMMENT)) {
      spans.push([proseStart + index, proseStart + index + span.length]);
    }
    spans.push(block);
    proseStart = Math.max(proseStart, block[1]);
  }
  return spans;
}

/** The last runs to the end of the text: it is a block left open, or empty. */
function* fencedBlocks(text: string): Generator<Span> {
  let open: { marks: string; index: number } | undefined;
  for (const { 0: line, 1: marks = "", 2: info = "", index } of text.matchAll(FENCE)) {
    if (!open) {
      if (!info.includes("`")) open = { marks, index };
    } else if (marks.startsWith(open.marks) && info.trim() === "") {
      yield [open.index, index + line.length];
      open = undefined;
    }
  }
  yield [open?.index ?? text.length, text.length];
}
