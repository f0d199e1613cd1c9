import { BlockList, isIP } from "node:net";
import { UsageError, UserError } from "../../catalog/base/errors.ts";

export const DEFAULT_HOST = "127.0.0.1";
export const DEFAULT_PORT = 3000;
/** Requests a minute: enough for a thousand agents behind one address, each calling once a second. */
export const DEFAULT_RATE_LIMIT = 60_000;
export const DEFAULT_REQUEST_TIMEOUT_MS = 30_000;
export const DEFAULT_DRAIN_TIMEOUT_MS = 8_000;
export const DEFAULT_GROUPS_CLAIM = "groups";
export const DEFAULT_SUBJECT_CLAIM = "sub";

export interface SignInOptions {
  /** The identity provider that clients sign in with. */
  issuer: string;
  /** The `iss` of its access tokens, where that is not `issuer`. */
  tokenIssuer?: string;
  /** The `aud` of its access tokens, or several, where that is not the server's `url`. */
  audience?: string | string[];
  /** What clients should ask the provider for. A token needs one of these, or one of `roles`. */
  scopes?: string[];
  roles?: string[];
  groupsClaim?: string;
  subjectClaim?: string;
}

/** Who may call the server. With none of it set: programs on this machine. */
export interface AccessOptions {
  /** The address to bind. */
  host?: string;
  /** Clients must present one of these. */
  tokens?: readonly string[];
  /** Clients may also present an identity provider's access token. It needs `url`. */
  signIn?: SignInOptions;
  /** The public address of /mcp. */
  url?: string;
  /** They protect archive links. The first makes new links. */
  linkSecrets?: readonly string[];
  /** Consent to serve, with no token, whoever can reach the server. */
  public?: boolean;
  /** Host names to answer to, beside this machine's own. */
  allowedHosts?: readonly string[];
  /** The origins of web pages that may call, or "*". */
  allowedOrigins?: readonly string[];
  /** The addresses or ranges of the proxies whose X-Forwarded-For is believed. */
  trustedProxies?: readonly string[];
  /** Requests a minute from one caller; 0 for no limit. */
  rateLimit?: number;
}

/** What a request's token says about its caller. */
export interface Identity {
  /** Set when the caller has signed in. */
  subject?: string;
  groups: readonly string[];
  /** In seconds since 1970. */
  expiresAt?: number;
}

export type Log = (level: "info" | "warn" | "error", event: string, fields?: Record<string, unknown>) => void;

const loopback = new BlockList();
loopback.addSubnet("127.0.0.0", 8);
loopback.addAddress("::1", "ipv6");

export function isLoopback(host: string): boolean {
  const address = host.replace(/^\[(.*)\]$/, "$1");
  const family = isIP(address);
  return family === 0 ? host.toLowerCase() === "localhost" : loopback.check(address, family === 4 ? "ipv4" : "ipv6");
}

/** Whether tokens and keys can safely travel to and from this address. */
export function isSecureUrl({ protocol, hostname }: URL): boolean {
  return protocol === "https:" || (protocol === "http:" && isLoopback(hostname));
}

/** Refuses to let other machines read the catalog unless the operator chose who may. */
export function checkExposure({
  host = DEFAULT_HOST,
  tokens = [],
  signIn,
  url,
  public: isPublic,
}: AccessOptions): void {
  if (signIn && !url) {
    throw new UsageError(
      "--oidc-issuer needs --url: this server's public address, such as https://skills.example.com/mcp.",
    );
  }
  if (isLoopback(host) || tokens.length > 0 || signIn || isPublic) return;
  throw new UserError(
    `Serving on ${host} would let anyone who can reach it read every skill; set SKILLQUAY_AUTH_TOKEN, or pass --public.`,
    "To have people sign in, pass --oidc-issuer.",
  );
}

const MIN_LINK_SECRET_LENGTH = 32;

export function linkSecretsIn(list: string | undefined): string[] {
  const secrets = tokensIn(list);
  if (secrets.every(({ length }) => length >= MIN_LINK_SECRET_LENGTH)) return secrets;
  throw new UserError(
    `SKILLQUAY_LINK_SECRET must have at least ${MIN_LINK_SECRET_LENGTH} characters.`,
    "Make one with: openssl rand -hex 32",
  );
}

/** The tokens in a list separated by commas or lines. An empty one is none, and a passphrase is one, not several. */
export function tokensIn(list = ""): string[] {
  return list.split(/[,\n]/).flatMap((token) => token.trim() || []);
}
