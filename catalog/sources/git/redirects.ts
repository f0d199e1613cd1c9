// git does not say where a host redirected it, except in its trace of HTTP headers. The trace hides credentials, and
// goes only to us.
import { isSignInRedirect } from "../remote/sign-in.ts";

export const TRACE_HEADERS = { GIT_TRACE_CURL: "1", GIT_TRACE_CURL_NO_DATA: "1" };

const REFS_PATH = /\/info\/refs$/;

/** The sign-in page that git was sent to, if any, and otherwise the repository's new address. */
export function redirectsIn(stderr: string, address: string): { signIn?: URL; target?: string } {
  const first = URL.parse(`${address}/info/refs`);
  let last: URL | undefined;
  for (const [, location = ""] of stderr.matchAll(/<= Recv header: location: *(\S+)/gi)) {
    const next = first && URL.parse(location, (last ?? first).href);
    if (!next) break;
    if (isSignInRedirect(first, next)) return { signIn: next };
    last = next;
  }
  if (!last) return {};
  if (REFS_PATH.test(last.pathname)) return { target: last.origin + last.pathname.replace(REFS_PATH, "") };
  // A page of another site, in place of the refs, is that of an identity provider.
  return last.hostname === first?.hostname && last.port === first.port ? {} : { signIn: last };
}

export function withoutTrace(stderr: string): string {
  return stderr.replace(/\d\d:\d\d:\d\d\.\d{6} http\.c:.*\n?/g, "");
}
