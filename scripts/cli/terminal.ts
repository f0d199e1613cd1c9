import { printable } from "../../catalog/base/text.ts";

const PROGRESS_INTERVAL_MS = 80;
let progressShownAt = 0;

/** A result, on stdout. Nothing in it can drive the terminal. */
export function print(text: string): void {
  clearProgress();
  process.stdout.write(`${printable(text)}\n`);
}

/** The escapes that `print` adds are JSON's own, so the value is unchanged. */
export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

/** News for a person, on stderr. */
export function note(text: string): void {
  clearProgress();
  process.stderr.write(`${escapeWorkflowCommands(printable(text))}\n`);
}

export const warn = (text: string) => note(`warning: ${text}`);
export const fail = (text: string) => note(`error: ${text}`);

/** GitHub's runner obeys a log line that starts with `::`, and `##[` anywhere in one. */
export function escapeWorkflowCommands(text: string): string {
  return text.replace(/^([^\S\n]*:):/gm, "$1 :").replaceAll("##[", "## [");
}

/** One line that rewrites itself, and only on a terminal. */
export function showProgress(stage: string, done: number, total: number): void {
  if (!process.stderr.isTTY || Date.now() - progressShownAt < PROGRESS_INTERVAL_MS) return;
  progressShownAt = Date.now();
  process.stderr.write(`\r${stage} ${done}/${total}\x1b[K`);
}

export function clearProgress(): void {
  if (progressShownAt > 0) process.stderr.write("\r\x1b[K");
  progressShownAt = 0;
}
