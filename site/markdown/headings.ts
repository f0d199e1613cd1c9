import type { Token } from "markdown-it";

export interface Heading {
  /** 2 for the document's main sections. */
  level: number;
  text: string;
  anchor: string;
}

/** The id for one of a document's own fragments. The prefix keeps it apart from the page's ids and from globals. */
export const anchorOf = (fragment: string) => `md-${fragment.toLowerCase()}`;

/** Gives each heading the id that GitHub would, and a level that fits below the page's own heading. */
export function nameHeadings(tokens: readonly Token[]): Heading[] {
  const headings: Heading[] = [];
  const repeats = new Map<string, number>();
  let enclosing: string[] = [];
  for (const [index, opening] of tokens.entries()) {
    if (opening.type !== "heading_open") continue;
    const [inline, closing] = tokens.slice(index + 1, index + 3) as [Token, Token];
    const text = textOf(inline.children ?? []).trim();
    const slug = text.replace(/[^\p{L}\p{N}\p{M} _-]/gu, "").replaceAll(" ", "-");
    const anchor = unused(anchorOf(slug), repeats);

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

function unused(wanted: string, repeats: Map<string, number>): string {
  let anchor = wanted;
  while (repeats.has(anchor)) {
    const repeat = (repeats.get(wanted) ?? 0) + 1;
    repeats.set(wanted, repeat);
    anchor = `${wanted}-${repeat}`;
  }
  repeats.set(anchor, 0);
  return anchor;
}

export function textOf(inline: readonly Token[]): string {
  return inline.map(({ content }) => content).join("");
}
