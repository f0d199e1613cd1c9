import { UserError } from "../../catalog/base/errors.ts";
import { counted } from "../../catalog/base/text.ts";
import { formatCall } from "./calls.ts";

/**
 * The most that a reply to an unknown host may take, as UTF-8 inside a JSON string. Codex cuts the middle out of a longer result when
 * it does not know the model, and it counts bytes, of which a Chinese character takes three.
 */
export const REPLY_BYTES = 11_800;

/** What `text` counts towards `REPLY_BYTES`. */
export function jsonBytes(text: string): number {
  return Buffer.byteLength(JSON.stringify(text)) - 2;
}

/** Pages of at most `room` that join exactly to `text`. They end with a line where they can, and never in a character. */
export function splitPages(text: string, room: number): string[] {
  const pages: string[] = [];
  let start = 0;
  do {
    const end = endOfPage(text, start, room);
    pages.push(text.slice(start, end));
    start = end;
  } while (start < text.length);
  return pages;
}

function endOfPage(text: string, start: number, room: number): number {
  const limit = furthestFit(text, start, room);
  if (limit === text.length) return limit;
  const fitting = text.slice(start, limit);
  const lastLine = fitting.lastIndexOf("\n") + 1;
  if (lastLine > fitting.length / 2) return start + lastLine;
  // An accent stays with its letter, and an emoji with its parts, unless they alone would fill a page.
  const cut = new Intl.Segmenter("en").segment(text.slice(start, limit + 2)).containing(fitting.length);
  return start + (cut?.index || fitting.length);
}

const ASCII_WEIGHTS = Array.from({ length: 0x80 }, (_, code) => jsonBytes(String.fromCharCode(code)));

function furthestFit(text: string, start: number, room: number): number {
  let end = start;
  for (let weight = 0; end < text.length; ) {
    const code = text.codePointAt(end) as number;
    weight += ASCII_WEIGHTS[code] ?? (code < 0x800 ? 2 : code < 0x10000 ? 3 : 4);
    if (weight > room && end > start) break;
    end += code < 0x10000 ? 1 : 2;
  }
  return end;
}

export function checkPage(page: number, total: number, subject: string): void {
  if (page >= 1 && page <= total) return;
  const hint = total === 1 ? "Leave out page." : `Ask for page 1 to ${total}.`;
  throw new UserError(`There is no page ${page}: ${subject} has ${counted(total, "page")}.`, hint);
}

/** What follows a page. Nothing follows an only page. */
export function pageFooter(page: number, total: number, tool: string, input: object): string {
  if (total === 1) return "";
  const next = page < total ? ` Next: ${formatCall(tool, { ...input, page: page + 1 })}` : "";
  return `\n\n[Page ${page} of ${total}.${next}]`;
}
