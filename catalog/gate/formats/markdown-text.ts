import { oneLine } from "../../base/text.ts";

// Backslashes do not stop a code host from acting on @mentions, #123, :emoji: or bare URLs. A code span does.

const MAX_SPAN = 300;
const MAX_COMMAND = 2000;
const PLAIN_WORD = /^\(?(\p{L}+(['-]\p{L}+)*|\d+(,\d{3})*(st|nd|rd|th)?)\)?[.,:;?]?$/u;

/** Any text as one code span, which is also safe in a table's cell. */
export function code(text: string): string {
  return span(text.replaceAll("|", "¦"), MAX_SPAN);
}

/** The same for a command in a list. Its pipes stay, and the limit is higher, so padding cannot easily hide its end. */
export function commandCode(text: string): string {
  return span(text, MAX_COMMAND);
}

function span(text: string, maxLength: number): string {
  const line = oneLine(text);
  const short = line.length > maxLength ? `${line.slice(0, maxLength).toWellFormed()}…` : line;
  const shown = short.replace(/\p{Cf}/gu, "\ufffd") || "…";
  const longestRun = Math.max(0, ...(shown.match(/`+/g) ?? []).map((run) => run.length));
  const fence = "`".repeat(longestRun + 1);
  return longestRun > 0 ? `${fence} ${shown} ${fence}` : fence + shown + fence;
}

/** A sentence that holds users' text. Plain words stay as they are. Every other word or quotation becomes code. */
export function prose(text: string): string {
  const pieces = oneLine(text).match(/"[^"]*"[.,;]?(?= |$)|[^ ]+/g) ?? [];
  return pieces.map((piece) => (PLAIN_WORD.test(piece) ? piece : asCode(piece))).join(" ");
}

function asCode(piece: string): string {
  const punctuation = /.[.,;]$/.test(piece) ? piece.slice(-1) : "";
  return code(punctuation ? piece.slice(0, -1) : piece) + punctuation;
}
