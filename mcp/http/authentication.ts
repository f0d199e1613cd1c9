import { createHash, timingSafeEqual } from "node:crypto";
import QuickLRU from "quick-lru";
import { MAX_TRACKED_CLIENTS, RateLimit } from "./rate-limit.ts";
import { type Refusal, tooManyRequests } from "./replies.ts";

export const MAX_FAILURES_PER_MINUTE = 30;

const sha256 = (text: string) => createHash("sha256").update(text).digest();

/**
 * Checks bearer tokens. Guessing is held back by limiting the *new* tokens that an address may try, right or wrong,
 * so one client that repeats an old token cannot lock out the team that shares its address.
 */
export class Authentication {
  /** Digests have one length, so that comparing them gives away neither a token nor its length. */
  readonly #valid: Buffer[];
  readonly #tried = new QuickLRU<string, true>({ maxSize: MAX_TRACKED_CLIENTS });
  readonly #newTokens: RateLimit;
  readonly #failures = new RateLimit(MAX_FAILURES_PER_MINUTE);

  constructor(tokens: readonly string[]) {
    this.#valid = tokens.map(sha256);
    this.#newTokens = new RateLimit(MAX_FAILURES_PER_MINUTE + tokens.length);
  }

  check(authorization: string | undefined, client: string): Refusal | undefined {
    if (this.#valid.length === 0) return undefined;
    const token = /^Bearer +(.+)$/i.exec(authorization ?? "")?.[1];
    if (!token) return this.#fail(client, 'This server needs the header "Authorization: Bearer <token>".');

    const digest = sha256(token);
    const attempt = `${client} ${digest.toString("base64")}`;
    if (!this.#tried.get(attempt)) {
      const wait = this.#newTokens.take(client);
      if (wait > 0) return tooManyFailures(wait);
      this.#tried.set(attempt, true);
    }
    const matches = this.#valid.filter((valid) => timingSafeEqual(valid, digest));
    if (matches.length > 0) return undefined;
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
