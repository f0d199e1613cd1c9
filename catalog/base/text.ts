import { isUtf8 } from "node:buffer";
import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** UTF-8, unless a byte order mark says otherwise. The mark is dropped. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, "utf-8");
}

/** `decodeText`, with `\n` line ends. */
export function unixTextOf(bytes: Uint8Array): string {
  return withUnixNewlines(decodeText(bytes));
}

export function withUnixNewlines(text: string): string {
  // In pieces, since a replacement's memory follows its number of matches.
  return text.includes("\r") ? text.replace(/.{1,65536}\n?/gs, (piece) => piece.split(/\r\n?/).join("\n")) : text;
}

export function isPlainUtf8(bytes: Uint8Array): boolean {
  return isUtf8(bytes) && !bytes.includes(0);
}

/** Whether `decodeText` loses nothing. Anything else is handled as binary. */
export function isText(bytes: Uint8Array): boolean {
  return getBOMEncoding(bytes)?.startsWith("utf-16") || isPlainUtf8(bytes);
}

/** Text that encodes back to these very bytes, byte order mark included. Undefined when they are not UTF-8 text. */
export function exactText(bytes: Uint8Array): string | undefined {
  return isPlainUtf8(bytes) ? Buffer.from(bytes).toString() : undefined;
}

/** A copy. A slice of a string keeps the whole of it alive. */
export function detached<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value));
}

export interface Position {
  line: number;
  column: number;
}

/** The line and column of an offset, both counted from 1. */
export function positionAt(text: string, offset: number): Position {
  return positionsIn(text)(offset);
}

/** `positionAt` for many offsets of one text. It is quickest when they rise. */
export function positionsIn(text: string): (offset: number) => Position {
  let [line, start, end] = [0, 0, -1];
  return (offset) => {
    if (offset < start) [line, start, end] = [0, 0, -1];
    while (end < offset) {
      line++;
      start = end + 1;
      end = text.indexOf("\n", start);
      if (end < 0) end = Number.POSITIVE_INFINITY;
    }
    return { line, column: offset - start + 1 };
  };
}

/** One UTF-16 unit as JSON would escape it. */
export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Spells out what a terminal would obey or hide. Tabs and line ends stay. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\t\n\r]|\r(?!\n)|[\u202a-\u202e\u2066-\u2069]/gu, unicodeEscape);
}

/** Users' text, fit to stand inside one line of ours. */
export function oneLine(text: string): string {
  return printable(text.replace(/[\s\u0085]{2,}|[^\S ]|\u0085/g, " ").trim());
}

/** What a user typed, however long, fit to repeat in a message. */
export function shortenForMessage(typed: string): string {
  return oneLine(typed.slice(0, 200));
}

/** "1 skill", "2,802 skills". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ",")} ${count === 1 ? noun : plural}`;
}

/** By code unit, so that order is the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** `oneLine`, in at most `length` characters. A cut falls between words where it can, and is marked. */
export function excerpt(text: string, length: number): string {
  const line = oneLine(text);
  if (line.length <= length) return line;
  const lastSpace = line.lastIndexOf(" ", length - 1);
  const kept = line.slice(0, lastSpace > 0.75 * length ? lastSpace : length - 1);
  return `${kept.replace(/[\ud800-\udbff,;:]$/u, "")}…`;
}

/** "a, b, c and 2 more". */
export function someOf(items: readonly string[], most = 3): string {
  return items.slice(0, most).join(", ") + (items.length > most ? ` and ${items.length - most} more` : "");
}
