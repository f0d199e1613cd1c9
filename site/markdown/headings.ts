import Slugger from "github-slugger";
import type { Token } from "markdown-it";
import { escapeMarkup } from "../render/escape.ts";

export interface Heading {
  /** 2 for the document's main sections. */
  level: number;
  text: string;
  anchor: string;
}

/** The tags that GitHub keeps as HTML, so that they are no part of a heading's text. */
const HTML_TAG = /<\/?(a|b|br|code|del|em|i|img|ins|kbd|s|small|span|strong|sub|sup)\b[^<>]{0,500}>/gi;
const CUSTOM_ANCHOR = /(?:<[a-z][^<>]{0,200}?\s(?:id|name)=["']?|\{:? ?#)([^\s"'<>{}]{1,200})/gi;

/** The id for one of a document's own fragments. The prefix keeps it apart from the page's ids and from globals. */
export const anchorOf = (fragment: string) => `md-${fragment.toLowerCase().replace(/^user-content-/, "")}`;

/** Gives each heading the id that GitHub would, and a level that fits below the page's own heading. */
export function nameHeadings(tokens: readonly Token[]): Heading[] {
  const headings: Heading[] = [];
  const slugger = new Slugger();
  let enclosing: string[] = [];
  for (const [index, opening] of tokens.entries()) {
    if (opening.type !== "heading_open") continue;
    const [inline, closing] = tokens.slice(index + 1, index + 3) as [Token, Token];
    const children = inline.children ?? [];
    const text = textOf(children).trim();
    const anchor = anchorOf(slugger.slug(children.map(textOnGitHub).join("")));

    const isTitle = headings.length === 0 && opening.tag === "h1";
    enclosing = isTitle ? [] : [...enclosing.filter((tag) => tag < opening.tag), opening.tag];
    const level = Math.min(6, enclosing.length + 1);
    opening.tag = closing.tag = text === "" ? "p" : `h${Math.max(2, level)}`;
    opening.attrSet("id", anchor);
    if (isTitle) opening.attrSet("class", "title");
    headings.push({ level, text, anchor });
  }
  return headings;
}

function textOnGitHub({ type, content }: Token): string {
  if (type === "image" || type === "comment") return "";
  return type === "text" ? content.replace(HTML_TAG, "") : content;
}

/** `<a name="setup">` and `{#setup}` are shown as text, but links to them work. Their ids are added to `anchors`. */
export function addCustomAnchors(inline: readonly Token[], anchors: Set<string>): void {
  for (const token of inline) {
    if (token.type !== "text" || !/[<{]/.test(token.content)) continue;
    let spans = "";
    for (const [, name = ""] of token.content.matchAll(CUSTOM_ANCHOR)) {
      const anchor = anchorOf(name);
      if (!anchors.has(anchor)) spans += `<span id="${escapeMarkup(anchor)}"></span>`;
      anchors.add(anchor);
    }
    if (spans) Object.assign(token, { type: "html_inline", content: spans + escapeMarkup(token.content) });
  }
}

export function textOf(inline: readonly Token[]): string {
  return inline.map(({ type, content }) => (type === "comment" ? "" : content)).join("");
}
