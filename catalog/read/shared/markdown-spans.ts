import { splitDocument } from "../frontmatter/delimiters.ts";

export type MarkdownContext = "prose" | "frontmatter" | "fence" | "inline code" | "comment";

type Span = [start: number, end: number, context: MarkdownContext];

const FENCE = /^[ \t>]*(?:(?:[-*+]|\d+\.) +)?(`{3,}|~{3,})(.*)$/gm;
const CODE_OR_COMMENT = /(?<!`)(`{1,3})(?!`)[^\n]{1,500}?(?<!`)\1(?!`)|<!--(?:(?!<!--)[\s\S]){0,2000}?-->/g;

/** Says what each offset of a Markdown text lies in. It is quickest when the offsets rise. */
export function contextsIn(text: string): (offset: number) => MarkdownContext {
  let spans: Span[] | undefined;
  let next = 0;
  return (offset) => {
    spans ??= spansOutsideProse(text);
    if (offset < (spans[next - 1]?.[1] ?? 0)) next = 0;
    while ((spans[next]?.[1] ?? Number.POSITIVE_INFINITY) <= offset) next++;
    const span = spans[next];
    return span && span[0] <= offset ? span[2] : "prose";
  };
}

/** In order. A full Markdown parse would take longer than all the rest of lint. */
function spansOutsideProse(text: string): Span[] {
  const spans: Span[] = [];
  let proseStart = 0;
  for (const block of [[0, splitDocument(text).bodyOffset, "frontmatter"] as Span, ...fencedBlocks(text)]) {
    for (const { 0: span, 1: ticks, index } of text.slice(proseStart, block[0]).matchAll(CODE_OR_COMMENT)) {
      spans.push([proseStart + index, proseStart + index + span.length, ticks ? "inline code" : "comment"]);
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
      yield [open.index, index + line.length, "fence"];
      open = undefined;
    }
  }
  yield [open?.index ?? text.length, text.length, "fence"];
}
