import { unescape as decode } from "node:querystring";
import type { Token } from "markdown-it";
import { escapeMarkup } from "../render/escape.ts";
import { anchorOf, textOf } from "./headings.ts";

/** Where a document's relative paths lead on the site. Undefined for one that leads nowhere. */
export interface Targets {
  link(path: string): string | undefined;
  image(path: string): string | undefined;
  /** For a path in backticks, which is how most skills name their files. */
  mention(path: string): string | undefined;
}

const ELSEWHERE = /^(https?:\/\/|mailto:)/i;
const NOT_RELATIVE = /^([a-z][a-z0-9+.-]*:|\/\/)/i;

/** Points links and images at the site's own pages and files. Any other image becomes a link, and a dead link text. */
export function resolveLinks(inline: readonly Token[], targets: Targets, anchors: ReadonlySet<string>): void {
  let linkStart: number | undefined;
  for (const [index, token] of inline.entries()) {
    if (token.type === "link_open") linkStart = index;
    if (token.type === "code_inline" && linkStart === undefined) linkMention(token, targets.mention(token.content));
    if (token.type === "image") {
      const written = String(token.attrGet("src"));
      const source = NOT_RELATIVE.test(written) ? undefined : targets.image(partsOf(written).path);
      if (source) token.attrSet("src", source);
      else replaceImage(token, linkStart === undefined ? hrefOf(written, targets, anchors) : undefined);
    }
    if (token.type === "link_close" && linkStart !== undefined) {
      const opening = inline[linkStart] as Token;
      const href = hrefOf(String(opening.attrGet("href")), targets, anchors);
      if (href) opening.attrSet("href", href);
      else unlink(opening, token);
      if (href && textOf(inline.slice(linkStart, index)).trim() === "") opening.attrSet("aria-label", href);
      linkStart = undefined;
    }
  }
}

function hrefOf(written: string, targets: Targets, anchors: ReadonlySet<string>): string | undefined {
  if (NOT_RELATIVE.test(written)) return ELSEWHERE.test(written) ? written : undefined;
  const { path, fragment } = partsOf(written);
  const anchor = fragment ? `#${encodeURIComponent(anchorOf(fragment))}` : "";
  if (path === "") return anchors.has(anchorOf(fragment)) ? anchor : undefined;
  const target = targets.link(path);
  return target && (target.endsWith("/") ? target + anchor : target);
}

function partsOf(written: string): { path: string; fragment: string } {
  const [address = "", fragment = ""] = written.split("#");
  return { path: decode(address.replace(/\?.*/, "")).replaceAll("\\", "/"), fragment: decode(fragment) };
}

function unlink(opening: Token, closing: Token): void {
  opening.tag = closing.tag = "span";
  opening.attrs = [
    ["class", "dead-link"],
    ["title", "This link leads to nothing that the catalog publishes."],
  ];
}

function linkMention(code: Token, href: string | undefined): void {
  if (!href) return;
  code.type = "html_inline";
  code.content = `<a href="${escapeMarkup(href)}"><code>${escapeMarkup(code.content)}</code></a>`;
}

function replaceImage(image: Token, href: string | undefined): void {
  const label = escapeMarkup(textOf(image.children ?? []).trim() || "image");
  image.type = "html_inline";
  image.content = href
    ? `<a class="image-link" href="${escapeMarkup(href)}">${label}</a>`
    : `<span class="image-link">${label}</span>`;
}
