import { oneLine } from "../../base/text.ts";
import { AccessDeniedError } from "./credentials.ts";

const SIGN_IN_PATH = /(^|[/._-])(log[_-]?[io]n|sign[_-]?in|sso|saml2?|oauth2?|oidc|auth(orize|enticate)?)([/._-]|$)/i;
const SIGN_IN_HOST = /^(login|signin|sso|auth|accounts|idp)\./i;
/** OAuth, SAML, and the usual names for the page to come back to. */
const SIGN_IN_QUERY = /[?&](client_id|SAMLRequest|return_?(to|url)|redirect(_?ur[il]|_to)?|next|rd)=/i;

/** Whether a redirect leads to a sign-in page, by the look of its address. A file that has moved keeps its name. */
export function isSignInRedirect(from: URL, to: URL): boolean {
  if (SIGN_IN_QUERY.test(to.search)) return true;
  const nameOf = ({ pathname }: URL) => pathname.split("/").pop();
  return nameOf(from) !== nameOf(to) && (SIGN_IN_PATH.test(to.pathname) || SIGN_IN_HOST.test(to.hostname));
}

export function isSignInPage(html: string): boolean {
  return /<input[^<>]+type=["']?password|<(title|h1)[^<>]*>[^<]*\b(sign|log)[ -]?[io]n\b/i.test(html);
}

/** The page's query is left out, since it may hold a session. */
export function signInError(address: string, page: URL, advice: string): AccessDeniedError {
  const shown = oneLine(page.origin + page.pathname).slice(0, 200);
  const how = shown === address ? "it answers with a sign-in page" : `it redirects to a sign-in page, ${shown}`;
  return new AccessDeniedError(`${address} refused access (${how}); ${advice}.`);
}
