import type { IncomingMessage } from "node:http";
import { digestOf } from "../../base/digest.ts";
import { describeError, errorCode, UserError } from "../../base/errors.ts";
import { withoutCredentials } from "../../base/repository-url.ts";
import { oneLine } from "../../base/text.ts";
import {
  AccessDeniedError,
  basicAuthorization,
  type Credentials,
  credentialsOf,
  firstAccepted,
  TOKEN_ADVICE,
} from "../remote/credentials.ts";
import { type RetryPolicy, retryUnreachable, UnreachableError, unlessStalled } from "../remote/retry-policy.ts";
import type { SourceSpec } from "../source.ts";
import { httpGet, readUpTo } from "./http-get.ts";

/** What lets a host answer "not modified". It holds only for the address that gave it. */
export interface Validators {
  url: string;
  /** The digest of its query, which may be a secret. */
  query?: string;
  etag?: string;
  lastModified?: string;
}

export interface Answer extends Validators {
  status: number;
  /** Absent when the status is not a success, or the body is past its limit. */
  bytes?: Buffer;
}

interface Question {
  maxBytes: number;
  unless?: Validators;
  /** Statuses that mean a refusal. Object stores also answer 403 for a file that is not there. */
  refusals: number[];
}

const REDIRECTS = [301, 302, 303, 307, 308];
const MAX_REDIRECTS = 8;
const MAX_RETRY_AFTER_MS = 60 * 60 * 1000;

/** By origin, the refusal that stands until the time that its Retry-After gave. */
const backingOff = new Map<string, UnreachableError>();

/** The web host of a built catalog. Credentials go to the origin that was named, and to no other. */
export class ManifestHost {
  /** As it was named, without credentials. */
  readonly location: string;
  readonly #named: URL;
  readonly #authorizations: (string | undefined)[];

  constructor(spec: SourceSpec) {
    this.location = withoutCredentials(spec.location);
    const url = URL.parse(spec.location);
    if (!url) throw new UserError(`${oneLine(this.location)} is not a valid URL; percent-encode any password in it.`);
    this.#named = url;
    this.#authorizations = authorizationsFor(credentialsOf(url, spec));
  }

  get(address: string, question: Question, retryPolicy: RetryPolicy): Promise<Answer> {
    const url = new URL(address);
    // A signature or token in the query opens the files beside the manifest too.
    if (url.origin === this.#named.origin) url.search = this.#named.search;
    const ask = (authorization: string | undefined) =>
      unlessStalled(shown(url), retryPolicy, async (signal, onProgress) => {
        try {
          const [response, answered] = await this.#follow(url, question, authorization, signal);
          const { statusCode: status = 0 } = response;
          const bytes = status < 300 ? await readUpTo(response, question.maxBytes, onProgress) : undefined;
          return { status, bytes, ...validatorsOf(response, answered) };
        } catch (error) {
          throw explain(error, url);
        }
      });
    return retryUnreachable(() => firstAccepted(this.#authorizations, ask), retryPolicy);
  }

  async #follow(first: URL, question: Question, authorization: string | undefined, signal: AbortSignal) {
    let url = first;
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const standing = backingOff.get(url.origin);
      if (standing && standing.retryAt > Date.now()) throw standing;
      const headers = conditionsFor(url, question.unless);
      if (authorization && url.origin === this.#named.origin) headers.authorization = authorization;
      const response = await httpGet(url, headers, signal);
      const location = REDIRECTS.includes(response.statusCode ?? 0) && response.headers.location;
      if (!location) return [unlessRefused(response, url, question), url] as const;
      const next = URL.parse(location, url.href);
      if (!next || ![url.protocol, "https:"].includes(next.protocol)) {
        throw new UserError(`${shown(url)} redirects to an address that is not https, which is not followed.`);
      }
      url = next;
    }
    throw new UserError(`${shown(first)} redirects more than ${MAX_REDIRECTS} times; check the host's settings.`);
  }
}

/** A URL does not say whether what is typed in it is a password or a bearer token, so both are tried. */
function authorizationsFor({ user, password, token }: Credentials): (string | undefined)[] {
  if (password) return [basicAuthorization(user, password), `Bearer ${encodeURI(password)}`];
  if (user) return [`Bearer ${token ?? user}`, basicAuthorization(user, token)];
  return [token && `Bearer ${token}`];
}

const shown = (url: URL) => url.origin + url.pathname;

function conditionsFor(url: URL, unless?: Validators): Record<string, string> {
  if (unless?.url !== shown(url) || unless.query !== digestOf(url.search)) return {};
  if (unless.etag) return { "if-none-match": unless.etag };
  return unless.lastModified ? { "if-modified-since": unless.lastModified } : {};
}

function validatorsOf({ headers }: IncomingMessage, url: URL): Validators {
  const { etag, date = "", "last-modified": lastModified = "" } = headers;
  // Dates count whole seconds, so that of a file written this very second would not tell it from the next.
  const isSettled = Date.parse(date) > Date.parse(lastModified);
  return { url: shown(url), query: digestOf(url.search), etag, lastModified: isSettled ? lastModified : undefined };
}

function unlessRefused(response: IncomingMessage, url: URL, { refusals }: Question): IncomingMessage {
  const { statusCode: status = 0, headers } = response;
  const retryAt = status >= 400 ? retryTimeOf(headers["retry-after"]) : 0;
  if (retryAt > 0 || status === 408 || status === 429 || status >= 500) {
    const failure = new UnreachableError(`${shown(url)} answered ${status}; try again later.`, retryAt);
    if (retryAt > 0) backingOff.set(url.origin, failure);
    throw failure;
  }
  if (refusals.includes(status))
    throw new AccessDeniedError(`${shown(url)} refused access (${status}); put ${TOKEN_ADVICE}.`);
  return response;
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
  return new UnreachableError(`${shown(url)} cannot be reached (${reason}); check the URL and the network.`);
}
