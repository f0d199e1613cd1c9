import { createLocalJWKSet, errors, type JWTVerifyGetKey, type JWTVerifyOptions, jwtVerify } from "jose";
import QuickLRU from "quick-lru";
import { digestOf } from "../../../catalog/base/digest.ts";
import { describeError } from "../../../catalog/base/errors.ts";
import type { SignInOptions } from "../options.ts";
import { type Discovered, discover } from "./discovery.ts";

/** A key that the provider has removed stops working within this time. */
export const KEY_REFRESH_MS = 5 * 60 * 1000;
/** Tokens with unknown keys cause at most one fetch in this time. */
export const KEY_COOLDOWN_MS = 10_000;
const MAX_VERIFIED_TOKENS = 10_000;

const VERIFY_OPTIONS: JWTVerifyOptions = {
  // Public-key algorithms only, so that a published key can never serve as a shared secret.
  algorithms: ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA", "Ed25519"],
  requiredClaims: ["exp"],
  // For a provider whose clock is ahead of ours. `SignIn` checks the expiry again, with no tolerance.
  clockTolerance: 60,
};

export type Claims = Record<string, unknown>;
type ProviderOptions = SignInOptions & Required<Pick<SignInOptions, "audience">>;

export class NoKeysError extends Error {}

interface Keys extends Discovered {
  lookUps: { kid?: string; lookUp: ReturnType<typeof createLocalJWKSet> }[];
  /** The digests of the tokens that these keys have verified. Claims are not kept, since groups can be large. */
  verified: QuickLRU<string, true>;
}

/** An identity provider's signing keys. jose's remote key set is not used: it fails while the provider is down. */
export class Provider {
  readonly #options: ProviderOptions;
  readonly #onWarning: (message: string) => void;
  readonly #timer = setInterval(() => this.refresh(), KEY_REFRESH_MS).unref();
  #keys: Keys | undefined;
  #refreshing: Promise<void> | undefined;
  #cooldownEnd = 0;
  #lastWarning: string | undefined;

  constructor(options: ProviderOptions, onWarning: (message: string) => void) {
    this.#options = options;
    this.#onWarning = onWarning;
  }

  get issuer(): string {
    return this.#keys?.issuer ?? this.#options.issuer;
  }

  /** Checks a token's signature, algorithm, issuer, audience and times, and returns its claims. */
  async verify(token: string): Promise<Claims> {
    const digest = digestOf(token);
    if (this.#keys?.verified.get(digest))
      return JSON.parse(Buffer.from(token.split(".")[1] ?? "", "base64url").toString());
    try {
      return await this.#verifyWithKnownKeys(token, digest);
    } catch (error) {
      if (!(error instanceof NoKeysError || isWrongKey(error))) throw error;
      await this.#refreshOnDemand();
      return this.#verifyWithKnownKeys(token, digest);
    }
  }

  /** Never rejects: after a failure the known keys stay in use. */
  refresh(): Promise<void> {
    this.#refreshing ??= this.#fetchKeys().finally(() => {
      this.#refreshing = undefined;
    });
    return this.#refreshing;
  }

  close(): void {
    clearInterval(this.#timer);
  }

  async #verifyWithKnownKeys(token: string, digest: string): Promise<Claims> {
    const keys = this.#keys;
    if (!keys) throw new NoKeysError();
    const { audience, tokenIssuer: issuer = keys.issuer } = this.#options;
    // The token or the keys may have no `kid`, so each key that could be meant is tried.
    for (const { kid, lookUp } of keys.lookUps) {
      const getKey: JWTVerifyGetKey = (header) => lookUp({ ...header, kid: kid && header.kid });
      try {
        const { payload } = await jwtVerify(token, getKey, { ...VERIFY_OPTIONS, issuer, audience });
        keys.verified.set(digest, true);
        return payload;
      } catch (error) {
        if (!isWrongKey(error)) throw error;
      }
    }
    throw new errors.JWKSNoMatchingKey();
  }

  async #refreshOnDemand(): Promise<void> {
    if (Date.now() < this.#cooldownEnd) return this.#refreshing;
    this.#cooldownEnd = Date.now() + KEY_COOLDOWN_MS;
    return this.refresh();
  }

  async #fetchKeys(): Promise<void> {
    try {
      const found = await discover(this.#options.issuer);
      this.#lastWarning = undefined;
      if (JSON.stringify(found.keySet) === JSON.stringify(this.#keys?.keySet)) return;
      const verified = new QuickLRU<string, true>({ maxSize: MAX_VERIFIED_TOKENS });
      const lookUps = found.keySet.keys.map((key) => ({ kid: key.kid, lookUp: createLocalJWKSet({ keys: [key] }) }));
      this.#keys = { ...found, lookUps, verified };
    } catch (error) {
      const effect = this.#keys ? "The known keys stay in use" : "Nobody can sign in";
      const warning = `${effect}, since the keys of ${this.issuer} cannot be fetched: ${describeError(error)}`;
      if (warning !== this.#lastWarning) this.#onWarning(warning);
      this.#lastWarning = warning;
    }
  }
}

/** A key with no id, or with a reused one, shows that it is not the token's only by a wrong signature. */
function isWrongKey(error: unknown): boolean {
  return error instanceof errors.JWKSNoMatchingKey || error instanceof errors.JWSSignatureVerificationFailed;
}
