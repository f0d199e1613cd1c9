import type { IncomingMessage } from "node:http";
import { describeError, errorCode, UserError } from "../../base/errors.ts";
import { withoutCredentials } from "../../base/repository-url.ts";
import { decodeText, oneLine } from "../../base/text.ts";
import {
  AccessDeniedError,
  basicAuthorization,
  type Credentials,
  credentialsOf,
  firstAccepted,
  refusalAdvice,
} from "../remote/credentials.ts";
import { httpRequest, readUpTo } from "../remote/http-request.ts";
import { viaProxy } from "../remote/proxy.ts";
import { type RetryPolicy, retryUnreachable, UnreachableError, unlessStalled } from "../remote/retry-policy.ts";
import { isSignInPage, isSignInRedirect, signInError } from "../remote/sign-in.ts";
import type { SourceSpec } from "../source.ts";

/**
 * What lets a host answer "not modified". It holds only for the address that gave it. Last-Modified is not used: after
 * a rollback the file is older than our copy, and so would count as not modified.
 */
export interface Validators {
  url: string;
  etag?: string;
}

export interface FileResponse extends Validators {
  status: number;
  /** Absent when the status is not a success, or the body is past its limit. */
  bytes?: Buffer;
}

export interface FileRequest {
  maxBytes: number;
  validators?: Validators;
  /** Statuses that mean a refusal. Object stores also answer 403 for a file that is not there. */
  deniedStatuses: number[];
  /** Tells the file from a sign-in page that came in its place. */
  isExpected(bytes: Buffer): boolean;
  headers?: Record<string, string>;
}

interface Attempt {
  authorization: string | undefined;
  signal: AbortSignal;
  onProgress(): void;
}

const REDIRECTS = [301, 302, 303, 307, 308];
const MAX_REDIRECTS = 8;
const MAX_RETRY_AFTER_MS = 60 * 60 * 1000;

/** By origin, the failure to repeat until the time that its Retry-After gave. */
const backingOff = new Map<string, UnreachableError>();

/** The web host of a built catalog. Credentials go to the origin that was named, and to no other. */
export class ManifestHost {
  /** As it was named, without credentials. */
  readonly location: string;
  readonly #named: URL;
  readonly #advice: string;
  readonly #authorizations: (string | undefined)[];

  constructor(spec: SourceSpec) {
    this.location = withoutCredentials(spec.location);
    const url = URL.parse(spec.location);
    if (!url) throw new UserError(`${oneLine(this.location)} is not a valid URL; percent-encode any password in it.`);
    this.#named = url;
    this.#advice = refusalAdvice(spec);
    this.#authorizations = authorizationsFor(credentialsOf(url, spec));
  }

  get(address: string, request: FileRequest, retryPolicy: RetryPolicy): Promise<FileResponse> {
    const url = new URL(address);
    // A signature or token in the query opens the files beside the manifest too.
    if (url.origin === this.#named.origin) url.search = this.#named.search;
    const send = (authorization: string | undefined) =>
      unlessStalled(withoutQuery(url) + viaProxy(url), retryPolicy, (signal, onProgress) =>
        this.#send(url, request, { authorization, signal, onProgress }),
      );
    return retryUnreachable(() => firstAccepted(this.#authorizations, send), retryPolicy);
  }

  async #send(first: URL, request: FileRequest, attempt: Attempt): Promise<FileResponse> {
    const visited: URL[] = [];
    const signInUrl = () => visited.find((url, index) => index > 0 && isSignInRedirect(first, url));
    try {
      const response = await this.#follow(first, request, attempt, visited);
      const url = visited.at(-1) ?? first;
      const { statusCode: status = 0, headers } = response;
      throwIfBusy(response, url);
      if (request.deniedStatuses.includes(status)) throw this.#refusal(first, url, status);
      const bytes = status < 300 ? await readUpTo(response, request.maxBytes, attempt.onProgress) : undefined;
      const isPage = status < 300 && /html/i.test(headers["content-type"] ?? "");
      const isSuspect = signInUrl() || (isPage && (url.origin !== first.origin || isSignInPage(startOf(bytes))));
      if (isSuspect && status !== 304 && !(bytes && request.isExpected(bytes))) {
        throw signInError(withoutQuery(first), url, this.#advice);
      }
      return { status, bytes, url: withoutQuery(url), etag: headers.etag };
    } catch (error) {
      // Whatever goes wrong at a sign-in page, it was the host that sent us there.
      const signIn = signInUrl();
      throw signIn ? signInError(withoutQuery(first), signIn, this.#advice) : explain(error, visited.at(-1) ?? first);
    }
  }

  /** Follows redirects, and adds each address to `visited`. */
  async #follow(url: URL, request: FileRequest, attempt: Attempt, visited: URL[]): Promise<IncomingMessage> {
    const [first = url] = visited;
    const previous = visited.at(-1) ?? url;
    if (visited.push(url) > MAX_REDIRECTS + 1) {
      throw new UserError(
        `${withoutQuery(first)} redirects more than ${MAX_REDIRECTS} times; check the host's settings.`,
      );
    }
    if (![previous.protocol, "https:"].includes(url.protocol)) {
      throw new UserError(
        `${withoutQuery(previous)} redirects to an address that is not https, which is not followed.`,
      );
    }
    const busy = backingOff.get(url.origin);
    if (busy && busy.retryAt > Date.now()) throw busy;

    const headers = { ...request.headers };
    if (request.validators?.etag && request.validators.url === withoutQuery(url))
      headers["if-none-match"] = request.validators.etag;
    if (attempt.authorization && url.origin === this.#named.origin) headers.authorization = attempt.authorization;
    const response = await httpRequest(url, { headers, signal: attempt.signal });
    const location = REDIRECTS.includes(response.statusCode ?? 0) && response.headers.location;
    return location ? this.#follow(new URL(location, url), request, attempt, visited) : response;
  }

  #refusal(first: URL, url: URL, status: number): AccessDeniedError {
    const isElsewhere = url.origin !== this.#named.origin;
    const advice = isElsewhere
      ? `no token follows ${withoutQuery(first)} to another origin, so name that one`
      : this.#advice;
    // Without a tunnel, a proxy's own refusal looks the same.
    const via = url.protocol === "http:" ? viaProxy(url) : "";
    return new AccessDeniedError(`${withoutQuery(url)}${via} refused access (${status}); ${advice}.`);
  }
}

/** A URL does not say whether what is typed in it is a password or a bearer token, so both are tried. */
function authorizationsFor({ user, password, token }: Credentials): (string | undefined)[] {
  if (password) return [basicAuthorization(user, password), `Bearer ${encodeURI(password)}`];
  if (user) return [`Bearer ${token ?? user}`, basicAuthorization(user, token)];
  return [token && `Bearer ${token}`];
}

const withoutQuery = (url: URL) => url.origin + url.pathname;

const startOf = (bytes?: Buffer) => (bytes ? decodeText(bytes.subarray(0, 256 * 1024)) : "");

function throwIfBusy({ statusCode: status = 0, headers }: IncomingMessage, url: URL): void {
  const retryAt = status >= 400 ? retryTimeOf(headers["retry-after"]) : 0;
  if (retryAt === 0 && status !== 408 && status !== 429 && status < 500) return;
  const failure = new UnreachableError(
    `${withoutQuery(url)}${viaProxy(url)} answered ${status}; try again later.`,
    retryAt,
  );
  if (retryAt > 0) backingOff.set(url.origin, failure);
  throw failure;
}

/** The header holds seconds, or a date. */
function retryTimeOf(header: string | undefined): number {
  if (!header) return 0;
  const time = /^\d+$/.test(header) ? Date.now() + Number(header) * 1000 : Date.parse(header);
  return Math.min(time || 0, Date.now() + MAX_RETRY_AFTER_MS);
}

function explain(error: unknown, url: URL): UserError {
  if (error instanceof UserError) return error;
  const reason = oneLine(describeError(error) || errorCode(error) || "no answer").slice(0, 300);
  if (/certificate/i.test(reason)) {
    return new UserError(`${url.origin} is not trusted (${reason}); for a private CA, set NODE_EXTRA_CA_CERTS.`);
  }
  return new UnreachableError(
    `${withoutQuery(url)}${viaProxy(url)} cannot be reached (${reason}); check the URL and the network.`,
  );
}
