import { printable } from "../../catalog/base/text.ts";

const PROGRESS_INTERVAL_MS = 80;
const QUIET_MS = 2000;
let progressShownAt = 0;
let ticker: NodeJS.Timeout | undefined;

/** A result, on stdout. Nothing in it can drive the terminal or a CI runner. */
export const print = (text: string) => printData(escapeWorkflowCommands(text));

/** The same for a file or a format that has escapes of its own, which a runner's would spoil. */
export function printData(text: string): void {
  clearProgress();
  process.stdout.write(`${printable(text)}\n`);
}

/** The escapes that `printData` adds are JSON's own, so the value is unchanged. */
export const printJson = (value: unknown) => printData(JSON.stringify(value, null, 2));

/** News for a person, on stderr. */
export function note(text: string): void {
  clearProgress();
  process.stderr.write(`${escapeWorkflowCommands(printable(text))}\n`);
}

export const warn = (text: string) => note(`warning: ${text}`);
export const fail = (text: string) => note(`error: ${text}`);

/** For a failure after which the command goes on. */
export function failRun(text: string): void {
  fail(text);
  process.exitCode = 1;
}

/** GitHub's runner obeys a log line that starts with `::`, and `##[` anywhere in one. */
function escapeWorkflowCommands(text: string): string {
  return text.replace(/^([^\S\n]*:):/gm, "$1 :").replaceAll("##[", "## [");
}

/**
 * One line that rewrites itself, and only on a terminal. A command that ends within two seconds shows none. While a stage
 * waits for its next step, as for a slow host, the seconds are counted.
 */
export function showProgress(stage: string, done: number, total: number): void {
  if (!process.stderr.isTTY) return;
  const calledAt = Date.now();
  function draw(): void {
    if (performance.now() < QUIET_MS || Date.now() - progressShownAt < PROGRESS_INTERVAL_MS) return;
    progressShownAt = Date.now();
    const seconds = Math.floor((Date.now() - calledAt) / 1000);
    process.stderr.write(
      `\r${stage}${total > 1 ? ` ${done}/${total}` : ""}${seconds > 0 ? `, ${seconds} s` : ""}\x1b[K`,
    );
  }
  clearInterval(ticker);
  if (done < total) ticker = setInterval(draw, 250).unref();
  draw();
}

export function clearProgress(): void {
  if (progressShownAt > 0) process.stderr.write("\r\x1b[K");
  progressShownAt = 0;
}
