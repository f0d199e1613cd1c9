import { unescape as percentDecode } from "node:querystring";
import { UserError } from "../../base/errors.ts";
import { withoutCredentials } from "../../base/repository-url.ts";
import { entryName } from "../../cache/entries.ts";
import type { SourceSpec } from "../source.ts";

/** The host is up, and refuses access. */
export class AccessDeniedError extends UserError {}

export interface Credentials {
  /** Typed before the `@` of the URL: a user's name, or a token. */
  user?: string;
  /** Typed in the URL, after the user. It is the more particular, so it wins over `token`. */
  password?: string;
  token?: string;
}

/** The credentials of a source at an http or https URL. */
export function credentialsOf(url: URL, { token }: SourceSpec): Credentials {
  const [user, password] = [url.username, url.password].map((part) => percentDecode(part) || undefined);
  // An HTTP client's own complaint would quote the token.
  if (/[^ -~]/.test((token ?? "") + (password ? "" : (user ?? "")))) {
    throw new UserError(
      `The token for ${url.origin} has a line break or a character that is not ASCII; copy it again.`,
    );
  }
  return { user, password, token };
}

/** What to do about a refusal, which depends on what was sent. */
export function refusalAdvice({ location, token, tokenAdvice, scope }: SourceSpec): string {
  if (token) return "check that its token is valid and may read it";
  if (tokenAdvice) return tokenAdvice;
  if (URL.parse(location)?.password) return "check the user and password in its URL";
  return `put a token in ${scope ? "the variable that its tokenEnv names" : "SKILLQUAY_SOURCE_TOKEN"}`;
}

/** Names a URL in the cache. `shown` is its plain form; any secrets that it was typed with count too. */
export function urlDigestOf({ location, urlDigest }: SourceSpec, shown: string): string {
  return urlDigest ?? entryName(withoutCredentials(location) === location ? shown : location);
}

export function basicAuthorization(user = "", password = ""): string {
  return `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}`;
}

/** Tries each credential until one is not denied. The one that works moves to the front, for next time. */
export async function firstAccepted<Item, Result>(
  items: Item[],
  send: (item: Item) => Promise<Result>,
): Promise<Result> {
  let refusal: unknown;
  for (const item of [...items]) {
    try {
      const result = await send(item);
      items.unshift(...items.splice(items.indexOf(item), 1));
      return result;
    } catch (error) {
      if (!(error instanceof AccessDeniedError)) throw error;
      refusal ??= error;
    }
  }
  throw refusal;
}
