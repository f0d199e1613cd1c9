import QuickLRU from "quick-lru";

const MINUTE_MS = 60_000;
export const MAX_CLIENTS_REMEMBERED = 10_000;

/** A token bucket for each recent client: a minute's allowance may be spent at once, and comes back evenly. */
export class RateLimit {
  readonly perMinute: number;
  readonly #buckets = new QuickLRU<string, { left: number; at: number }>({ maxSize: MAX_CLIENTS_REMEMBERED });

  /** 0 is no limit. */
  constructor(perMinute: number) {
    this.perMinute = perMinute;
  }

  /** Spends one of the client's turns and gives 0; or, when none is left, the seconds until one is. */
  take(client: string, now = performance.now()): number {
    if (this.perMinute === 0) return 0;
    const { left, at } = this.#buckets.get(client) ?? { left: this.perMinute, at: now };
    const available = Math.min(this.perMinute, left + ((now - at) * this.perMinute) / MINUTE_MS);
    if (available < 1) return Math.ceil(((1 - available) * 60) / this.perMinute);
    this.#buckets.set(client, { left: available - 1, at: now });
    return 0;
  }
}
