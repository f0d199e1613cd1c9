import { isRefusal, type Refusal } from "../replies.ts";
import type { SignIn } from "./sign-in.ts";
import { StaticTokens } from "./static-tokens.ts";

/** What a request's token says about its caller. */
export interface Identity {
  /** Set when the caller has signed in. */
  subject?: string;
  groups: readonly string[];
  /** In seconds since 1970. */
  expiresAt?: number;
}

/** A caller with a static token, or on a server that asks for none. */
export const ANONYMOUS: Identity = { groups: [] };

const JWT_START = /^eyJ[\w-]+\./;

/** Turns an Authorization header into an identity, by a static token or by sign-in. */
export class Authentication {
  readonly isRequired: boolean;
  readonly #staticTokens: StaticTokens | undefined;
  readonly #signIn: SignIn | undefined;

  constructor(tokens: readonly string[], signIn: SignIn | undefined) {
    this.#staticTokens = tokens.length > 0 ? new StaticTokens(tokens) : undefined;
    this.#signIn = signIn;
    this.isRequired = tokens.length > 0 || signIn !== undefined;
  }

  async identify(authorization: string | undefined, client: string): Promise<Identity | Refusal> {
    const token = /^Bearer +(.+)$/i.exec(authorization ?? "")?.[1];
    if (!this.#signIn) return this.#staticTokens?.check(token, client) ?? ANONYMOUS;
    // Every sign-in starts with a 401, and nobody can guess a signature, so these do not count as wrong guesses.
    if (!token || !this.#staticTokens || JWT_START.test(token)) {
      const result = await this.#signIn.identify(token);
      return isRefusal(result) && token && this.#staticTokens?.includes(token) ? ANONYMOUS : result;
    }
    const refusal = this.#staticTokens.check(token, client);
    return refusal?.status === 401 ? this.#signIn.identify(token) : (refusal ?? ANONYMOUS);
  }
}
