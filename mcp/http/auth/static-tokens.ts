import { createHash, timingSafeEqual } from "node:crypto";
import QuickLRU from "quick-lru";
import { MAX_TRACKED_CLIENTS, RateLimit } from "../rate-limit.ts";
import { type Refusal, tooManyRequests } from "../replies.ts";

export const MAX_FAILURES_PER_MINUTE = 30;

const sha256 = (text: string) => createHash("sha256").update(text).digest();

/**
 * Checks the tokens in SKILLQUAY_AUTH_TOKEN. Guessing is slowed by limiting the *new* tokens that an address may try,
 * right or wrong, so one client that repeats an old token cannot lock out the team that shares its address.
 */
export class StaticTokens {
  /** Digests have one length, so that comparing them gives away neither a token nor its length. */
  readonly #valid: Buffer[];
  readonly #tried = new QuickLRU<string, true>({ maxSize: MAX_TRACKED_CLIENTS });
  readonly #newTokens: RateLimit;
  readonly #failures = new RateLimit(MAX_FAILURES_PER_MINUTE);

  constructor(tokens: readonly string[]) {
    this.#valid = tokens.map(sha256);
    this.#newTokens = new RateLimit(MAX_FAILURES_PER_MINUTE + tokens.length);
  }

  includes(token: string): boolean {
    const digest = sha256(token);
    return this.#valid.filter((valid) => timingSafeEqual(valid, digest)).length > 0;
  }

  check(token: string | undefined, client: string): Refusal | undefined {
    if (!token) return this.#fail(client, 'This server needs the header "Authorization: Bearer <token>".');

    const attempt = `${client} ${sha256(token).toString("base64")}`;
    if (!this.#tried.get(attempt)) {
      const wait = this.#newTokens.take(client);
      if (wait > 0) return tooManyFailures(wait);
      this.#tried.set(attempt, true);
    }
    if (this.includes(token)) return undefined;
    return this.#fail(client, "This token is not valid; ask the server's operator for one.", ', error="invalid_token"');
  }

  #fail(client: string, message: string, detail = ""): Refusal {
    const wait = this.#failures.take(client);
    if (wait > 0) return tooManyFailures(wait);
    return { status: 401, message, headers: { "www-authenticate": `Bearer realm="skillquay"${detail}` } };
  }
}

function tooManyFailures(seconds: number): Refusal {
  return tooManyRequests("Too many requests from this address had a wrong or missing token.", seconds);
}
