import { unescape as decode } from "node:querystring";
import type { Token } from "markdown-it";
import { escapeMarkup } from "../render/escape.ts";
import { anchorOf, textOf } from "./headings.ts";
import { hiddenText } from "./hidden-text.ts";

/** Where a document's relative paths lead on the site. Undefined for one that leads nowhere. */
export interface Targets {
  link(path: string): string | undefined;
  image(path: string): string | undefined;
  /** For a path in backticks, which is how most skills name their files. */
  mention(path: string): string | undefined;
}

const ELSEWHERE = /^(https?:\/\/|mailto:)/i;
const NOT_RELATIVE = /^([a-z][a-z0-9+.-]*:|\/\/)/i;

/**
 * Points links and images at the site's own pages and files. Any other image becomes a link, and a dead link text.
 * Titles, an image's description and the address of a dead link are written out, since agents read them.
 */
export function resolveLinks(inline: readonly Token[], targets: Targets, anchors: ReadonlySet<string>): void {
  const resolve = (written: string) => hrefOf(written, targets, anchors);
  let linkStart: number | undefined;
  for (const [index, token] of inline.entries()) {
    if (token.type === "link_open") linkStart = index;
    if (token.type === "code_inline" && linkStart === undefined) linkMention(token, targets.mention(token.content));
    if (token.type === "image") {
      const written = String(token.attrGet("src"));
      const source = NOT_RELATIVE.test(written) ? undefined : targets.image(partsOf(written).path);
      replaceImage(token, source, source || linkStart !== undefined ? undefined : resolve(written));
    }
    if (token.type === "link_close" && linkStart !== undefined) {
      const opening = inline[linkStart] as Token;
      const text = textOf(inline.slice(linkStart, index)).trim();
      replaceLink(opening, token, text, resolve(String(opening.attrGet("href"))));
      linkStart = undefined;
    }
  }
}

function hrefOf(written: string, targets: Targets, anchors: ReadonlySet<string>): string | undefined {
  if (NOT_RELATIVE.test(written)) return ELSEWHERE.test(written) ? written : undefined;
  const { path, fragment } = partsOf(written);
  const anchor = fragment ? `#${encodeURIComponent(anchorOf(fragment))}` : "";
  if (path === "" && anchors.has(anchorOf(fragment))) return anchor;
  if (path === "") return /^#(top|readme)?$/i.test(written) ? "#main" : undefined;
  const target = targets.link(path);
  return target && (target.endsWith("/") ? target + anchor : target);
}

function partsOf(written: string): { path: string; fragment: string } {
  const [address = "", fragment = ""] = written.split("#");
  return { path: decode(address.replace(/\?.*/, "")).replaceAll("\\", "/"), fragment: decode(fragment) };
}

function replaceLink(opening: Token, closing: Token, text: string, href: string | undefined): void {
  const address = decode(String(opening.attrGet("href")));
  const title = hiddenText(String(opening.attrGet("title") ?? ""));
  if (href) {
    setHtml(opening, `<a href="${escapeMarkup(href)}">`);
    setHtml(closing, `${text === "" ? hiddenText(address) : ""}</a>${title}`);
  } else {
    setHtml(opening, '<span class="dead-link" title="This link leads to nothing that the catalog publishes.">');
    setHtml(closing, `</span>${text === address ? "" : hiddenText(address)}${title}`);
  }
}

function linkMention(code: Token, href: string | undefined): void {
  if (href) setHtml(code, `<a href="${escapeMarkup(href)}"><code>${escapeMarkup(code.content)}</code></a>`);
}

function replaceImage(image: Token, source: string | undefined, href: string | undefined): void {
  const description = image.content.trim();
  const label = escapeMarkup(description || "image");
  let html: string;
  if (source) html = `<img src="${escapeMarkup(source)}" alt="${escapeMarkup(description)}">${hiddenText(description)}`;
  else if (href) html = `<a class="image-link" href="${escapeMarkup(href)}">${label}</a>`;
  else html = `<span class="image-link">${label}</span>${hiddenText(decode(String(image.attrGet("src"))))}`;
  setHtml(image, html + hiddenText(String(image.attrGet("title") ?? "")));
}

function setHtml(token: Token, content: string): void {
  Object.assign(token, { type: "html_inline", content });
}
