import { scrypt } from "node:crypto";
import { promisify } from "node:util";
import { EncryptJWT, jwtDecrypt } from "jose";
import type { AccessOptions } from "../options.ts";

export const LINK_MINUTES = 5;

/** What a link opens. */
export type LinkClaims = {
  /** The skill's id, with the start of its digest. */
  skill: string;
  /** Stands for every file in the archive. */
  content: string;
  /** The caller's groups that opened the restricted sources in the archive. */
  groups?: string[];
  sub?: string;
};

/** The secrets that protect links, the first for new ones. Nobody who knows one may gain anything by forging a link. */
export function linkSecretsOf({ linkSecrets = [], tokens = [], signIn }: AccessOptions): readonly string[] {
  // With sign-in, a static token would let its holder forge a link to a restricted skill.
  if (linkSecrets.length > 0 || signIn) return linkSecrets;
  return tokens.length > 0 ? tokens : ["anyone may read this catalog"];
}

/** The token in a link. It is encrypted, so that a proxy's log shows neither the skill nor the user. */
export class LinkTokens {
  readonly #secrets: readonly string[];
  #keys: Promise<Uint8Array[]> | undefined;

  constructor(secrets: readonly string[]) {
    this.#secrets = secrets;
  }

  async create(claims: LinkClaims): Promise<string> {
    const [key] = await this.#deriveKeys();
    return new EncryptJWT(claims)
      .setProtectedHeader({ alg: "dir", enc: "A256GCM" })
      .setExpirationTime(`${LINK_MINUTES} minutes`)
      .encrypt(key as Uint8Array);
  }

  /** Undefined for a token that has expired, or that no replica of this server made. */
  async read(token: string): Promise<LinkClaims | undefined> {
    const options = { keyManagementAlgorithms: ["dir"], requiredClaims: ["exp"] };
    const attempts = (await this.#deriveKeys()).map((key) => jwtDecrypt<LinkClaims>(token, key, options));
    return (await Promise.any(attempts).catch(() => undefined))?.payload;
  }

  /** A static token may be a weak one. scrypt makes it slow to guess from a link. */
  #deriveKeys(): Promise<Uint8Array[]> {
    const derive = promisify<string, string, number, Uint8Array>(scrypt);
    this.#keys ??= Promise.all(this.#secrets.map((secret) => derive(secret, "skillquay archive link", 32)));
    return this.#keys;
  }
}
