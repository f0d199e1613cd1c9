import { BlockList, isIP } from "node:net";
import { UserError } from "../../catalog/base/errors.ts";

export const DEFAULT_HOST = "127.0.0.1";
export const DEFAULT_PORT = 3000;
/** Requests a minute: enough for a thousand agents behind one address, each calling once a second. */
export const DEFAULT_RATE_LIMIT = 60_000;
export const DEFAULT_REQUEST_TIMEOUT_MS = 30_000;
export const DEFAULT_DRAIN_TIMEOUT_MS = 8_000;

/** Who may call the server. With none of it set: programs on this machine. */
export interface AccessOptions {
  /** The address to bind. */
  host?: string;
  /** Clients must present one of these. */
  tokens?: readonly string[];
  /** Consent to serve, with no token, whoever can reach the server. */
  public?: boolean;
  /** Host names to answer to, beside this machine's own. */
  allowedHosts?: readonly string[];
  /** The origins of web pages that may call, or "*". */
  allowedOrigins?: readonly string[];
  /** The addresses or ranges of the proxies whose X-Forwarded-For is believed. */
  trustedProxies?: readonly string[];
  /** Requests a minute from one address; 0 for no limit. */
  rateLimit?: number;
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

/** Refuses to let other machines read the catalog unless the operator chose who may. */
export function checkExposure({ host = DEFAULT_HOST, tokens = [], public: isPublic }: AccessOptions): void {
  if (isLoopback(host) || tokens.length > 0 || isPublic) return;
  throw new UserError(
    `Serving on ${host} would let anyone who can reach it read every skill; set SKILLQUAY_AUTH_TOKEN, or pass --public.`,
  );
}

/** The tokens in a list separated by commas or lines. An empty one is none, and a passphrase is one, not several. */
export function tokensIn(list = ""): string[] {
  return list.split(/[,\n]/).flatMap((token) => token.trim() || []);
}
