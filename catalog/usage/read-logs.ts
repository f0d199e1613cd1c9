import { createReadStream } from "node:fs";
import { realpath } from "node:fs/promises";
import { createInterface } from "node:readline";
import { pipeline, type Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { USAGE_LOG_VERSION, type UsageLine, usageLineSchema } from "../../schema/usage-log.ts";
import { describeError, errorCode, UserError } from "../base/errors.ts";
import { counted } from "../base/text.ts";

/** Quotes are escaped inside JSON strings, so this occurs only where a record starts. */
const RECORD_START = /(?=\{"v":)/;

const DAMAGED = "cut short or not of a UTF-8 usage log.";

/** Every event in the logs. A log that is named twice counts once, and what cannot be read is warned of. */
export async function* readLogs(
  files: readonly string[],
  onWarning: (message: string) => void,
): AsyncGenerator<UsageLine> {
  const seen = new Set<string>();
  for (const file of files) {
    try {
      const identity = await realpath(file).catch(() => file);
      if (!seen.has(identity)) yield* readLog(file, onWarning);
      seen.add(identity);
    } catch (error) {
      throw new UserError(explain(file, error), "Name the files that serve --usage-log wrote.", { cause: error });
    }
  }
}

async function* readLog(file: string, onWarning: (message: string) => void): AsyncGenerator<UsageLine> {
  const skipped = new Map<string, number>();
  for await (const line of createInterface({ input: open(file), crlfDelay: Number.POSITIVE_INFINITY })) {
    // A server that was killed in mid-line leaves half a record, and the next one follows on the same line.
    for (const text of line.split(RECORD_START).filter((piece) => piece.trim())) {
      const record = parse(text.trim());
      if (typeof record === "string") skipped.set(record, (skipped.get(record) ?? 0) + 1);
      else yield record;
    }
  }
  for (const [reason, count] of skipped) onWarning(`${file}: skipped ${counted(count, "line")} ${reason}`);
}

/** Rotated logs are often compressed. */
function open(file: string): Readable {
  const bytes = createReadStream(file);
  // An error of either stream reaches the reader through the last one.
  return file.endsWith(".gz") ? pipeline(bytes, createGunzip(), () => {}) : bytes;
}

/** A record, with its time in UTC, or why it is skipped. */
function parse(text: string): UsageLine | string {
  try {
    const value = JSON.parse(text);
    if (value.v > USAGE_LOG_VERSION) return "in a newer format. Upgrade Skillquay.";
    const { data, error } = usageLineSchema.safeParse(value);
    if (data) return { ...data, time: new Date(data.time).toISOString() };
    const field = error.issues[0]?.path[0];
    if (value.v !== USAGE_LOG_VERSION) return DAMAGED;
    if (field === "time") return 'whose "time" is not written like 2030-01-31T09:30:00Z.';
    return `whose "${String(field)}" is missing or not valid.`;
  } catch {
    return DAMAGED;
  }
}

function explain(file: string, error: unknown): string {
  if (errorCode(error) === "ENOENT") return `There is no file ${file}.`;
  if (errorCode(error) === "EISDIR") return `${file} is a folder.`;
  return `${file} cannot be read (${describeError(error)}).`;
}
