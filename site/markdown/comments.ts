import type { MarkdownIt, StateBlock, StateInline, Token } from "markdown-it";
import { escapeMarkup } from "../render/escape.ts";

const [OPENING, CLOSING] = ["<!--", "-->"];

/** A plugin that shows an HTML comment as it was written, marked as text that only an agent reads. */
export function showComments(markdown: MarkdownIt): void {
  markdown.block.ruler.before("table", "comment", commentBlock, { alt: ["paragraph", "reference", "blockquote"] });
  markdown.inline.ruler.before("autolink", "comment", commentInline);
  markdown.renderer.rules.comment = (tokens, index) => {
    const { tag, content } = tokens[index] as Token;
    const label = `<small>Only the agent reads this${tag === "p" ? "" : " "}</small>`;
    return `<${tag} class="hidden-text comment">${label}${escapeMarkup(content)}</${tag}>`;
  };
}

/** As on GitHub, it runs on over empty lines, and one that is never closed hides all that follows. */
function commentBlock(state: StateBlock, first: number, end: number, isProbe: boolean): boolean {
  const lineAt = (line: number) => state.src.slice(state.bMarks[line], state.eMarks[line]);
  const indentOf = (line: number) => (state.sCount[line] ?? 0) - state.blkIndent;
  if (indentOf(first) >= 4 || !lineAt(first).trimStart().startsWith(OPENING)) return false;
  if (isProbe) return true;

  const continues = (line: number) => line < end && (indentOf(line) >= 0 || state.isEmpty(line));
  state.line = first + 1;
  while (!lineAt(state.line - 1).includes(CLOSING) && continues(state.line)) state.line++;
  const text = state.getLines(first, state.line, state.blkIndent, false).trim();
  const length = text.includes(CLOSING) ? text.indexOf(CLOSING) + CLOSING.length : text.length;
  state.push("comment", "p", 0).content = text.slice(0, length);
  if (length < text.length) {
    state.push("paragraph_open", "p", 1);
    Object.assign(state.push("inline", "", 0), { content: text.slice(length).trim(), children: [] });
    state.push("paragraph_close", "p", -1);
  }
  return true;
}

function commentInline(state: StateInline, isProbe: boolean): boolean {
  const closing = state.src.startsWith(OPENING, state.pos) ? state.src.indexOf(CLOSING, state.pos) : -1;
  const end = closing + CLOSING.length;
  if (closing < 0 || end > state.posMax) return false;
  if (!isProbe) state.push("comment", "span", 0).content = state.src.slice(state.pos, end);
  state.pos = end;
  return true;
}
