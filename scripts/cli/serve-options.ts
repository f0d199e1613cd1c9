import { InvalidArgumentError, Option } from "commander";
import parseDuration from "parse-duration";
import { UsageError } from "../../catalog/base/errors.ts";
import {
  DEFAULT_DRAIN_TIMEOUT_MS,
  DEFAULT_GROUPS_CLAIM,
  DEFAULT_HOST,
  DEFAULT_PORT,
  DEFAULT_RATE_LIMIT,
  DEFAULT_REQUEST_TIMEOUT_MS,
  DEFAULT_SUBJECT_CLAIM,
  isSecureUrl,
  type SignInOptions,
} from "../../mcp/http/options.ts";
import type { HttpOptions } from "../../mcp/http/server.ts";
import { count } from "./options.ts";

/** Timers fire at once when given more than 24.8 days. */
const MAX_DURATION_MS = 24 * 24 * 3600 * 1000;

/** Each flag is stored under the name of the server's option that it sets. */
export type HttpFlags = Omit<HttpOptions, "live"> & Partial<SignInOptions> & { quiet?: boolean };

function option<Key extends keyof HttpFlags>(
  key: Key,
  flags: string,
  description: string,
  parse: (value: string, earlier?: string[]) => HttpFlags[Key],
): Option {
  return Object.assign(new Option(flags, description), { attributeName: () => key, parseArg: parse });
}

/** Those that mean something only with --oidc-issuer. */
const signInOptions = [
  option(
    "audience",
    "--oidc-audience <audiences>",
    'the "aud" of access tokens (default: $SKILLQUAY_OIDC_AUDIENCE, else --url)',
    nonEmptyList,
  ),
  option(
    "scopes",
    "--oidc-scope <scopes>",
    "the scopes that clients ask for; a token needs one, or a role",
    nonEmptyList,
  ),
  option("roles", "--oidc-role <roles>", "the roles that let a token in without a scope", nonEmptyList),
  option(
    "groupsClaim",
    "--oidc-groups-claim <claim>",
    `the claim that lists a user's groups (default: ${DEFAULT_GROUPS_CLAIM})`,
    notBlank,
  ),
  option(
    "subjectClaim",
    "--oidc-subject-claim <claim>",
    `the claim that names a user (default: ${DEFAULT_SUBJECT_CLAIM})`,
    notBlank,
  ),
  option("tokenIssuer", "--oidc-token-issuer <url>", 'the "iss" of access tokens (default: --oidc-issuer)', notBlank),
];

/** Those that mean something only with --http. */
export const httpOptions = [
  option("port", "--port <port>", `0 takes a free one (default: $PORT, else ${DEFAULT_PORT})`, portNumber),
  option(
    "host",
    "--host <address>",
    `the address to bind (default: $SKILLQUAY_HOST, else ${DEFAULT_HOST})`,
    bindAddress,
  ),
  new Option("--public", "serve anyone who can reach the port, with no SKILLQUAY_AUTH_TOKEN"),
  option("url", "--url <url>", "the public address of /mcp, such as https://skills.example.com/mcp", endpointUrl),
  option("issuer", "--oidc-issuer <url>", "have users sign in with this identity provider; needs --url", issuerUrl),
  ...signInOptions,
  option(
    "allowedHosts",
    "--allowed-host <names>",
    "answer to these host names, and this machine's own, alone",
    listOf(hostName),
  ),
  option("allowedOrigins", "--allowed-origin <origins>", 'let web pages of these origins call, or "*"', listOf(origin)),
  option("trustedProxies", "--trusted-proxy <ranges>", "believe X-Forwarded-For from these addresses", listOf(String)),
  option(
    "rateLimit",
    "--rate-limit <count>",
    `requests a minute from one signed-in user, or else one address; 0 for no limit (default: ${DEFAULT_RATE_LIMIT})`,
    count,
  ),
  option(
    "requestTimeoutMs",
    "--request-timeout <duration>",
    `how long a client may take to send a request (default: ${DEFAULT_REQUEST_TIMEOUT_MS / 1000}s)`,
    duration,
  ),
  option(
    "drainTimeoutMs",
    "--drain-timeout <duration>",
    `how long requests may take to finish after SIGTERM (default: ${DEFAULT_DRAIN_TIMEOUT_MS / 1000}s)`,
    duration,
  ),
  new Option("--quiet", "log no line for each request"),
];

/** The address to bind: the flags, else the environment, else the defaults. */
export function addressOf(flags: Pick<HttpFlags, "host" | "port">): { host: string; port: number } {
  return {
    host: flags.host ?? fromEnvironment("SKILLQUAY_HOST", bindAddress) ?? DEFAULT_HOST,
    port: flags.port ?? fromEnvironment("PORT", portNumber) ?? DEFAULT_PORT,
  };
}

export function signInOf({ issuer, ...flags }: HttpFlags): SignInOptions | undefined {
  if (issuer)
    return { ...flags, issuer, audience: flags.audience ?? fromEnvironment("SKILLQUAY_OIDC_AUDIENCE", nonEmptyList) };
  const stray = signInOptions.find((option) => option.attributeName() in flags);
  if (stray) throw new UsageError(`${stray.long} has no meaning without --oidc-issuer.`);
}

function fromEnvironment<Value>(name: string, parse: (value: string) => Value): Value | undefined {
  const value = process.env[name]?.trim();
  try {
    return value ? parse(value) : undefined;
  } catch (error) {
    throw new UsageError(`${name} is "${value}".`, (error as Error).message);
  }
}

/** For an option that may be repeated, or given values separated by commas. */
export function listOf(parse: (value: string) => string) {
  return (values: string, earlier: string[] = []) => [...earlier, ...(values.match(/[^\s,]+/g) ?? []).map(parse)];
}

/** In milliseconds, from "90s", "5 min", "1h30m", a number of seconds, or "off" for 0. */
export function duration(value: string): number {
  if (/^(off|never)$/i.test(value.trim())) return 0;
  const seconds = /^\s*\.?\d/.test(value) ? parseDuration(value, "s") : null;
  if (seconds === null) throw new InvalidArgumentError('Expected a duration such as "30s", "5m" or "1h30m".');
  if (seconds * 1000 > MAX_DURATION_MS) throw new InvalidArgumentError("Expected at most 24 days.");
  return Math.round(seconds * 1000);
}

export function portNumber(value: string): number {
  if (!/^\d+$/.test(value) || Number(value) > 65535) throw new InvalidArgumentError("Expected a port, 0 to 65535.");
  return Number(value);
}

function bindAddress(value: string): string {
  const address = value.trim().replace(/^\[(.*)\]$/, "$1");
  if (address === "") throw new InvalidArgumentError("Expected an address, such as 127.0.0.1 or 0.0.0.0.");
  return address;
}

/** An unset variable in a deployment file must not switch a check off. */
function notBlank(value: string): string {
  if (value.trim() === "") throw new InvalidArgumentError("Expected a value.");
  return value.trim();
}

function nonEmptyList(values: string, earlier?: string[]): string[] {
  return listOf(String)(notBlank(values.replaceAll(",", " ")), earlier);
}

function secureUrl(value: string): URL {
  const url = URL.parse(value);
  if (!url || !isSecureUrl(url))
    throw new InvalidArgumentError("Expected an https URL. Plain http is for loopback only.");
  if (url.href !== url.origin + url.pathname) throw new InvalidArgumentError("Expected no user, query or fragment.");
  return url;
}

/** Providers often show the address of their metadata, which starts with the issuer. */
function issuerUrl(value: string): string {
  return secureUrl(value).href.replace(/\/(\.well-known\/openid-configuration)?$/, "");
}

function endpointUrl(value: string): string {
  const { origin, pathname } = secureUrl(value);
  if (pathname === "/") throw new InvalidArgumentError(`Expected the endpoint's whole address, such as ${origin}/mcp.`);
  return origin + pathname.replace(/\/$/, "");
}

/** As a Host header is compared: lower case, with no scheme or port. */
function hostName(value: string): string {
  const name = URL.parse(value.includes("://") ? value : `http://${value}`)?.hostname;
  if (!name || name.includes("*")) throw new InvalidArgumentError("Expected a host name, such as skills.example.com.");
  return name;
}

/** As a browser sends it. */
function origin(value: string): string {
  if (value === "*") return value;
  const url = URL.parse(value);
  if (!url?.host || url.host.includes("*")) {
    throw new InvalidArgumentError('Expected an origin, such as https://app.example.com, or "*".');
  }
  return `${url.protocol}//${url.host}`;
}
