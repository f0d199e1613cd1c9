import { setTimeout as sleep } from "node:timers/promises";
import { UserError } from "../../base/errors.ts";
import { retry } from "../../base/retry.ts";
import { AccessDeniedError } from "./credentials.ts";

/** A failure that may pass by itself. */
export class UnreachableError extends UserError {
  /** When the host asked to be called again, in milliseconds since 1970. */
  readonly retryAt: number;

  constructor(problem: string, retryAt = 0) {
    super(problem);
    this.retryAt = retryAt;
  }
}

/** Whether asking in another way would be of no use. */
export const isHostFailure = (error: unknown) =>
  error instanceof UnreachableError || error instanceof AccessDeniedError;

/** How hard to try a remote. */
export interface RetryPolicy {
  /** The longest silence to wait for, and the time after which no retry begins. */
  timeoutMs: number;
  retries: number;
  /** Nothing is to be asked of the remote at all. */
  offline?: boolean;
  signal?: AbortSignal;
}

const MIN_BACKOFF_MS = 200;
const MAX_TRANSFER_MS = 30 * 60 * 1000;
const TICK_MS = 100;

/** For when there is nothing to fall back on, or nobody is waiting. */
export const defaultRetryPolicy = (): RetryPolicy => ({ timeoutMs: timeoutOr(20), retries: 3 });

/** For when someone is waiting and the cache could answer. A server waits less, since it soon asks again. */
export function quickRetryPolicy({ following }: { following?: unknown } = {}): RetryPolicy {
  return { timeoutMs: timeoutOr(following ? 1.5 : 4), retries: 1 };
}

function timeoutOr(defaultSeconds: number): number {
  const seconds = Number(process.env.SKILLQUAY_SOURCE_TIMEOUT);
  return (seconds > 0 ? seconds : defaultSeconds) * 1000;
}

/** Retries with backoff while the remote is `UnreachableError`, and never sooner than it asked. */
export function retryUnreachable<Result>(ask: () => Promise<Result>, retryPolicy: RetryPolicy): Promise<Result> {
  const { timeoutMs, retries, offline, signal } = retryPolicy;
  if (offline) return Promise.reject(new UserError("Part of this source is not in the cache."));
  const deadline = Date.now() + timeoutMs;
  return retry(ask, {
    retries,
    signal,
    minTimeout: MIN_BACKOFF_MS,
    maxRetryTime: timeoutMs,
    randomize: true,
    when: (error) => error instanceof UnreachableError && error.retryAt <= deadline,
    prepare: (error) => sleep(Math.max(0, (error as UnreachableError).retryAt - Date.now()), undefined, { signal }),
  });
}

/** Runs a transfer, and aborts it when it stops reporting progress or never ends. */
export async function unlessStalled<Result>(
  address: string,
  { timeoutMs, signal }: RetryPolicy,
  transfer: (signal: AbortSignal, onProgress: () => void) => Promise<Result>,
): Promise<Result> {
  signal?.throwIfAborted();
  const controller = new AbortController();
  const giveUp = (problem: string) => controller.abort(new UnreachableError(`${address} ${problem}.`));
  let elapsed = 0;
  let progressAt = 0;
  // Ticks rather than a clock, so that time for which our own process was busy is not held against the remote.
  const timer = setInterval(() => {
    elapsed += TICK_MS;
    if (signal?.aborted) controller.abort(signal.reason);
    if (elapsed > MAX_TRANSFER_MS) giveUp("never finished its answer");
    if (elapsed - progressAt > timeoutMs) {
      giveUp(`stalled for ${timeoutMs / 1000} s; try again later, or allow more with SKILLQUAY_SOURCE_TIMEOUT`);
    }
  }, TICK_MS);
  try {
    return await transfer(controller.signal, () => {
      progressAt = elapsed;
    });
  } catch (error) {
    // A host that sent us to a sign-in page has refused us, even if that page never answers.
    throw controller.signal.aborted && !(error instanceof AccessDeniedError) ? controller.signal.reason : error;
  } finally {
    clearInterval(timer);
    controller.abort();
  }
}
