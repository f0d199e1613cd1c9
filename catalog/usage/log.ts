import { constants, mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { UsageEvent, UsageLine } from "../../schema/usage-log.ts";
import { describeError } from "../base/errors.ts";

/** Never throws. Tells whether the events were written. */
export type Recorder = (...events: UsageEvent[]) => boolean;

const MAX_TEXT = 2000;

/** Not blocking, so that a pipe with no reader is a failure and not a hang. Node's types lack numeric flags. */
const APPEND = constants.O_WRONLY | constants.O_APPEND | constants.O_CREAT | constants.O_NONBLOCK;

/** Appends to `file`, or records nothing without one. A failure is warned of once, until a write succeeds again. */
export function recorderFor(file: string | undefined, onWarning?: (message: string) => void): Recorder {
  if (file === undefined) return () => false;
  const path = resolve(file);
  let isFailing = false;
  const record: Recorder = (...events) => {
    try {
      append(path, events.map(lineOf).join(""));
      isFailing = false;
    } catch (error) {
      if (!isFailing) onWarning?.(`Usage is not being recorded: ${path} cannot be written (${describeError(error)}).`);
      isFailing = true;
    }
    return !isFailing;
  };
  // An empty write reports a wrong path at start-up, and not at the first search.
  record();
  return record;
}

/** Adds the signed-in caller to each event. */
export function withSubject(record: Recorder, subject: string | undefined): Recorder {
  return subject === undefined ? record : (...events) => record(...events.map((event) => ({ ...event, subject })));
}

/**
 * One write to a file opened for appending, so servers that share a log never interleave their lines.
 * The file is opened each time, so log rotation works.
 * Queries can be confidential, so only the owner may read it.
 */
function append(path: string, lines: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(path, lines, { flag: APPEND as never, mode: 0o600 });
}

function lineOf(event: UsageEvent): string {
  const line: UsageLine = { v: 1, time: new Date().toISOString(), ...event };
  return `${JSON.stringify(line, shortened)}\n`;
}

function shortened(_key: string, value: unknown): unknown {
  if (typeof value !== "string" || value.length <= MAX_TEXT) return value;
  return `${value.slice(0, MAX_TEXT).toWellFormed()}…`;
}
