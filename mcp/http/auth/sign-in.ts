import {
  type AuthInfo,
  bearerAuthChallengeResponse,
  buildOAuthProtectedResourceMetadata,
  getOAuthProtectedResourceMetadataUrl,
  OAuthError,
  OAuthErrorCode,
  type OAuthMetadata,
  verifyBearerToken,
} from "@modelcontextprotocol/server";
import { errors } from "jose";
import { DEFAULT_GROUPS_CLAIM, DEFAULT_SUBJECT_CLAIM, type SignInOptions } from "../options.ts";
import type { Refusal } from "../replies.ts";
import type { Identity } from "./authentication.ts";
import { KEY_COOLDOWN_MS, NoKeysError, Provider } from "./provider.ts";

const NO_KEYS: Refusal = {
  status: 503,
  message: "This server cannot check sign-ins until it has the identity provider's keys; its log says why.",
  headers: { "retry-after": `${KEY_COOLDOWN_MS / 1000}` },
};

/** Makes the server an OAuth resource server, as MCP's authorization chapter specifies. It issues no tokens. */
export class SignIn {
  /** Where clients learn which provider to sign in with (RFC 9728). */
  readonly metadataUrl: string;
  readonly provider: Provider;
  readonly #url: URL;
  readonly #options: SignInOptions;

  /** `url` is the public address of /mcp. */
  constructor(url: string, options: SignInOptions, onWarning: (message: string) => void) {
    this.#url = new URL(url);
    this.#options = options;
    this.metadataUrl = getOAuthProtectedResourceMetadataUrl(this.#url);
    this.provider = new Provider({ ...options, audience: options.audience ?? url }, onWarning);
  }

  get metadata(): object {
    return buildOAuthProtectedResourceMetadata({
      // Only the issuer is read.
      oauthMetadata: { issuer: this.provider.issuer } as OAuthMetadata,
      resourceServerUrl: this.#url,
      resourceName: "Skillquay",
      scopesSupported: this.#options.scopes,
      // `isSecureUrl` has been asked already, and knows more loopback addresses than the SDK.
      dangerouslyAllowInsecureIssuerUrl: true,
    });
  }

  async identify(token: string | undefined): Promise<Identity | Refusal> {
    if (!token) return this.#challenge("This server needs you to sign in.");
    try {
      const verifier = { verifyAccessToken: (token: string) => this.#verify(token) };
      return (await verifyBearerToken(`Bearer ${token}`, { verifier })).extra?.identity as Identity;
    } catch (error) {
      return error instanceof NoKeysError ? NO_KEYS : this.#challenge(this.#explain(error));
    }
  }

  async #verify(token: string): Promise<AuthInfo> {
    const { subjectClaim = DEFAULT_SUBJECT_CLAIM, groupsClaim = DEFAULT_GROUPS_CLAIM } = this.#options;
    const claims = await this.provider.verify(token);
    const subject = claimAt(claims, subjectClaim);
    if (typeof subject !== "string" || subject === "") {
      throw new OAuthError(OAuthErrorCode.InvalidToken, `The token has no "${subjectClaim}" claim.`);
    }
    const groups = [claimAt(claims, groupsClaim)].flat().filter((group) => typeof group === "string");
    const expiresAt = claims.exp as number;
    return { token, clientId: "", scopes: [], expiresAt, extra: { identity: { subject, groups, expiresAt } } };
  }

  /** Says which check failed, and quotes nothing from the token. */
  #explain(error: unknown): string {
    if (error instanceof OAuthError) return error.message;
    if (error instanceof errors.JWTExpired) return "Token has expired";
    if (error instanceof errors.JWTClaimValidationFailed) return `The token's "${error.claim}" claim is not accepted.`;
    if (error instanceof errors.JWSInvalid) return "The token is not a signed JWT.";
    return `The token is not signed by a key of ${this.provider.issuer}.`;
  }

  #challenge(message: string): Refusal {
    const options = { resourceMetadataUrl: this.metadataUrl, requiredScopes: this.#options.scopes };
    const { status, headers } = bearerAuthChallengeResponse(
      new OAuthError(OAuthErrorCode.InvalidToken, message),
      options,
    );
    return { status, message, headers: { "www-authenticate": headers.get("www-authenticate") ?? undefined } };
  }
}

/** A claim by its whole name, such as `https://example.com/groups`, or by its path, such as `realm_access.roles`. */
function claimAt(claims: Record<string, unknown>, name: string): unknown {
  const child = (value: unknown, key: string) => (value as Record<string, unknown> | undefined)?.[key];
  return claims[name] ?? name.split(".").reduce(child, claims);
}
