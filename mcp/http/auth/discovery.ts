import type { JSONWebKeySet } from "jose";
import * as z from "zod";
import { UserError } from "../../../catalog/base/errors.ts";
import { shortenForMessage } from "../../../catalog/base/text.ts";
import { httpRequest, readUpTo } from "../../../catalog/sources/remote/http-request.ts";
import { isSecureUrl } from "../options.ts";

const TIMEOUT_MS = 5000;
const MAX_DOCUMENT_BYTES = 1024 * 1024;

const metadataSchema = z.object({ issuer: z.string(), jwks_uri: z.url() });
const keySetSchema = z.object({ keys: z.array(z.looseObject({ kty: z.string() })) });

export interface Discovered {
  /** Exactly as the provider spells it. */
  issuer: string;
  keySet: JSONWebKeySet;
}

/** Fetches an identity provider's signing keys, by OpenID Connect Discovery or else RFC 8414. */
export async function discover(issuer: string): Promise<Discovered> {
  const base = withoutSlash(issuer);
  const { origin, pathname } = new URL(base);
  const openIdUrl = `${base}/.well-known/openid-configuration`;
  const metadata =
    (await getJson(openIdUrl, metadataSchema)) ??
    (await getJson(`${origin}/.well-known/oauth-authorization-server${withoutSlash(pathname)}`, metadataSchema));
  if (!metadata) throw new UserError(`There is no provider metadata at ${openIdUrl}.`, "Check --oidc-issuer.");
  if (withoutSlash(metadata.issuer) !== base) {
    throw new UserError(
      `The provider says that its issuer is ${shortenForMessage(metadata.issuer)}.`,
      "Check --oidc-issuer.",
    );
  }
  if (!isSecureUrl(new URL(metadata.jwks_uri))) throw new UserError(`${metadata.jwks_uri} is not an https address.`);

  const keySet = await getJson(metadata.jwks_uri, keySetSchema);
  if (!keySet) throw new UserError(`There is no key set at ${metadata.jwks_uri}.`);
  const keys = keySet.keys.filter(({ kty, use = "sig" }) => use === "sig" && ["RSA", "EC", "OKP"].includes(kty));
  if (keys.length === 0) throw new UserError(`The key set at ${metadata.jwks_uri} has no signing key.`);
  return { issuer: metadata.issuer, keySet: { keys } };
}

/** Undefined when the address has no such document. */
async function getJson<Value>(url: string, schema: z.ZodType<Value>): Promise<Value | undefined> {
  const response = await httpRequest(new URL(url), {
    headers: { accept: "application/json" },
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  try {
    if (response.statusCode === 404) return undefined;
    if (response.statusCode !== 200) throw new UserError(`${url} answered ${response.statusCode}.`);
    const bytes = await readUpTo(response, MAX_DOCUMENT_BYTES, () => {});
    return schema.parse(JSON.parse(new TextDecoder().decode(bytes)));
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof z.ZodError) return undefined;
    throw error;
  } finally {
    response.destroy();
  }
}

const withoutSlash = (url: string) => url.replace(/\/$/, "");
