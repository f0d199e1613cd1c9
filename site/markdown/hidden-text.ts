// An agent reads a document's source, so whatever Markdown would leave off the page is put back, and marked.
import type { MarkdownIt, StateCore, Token } from "markdown-it";
import { escapeMarkup } from "../render/escape.ts";

const CELL_BORDER = /(?<!\\)\|/;
/** Joiners and variation selectors are left out: emoji and many scripts need them. */
const INVISIBLE = /(?!\p{Join_Control}|\ufe0e|\ufe0f)\p{Default_Ignorable_Code_Point}/gu;

/** Text that other renderers would not show, as HTML. */
export function hiddenText(text: string, tag: "span" | "p" = "span"): string {
  if (text.trim() === "") return "";
  const title = "Agents read this, though Markdown usually hides it.";
  return `${tag === "span" ? " " : ""}<${tag} class="hidden-text" title="${title}">${escapeMarkup(text.trim())}</${tag}>`;
}

/** Spells out the characters that have no shape. */
export function revealInvisible(text: string): string {
  const nameOf = (character: string) => character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
  // Testing each character for a Unicode property is slow, so ASCII is passed over first.
  return text.replace(/[\u0080-\uffff]+/g, (run) => run.replace(INVISIBLE, (character) => `⟨U+${nameOf(character)}⟩`));
}

/** A plugin that shows link definitions, unused footnotes and the cells that a table has no column for. */
export function showHiddenBlocks(markdown: MarkdownIt): void {
  markdown.core.ruler.before("strip_references", "show_definitions_and_cells", ({ tokens, src }) => {
    const lines = src.split("\n");
    for (const [index, token] of tokens.entries()) {
      if (token.type === "reference_definition") replaceWithSource(token, lines);
      if (token.type === "tr_open") keepExtraCells(tokens, index, lines);
    }
  });
  markdown.core.ruler.before("footnote_tail", "show_unused_footnotes", showUnusedFootnotes);
}

function replaceWithSource(definition: Token, lines: string[]): void {
  const source = lines.slice(...(definition.map ?? [0, 0])).join("\n");
  Object.assign(definition, { type: "html_block", hidden: false, content: hiddenText(source, "p") });
}

/** A pipe in a cell, even within backticks, pushes the rest of the row past the last column. */
function keepExtraCells(tokens: Token[], rowStart: number, lines: string[]): void {
  let rowEnd = rowStart + 1;
  while (tokens[rowEnd]?.type !== "tr_close") rowEnd += 3;
  const line = lines[tokens[rowStart]?.map?.[0] ?? -1] ?? "";
  const cells = line.replace(/^[\s>]*\|?/, "").split(CELL_BORDER);
  const lastCellEnd = tokens[rowEnd - 1];
  if (lastCellEnd?.type !== "td_close") return;
  const extra = cells.slice((rowEnd - rowStart - 1) / 3).join("|");
  const html = hiddenText(extra.replace(/[\s|]{1,100}$/, ""));
  if (html) Object.assign(lastCellEnd, { type: "html_block", content: `${html}</td>\n` });
}

/** The footnote plugin would drop a footnote that nothing refers to, repeats a label or stands within another. */
function showUnusedFootnotes({ tokens, env }: StateCore): void {
  const { list = [] } = (env.footnotes ?? {}) as { list?: { label: string }[] };
  const wanted = new Set(list.map(({ label }) => label));
  const open: boolean[] = [];
  for (const token of tokens) {
    if (token.type === "footnote_reference_open") {
      const label = String(token.meta?.label);
      const isUsed = !open.includes(true) && wanted.delete(label);
      open.push(isUsed);
      const content = `<div class="unused-footnote">${hiddenText(`[^${label}]:`, "p")}`;
      if (!isUsed) Object.assign(token, { type: "html_block", content });
    }
    if (token.type === "footnote_reference_close" && !open.pop()) {
      Object.assign(token, { type: "html_block", content: "</div>\n" });
    }
  }
}
