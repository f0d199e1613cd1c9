import QuickLRU from "quick-lru";

const MINUTE_MS = 60_000;
export const MAX_TRACKED_CLIENTS = 10_000;

/** A token bucket for each recent client: a minute's allowance may be spent at once, and comes back evenly. */
export class RateLimit {
  readonly perMinute: number;
  readonly #buckets = new QuickLRU<string, { left: number; at: number }>({ maxSize: MAX_TRACKED_CLIENTS });

  /** 0 is no limit. */
  constructor(perMinute: number) {
    this.perMinute = perMinute;
  }

  /** Counts one request and returns 0. Past the limit, returns the seconds until the next one is allowed. */
  take(client: string, now = performance.now()): number {
    if (this.perMinute === 0) return 0;
    const { left, at } = this.#buckets.get(client) ?? { left: this.perMinute, at: now };
    const available = Math.min(this.perMinute, left + ((now - at) * this.perMinute) / MINUTE_MS);
    if (available < 1) return Math.ceil(((1 - available) * 60) / this.perMinute);
    this.#buckets.set(client, { left: available - 1, at: now });
    return 0;
  }
}
