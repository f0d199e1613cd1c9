import {
  bearerAuthChallengeResponse,
  buildOAuthProtectedResourceMetadata,
  getOAuthProtectedResourceMetadataUrl,
  OAuthError,
  OAuthErrorCode,
  type OAuthMetadata,
} from "@modelcontextprotocol/server";
import { errors } from "jose";
import { DEFAULT_GROUPS_CLAIM, DEFAULT_SUBJECT_CLAIM, type Identity, type SignInOptions } from "../options.ts";
import type { Refusal } from "../replies.ts";
import { type Claims, KEY_COOLDOWN_MS, NoKeysError, Provider } from "./provider.ts";

const NO_KEYS: Refusal = {
  status: 503,
  message: "This server cannot check sign-ins until it has the identity provider's keys; its log says why.",
  headers: { "retry-after": `${KEY_COOLDOWN_MS / 1000}` },
};

/** OpenID Connect's own scopes. Any client can get them, so they give no access here. */
const IDENTITY_SCOPES = new Set(["openid", "profile", "email", "address", "phone", "offline_access"]);
const ENTRA_SCOPE = /^(?:\w+:\/\/.+|[\da-f-]{36})\/([^/]+)$/i;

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
      return this.#identityIn(await this.provider.verify(token));
    } catch (error) {
      if (error instanceof OAuthError) return this.#challenge(error.message, error.code);
      return error instanceof NoKeysError ? NO_KEYS : this.#challenge(this.#explain(error));
    }
  }

  #identityIn(claims: Claims): Identity {
    const { subjectClaim = DEFAULT_SUBJECT_CLAIM, groupsClaim = DEFAULT_GROUPS_CLAIM } = this.#options;
    const expiresAt = claims.exp as number;
    if (expiresAt < Date.now() / 1000) throw new OAuthError(OAuthErrorCode.InvalidToken, "Token has expired");
    const subject = claimAt(claims, subjectClaim);
    if (typeof subject !== "string" || subject === "") {
      throw new OAuthError(OAuthErrorCode.InvalidToken, `The token has no "${subjectClaim}" claim.`);
    }
    if (!isPermitted(claims, this.#options)) {
      throw new OAuthError(
        OAuthErrorCode.InsufficientScope,
        "The token has no scope or role that this server accepts.",
      );
    }
    return { subject, groups: listsAt(claims, groupsClaim), expiresAt };
  }

  /** Says which check failed, and quotes nothing from the token. */
  #explain(error: unknown): string {
    if (error instanceof errors.JWTExpired) return "Token has expired";
    if (error instanceof errors.JWTClaimValidationFailed) return `The token's "${error.claim}" claim is not accepted.`;
    if (error instanceof errors.JWSInvalid) return "The token is not a signed JWT.";
    return `The token is not signed by a key of ${this.provider.issuer}.`;
  }

  #challenge(message: string, code: string = OAuthErrorCode.InvalidToken): Refusal {
    const options = { resourceMetadataUrl: this.metadataUrl, requiredScopes: this.#options.scopes };
    const { status, headers } = bearerAuthChallengeResponse(new OAuthError(code, message), options);
    return { status, message, headers: { "www-authenticate": headers.get("www-authenticate") ?? undefined } };
  }
}

/** A provider may give any of its applications a token for this audience, so a scope or a role has to allow the call. */
function isPermitted(claims: Claims, { scopes = [], roles = [] }: SignInOptions): boolean {
  const required = scopes.filter((scope) => !IDENTITY_SCOPES.has(scope));
  if (required.length + roles.length === 0) return true;
  const granted = listsAt(claims, "scope", "scp")
    .flatMap((list) => list.split(" "))
    .filter((scope) => scope && !IDENTITY_SCOPES.has(scope));
  // Entra ID is asked for APP_URI/NAME and grants NAME. APP_URI/.default asks for all that was consented to.
  const isGranted = (scope: string) =>
    granted.some((name) => scope === name || scope.endsWith("/.default") || ENTRA_SCOPE.exec(scope)?.[1] === name);
  return (
    required.some(isGranted) || listsAt(claims, "roles", "realm_access.roles").some((role) => roles.includes(role))
  );
}

function listsAt(claims: Claims, ...names: string[]): string[] {
  return names.flatMap((name) => claimAt(claims, name)).filter((value) => typeof value === "string");
}

/** A claim by its whole name, such as `https://example.com/groups`, or by its path, such as `realm_access.roles`. */
function claimAt(claims: Claims, name: string): unknown {
  const child = (value: unknown, key: string) => (value as Record<string, unknown> | undefined)?.[key];
  return claims[name] ?? name.split(".").reduce(child, claims);
}
