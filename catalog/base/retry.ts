import pRetry, { type Options } from "p-retry";
import { ContentError } from "./errors.ts";

interface RetryOptions extends Pick<Options, "retries" | "minTimeout" | "maxRetryTime" | "randomize" | "signal"> {
  /** Which failures are worth another attempt. */
  when?(error: Error): boolean;
  /** Removes the cause before the next attempt. If it throws, there is none. */
  prepare?(error: Error): unknown;
}

/** Runs `work` again after a failure. By default that is done once, at once, and only if its source has changed. */
export function retry<Result>(
  work: (attempt: number) => Result | Promise<Result>,
  { when = (error) => error instanceof ContentError, prepare, ...backoff }: RetryOptions = {},
): Promise<Result> {
  async function shouldRetry({ error }: { error: Error }): Promise<boolean> {
    if (!when(error)) return false;
    await prepare?.(error);
    return true;
  }
  return pRetry(work, { retries: 1, minTimeout: 0, ...backoff, shouldRetry });
}
