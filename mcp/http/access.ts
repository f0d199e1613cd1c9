import type { IncomingMessage } from "node:http";
import { isIPv6 } from "node:net";
import ipaddr from "ipaddr.js";
import proxyAddress from "proxy-addr";
import { describeError, UsageError } from "../../catalog/base/errors.ts";
import { counted } from "../../catalog/base/text.ts";
import type { SignIn } from "./auth/sign-in.ts";
import { StaticTokens } from "./auth/static-tokens.ts";
import { type AccessOptions, DEFAULT_RATE_LIMIT, type Identity, isLoopback } from "./options.ts";
import { RateLimit } from "./rate-limit.ts";
import { isRefusal, type Refusal, tooManyRequests } from "./replies.ts";

/** A caller with a static token, or on a server that asks for none. */
const ANONYMOUS: Identity = { groups: [] };
const JWT_START = /^eyJ[\w-]+\./;

/** Decides who is served. */
export class Access {
  readonly needsToken: boolean;
  readonly signIn: SignIn | undefined;
  /** Undefined when any Host will do. */
  readonly #hosts: ReadonlySet<string> | undefined;
  readonly #isLocalOnly: boolean;
  readonly #origins: ReadonlySet<string>;
  readonly #isProxy: ReturnType<typeof proxyAddress.compile>;
  readonly #requests: RateLimit;
  readonly #staticTokens: StaticTokens | undefined;

  constructor(options: AccessOptions, signIn?: SignIn) {
    const { allowedHosts = [], tokens = [], rateLimit = DEFAULT_RATE_LIMIT } = options;
    this.needsToken = tokens.length > 0 || signIn !== undefined;
    this.#isLocalOnly = !this.needsToken && !options.public;
    // The Host check stops a web page that points its own name at this machine. That page has no token,
    // and on a public server nothing to gain, so there the check is made only when names are given.
    const checksHost = allowedHosts.length > 0 || this.#isLocalOnly;
    this.#hosts = checksHost ? new Set(allowedHosts) : undefined;
    this.#origins = new Set(options.allowedOrigins);
    this.#isProxy = compileProxies(options.trustedProxies ?? []);
    this.#requests = new RateLimit(rateLimit);
    this.signIn = signIn;
    this.#staticTokens = tokens.length > 0 ? new StaticTokens(tokens) : undefined;
  }

  /** The address that limits are kept for. One IPv6 client has a whole /64 to choose from. */
  clientOf(request: IncomingMessage): string {
    const address = proxyAddress(request, this.#isProxy) ?? "";
    if (!isIPv6(address)) return withoutPort(address);
    const parsed = ipaddr.process(address.replace(/%.*/, ""));
    if (!(parsed instanceof ipaddr.IPv6)) return parsed.toString();
    return `${parsed.toNormalizedString().split(":", 4).join(":")}::/64`;
  }

  /** Makes every check. A caller who has signed in has a rate of their own, and all others share their address's. */
  async admit(request: IncomingMessage, client: string): Promise<{ identity?: Identity; refusal?: Refusal }> {
    const result = await this.identify(request, client);
    if (isRefusal(result)) return { refusal: this.#checkRate(client) ?? result };
    return { identity: result, refusal: this.#checkRate(client, result.subject) };
  }

  /** Makes every check but the rate. */
  async identify(request: IncomingMessage, client: string): Promise<Identity | Refusal> {
    const refusal = this.#checkHost(request) ?? this.checkOrigin(request);
    if (refusal) return refusal;
    const token = /^Bearer +(.+)$/i.exec(request.headers.authorization ?? "")?.[1];
    if (!this.signIn) return this.#staticTokens?.check(token, client) ?? ANONYMOUS;
    // Every sign-in starts with a 401, and nobody can guess a signature, so these do not count as wrong guesses.
    if (!token || !this.#staticTokens || JWT_START.test(token)) {
      const result = await this.signIn.identify(token);
      return isRefusal(result) && token && this.#staticTokens?.includes(token) ? ANONYMOUS : result;
    }
    const wrongToken = this.#staticTokens.check(token, client);
    return wrongToken?.status === 401 ? this.signIn.identify(token) : (wrongToken ?? ANONYMOUS);
  }

  /** The checks for a path that needs no token. */
  checkOpenPath(request: IncomingMessage, client: string, subject?: string): Refusal | undefined {
    return this.#checkRate(client, subject) ?? this.#checkHost(request);
  }

  #checkRate(client: string, subject?: string): Refusal | undefined {
    const wait = this.#requests.take(subject === undefined ? client : `subject ${subject}`);
    if (wait === 0) return undefined;
    const who = subject === undefined ? "This address" : "This user";
    const limit = counted(this.#requests.perMinute, "request");
    return tooManyRequests(`${who} is past the limit of ${limit} a minute (--rate-limit).`, wait);
  }

  #checkHost({ headers, socket }: IncomingMessage): Refusal | undefined {
    // An app that we are mounted in may listen on any address, and a caller can send any Host.
    if (this.#isLocalOnly && !isLoopback(socket.remoteAddress ?? "localhost")) {
      return { status: 403, message: "This server answers other machines only if it has a token or is public." };
    }
    const name = URL.parse(`http://${headers.host ?? ""}`)?.hostname;
    if (!name) return { status: 400, message: "The Host header is missing or malformed." };
    if (!this.#hosts || this.#hosts.has(name) || isLoopback(name)) return undefined;
    return { status: 403, message: `This server does not answer to the name ${name}; add it with --allowed-host.` };
  }

  /** An origin that merely equals the Host earns no trust: so does that of a page that has rebound its name. */
  checkOrigin({ headers: { origin } }: IncomingMessage): Refusal | undefined {
    if (!origin || this.sharesWith(origin) || isLoopback(URL.parse(origin)?.hostname ?? "")) return undefined;
    return { status: 403, message: "Pages of this origin may not call this server; add it with --allowed-origin." };
  }

  /** Whether a browser may let pages of this origin read our replies. */
  sharesWith(origin: string): boolean {
    return this.#origins.has(origin) || this.#origins.has("*");
  }
}

function compileProxies(proxies: readonly string[]): ReturnType<typeof proxyAddress.compile> {
  try {
    return proxyAddress.compile([...proxies]);
  } catch (error) {
    throw new UsageError(`--trusted-proxy takes addresses and ranges such as 10.0.0.0/8 (${describeError(error)}).`);
  }
}

/** Some proxies forward the client's port too. The length is bounded, since the result is remembered. */
function withoutPort(address: string): string {
  return address.replace(/:\d+$/, "").slice(0, 64);
}
