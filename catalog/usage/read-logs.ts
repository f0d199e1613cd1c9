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
  const skipped = { damaged: 0, newer: 0 };
  for await (const line of createInterface({ input: open(file), crlfDelay: Number.POSITIVE_INFINITY })) {
    // A server that was killed in mid-line leaves half a record, and the next one follows on the same line.
    for (const text of line.split(RECORD_START).filter((piece) => piece.trim())) {
      const record = parse(text.trim());
      if (typeof record === "string") skipped[record]++;
      else yield record;
    }
  }
  if (skipped.damaged > 0)
    onWarning(`${file}: skipped ${counted(skipped.damaged, "line")} cut short or not of a UTF-8 usage log.`);
  if (skipped.newer > 0)
    onWarning(`${file}: skipped ${counted(skipped.newer, "line")} in a newer format. Upgrade Skillquay.`);
}

/** Rotated logs are often compressed. */
function open(file: string): Readable {
  const bytes = createReadStream(file);
  // An error of either stream reaches the reader through the last one.
  return file.endsWith(".gz") ? pipeline(bytes, createGunzip(), () => {}) : bytes;
}

function parse(text: string): UsageLine | "damaged" | "newer" {
  try {
    const value = JSON.parse(text);
    return value.v > USAGE_LOG_VERSION ? "newer" : usageLineSchema.parse(value);
  } catch {
    return "damaged";
  }
}

function explain(file: string, error: unknown): string {
  if (errorCode(error) === "ENOENT") return `There is no file ${file}.`;
  if (errorCode(error) === "EISDIR") return `${file} is a folder.`;
  return `${file} cannot be read (${describeError(error)}).`;
}
