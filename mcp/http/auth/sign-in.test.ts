import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from "jose";
import { afterEach, describe, expect, test, vi } from "vitest";
import { start } from "../../../test/support/http-server.ts";
import { connectHttp } from "../../../test/support/mcp.ts";
import { eventually, ping, send } from "../../../test/support/serve.ts";
import { startTokenIssuer } from "../../../test/support/token-issuer.ts";
import { KEY_COOLDOWN_MS, KEY_REFRESH_MS } from "./provider.ts";
import { SignIn } from "./sign-in.ts";
import { MAX_FAILURES_PER_MINUTE } from "./static-tokens.ts";

const PUBLIC_URL = "https://skills.example.com/team/mcp";
const METADATA_PATH = "/.well-known/oauth-protected-resource/team/mcp";
const issuer = await startTokenIssuer(PUBLIC_URL);
const stranger = await startTokenIssuer(PUBLIC_URL);
const now = () => Math.floor(Date.now() / 1000);

afterEach(() => vi.useRealTimers());

async function startWith({ url: issuerUrl } = issuer, { signIn, ...options } = {}) {
  const server = await start({ url: PUBLIC_URL, signIn: { issuer: issuerUrl, ...signIn }, ...options });
  const call = (token) => ping(server.url, token && { authorization: `Bearer ${token}` });
  const warnings = () => server.logs.filter(({ event }) => event === "warning").map(({ message }) => message);
  return { ...server, call, warnings, statusOf: async (token) => (await call(token)).status };
}

test("a 401 leads to the metadata, which names the provider", async () => {
  const { url, call } = await startWith(issuer, { signIn: { scopes: ["skills"] } });
  const { status, headers } = await call();
  expect(status).toBe(401);
  expect(headers["www-authenticate"]).toContain(
    `scope="skills", resource_metadata="https://skills.example.com${METADATA_PATH}"`,
  );
  for (const path of [METADATA_PATH, "/.well-known/oauth-protected-resource"]) {
    expect(JSON.parse((await send(url + path)).body)).toMatchObject({
      resource: PUBLIC_URL,
      authorization_servers: [issuer.url],
      scopes_supported: ["skills"],
    });
  }
  expect((await send((await start()).url + METADATA_PATH)).status).toBe(404);
});

describe("a token is refused", () => {
  const claims = { sub: "ada", iss: issuer.url, aud: PUBLIC_URL, exp: now() + 3600 };
  const withPublicKeyAsSecret = () => {
    const [key] = issuer.state.keys;
    return new SignJWT(claims).setProtectedHeader({ alg: "HS256", kid: key.kid }).sign(Buffer.from(key.n));
  };
  const withOtherClaims = async () => {
    const [token, other] = [await issuer.sign(claims), await issuer.sign({ ...claims, sub: "bo" })];
    return token.split(".").with(1, other.split(".")[1]).join(".");
  };

  test.each([
    ["for another audience", () => issuer.sign({ ...claims, aud: "https://other.example.com/mcp" }), '"aud"'],
    ["with no audience", () => issuer.sign({ ...claims, aud: undefined }), '"aud"'],
    ["from another issuer", () => issuer.sign({ ...claims, iss: stranger.url }), '"iss"'],
    ["just after it expires", () => issuer.sign({ ...claims, exp: now() - 1 }), "expired"],
    ["with no expiry", () => issuer.sign({ ...claims, exp: undefined }), '"exp"'],
    ["before its time", () => issuer.sign({ ...claims, nbf: now() + 600 }), '"nbf"'],
    ["with no subject", () => issuer.sign({ ...claims, sub: undefined }), '"sub"'],
    ["when another key signed it", () => stranger.sign(claims), "not signed by"],
    ["when its claims were changed", withOtherClaims, "not signed by"],
    ["when it is unsigned", () => new UnsecuredJWT(claims).encode(), "not signed by"],
    ["with a symmetric algorithm", withPublicKeyAsSecret, "not signed by"],
    ["when it is opaque", () => "2YotnFZFEjr1zCsicMWpAA", "not a signed JWT"],
  ])("%s", async (_, makeToken, reason) => {
    const { call, statusOf } = await startWith();
    expect(await statusOf(await issuer.sign(claims))).toBe(200);
    const token = await makeToken();
    // The second answer may come from what the server remembers.
    for (const { status, headers, body } of [await call(token), await call(token)]) {
      expect([status, headers["www-authenticate"]]).toEqual([401, expect.stringContaining("resource_metadata=")]);
      expect(JSON.parse(body).error.message).toContain(reason);
    }
  });
});

test("the audience and the issuer of tokens can differ from the addresses", async () => {
  const signIn = { audience: "client-id", tokenIssuer: "https://tokens.example.com/v2.0" };
  const { statusOf } = await startWith(issuer, { signIn });
  expect(await statusOf(await issuer.sign({ sub: "ada", aud: ["other", "client-id"], iss: signIn.tokenIssuer }))).toBe(
    200,
  );
  expect(await statusOf(await issuer.sign({ sub: "ada", iss: signIn.tokenIssuer }))).toBe(401);
  expect(await statusOf(await issuer.sign({ sub: "ada", aud: "client-id" }))).toBe(401);
});

test.each([
  [{}, { groups: ["a", 7, "b"] }, { subject: "ada", groups: ["a", "b"] }],
  [{}, { groups: "sales team" }, { groups: ["sales team"] }],
  [{}, { groups: { a: true } }, { groups: [] }],
  [{ groupsClaim: "realm_access.roles" }, { realm_access: { roles: ["a"] }, groups: ["b"] }, { groups: ["a"] }],
  [{ groupsClaim: "https://example.com/groups" }, { "https://example.com/groups": ["a"] }, { groups: ["a"] }],
  [{ subjectClaim: "oid" }, { oid: "1234" }, { subject: "1234", groups: [] }],
])("with %j, the claims %j give %j", async (options, claims, identity) => {
  const signIn = new SignIn(PUBLIC_URL, { issuer: issuer.url, ...options }, () => {});
  const token = await issuer.sign({ sub: "ada", ...claims });
  expect([await signIn.identify(token), await signIn.identify(token)]).toMatchObject([identity, identity]);
  signIn.provider.close();
});

const ENTRA = { scopes: [`${PUBLIC_URL}/skills`, "offline_access"], roles: ["Skills.Read"] };

test.each([
  [{ scopes: ["skills", "admin"] }, { scope: "openid skills" }, 200],
  [{ scopes: ["skills"] }, { scp: ["skills"] }, 200],
  [{ scopes: ["skills"] }, { scope: "skills.write other/skills", roles: ["skills"] }, 403],
  [{ scopes: ["skills/read"] }, { scope: "read" }, 403],
  [{ scopes: ["openid"] }, {}, 200],
  [{ roles: ["reader"] }, { realm_access: { roles: ["reader"] } }, 200],
  [{ roles: ["reader"] }, { scope: "reader" }, 403],
  [ENTRA, { scp: "other skills" }, 200],
  [ENTRA, { roles: ["Skills.Read"] }, 200],
  [ENTRA, { scp: "offline_access", roles: ["Other"] }, 403],
  [ENTRA, {}, 403],
  [{ scopes: ["api://server/.default"] }, { scp: "skills" }, 200],
  [{ scopes: ["api://server/.default"] }, { scp: "" }, 403],
])("with %j, a token with %j gets %i", async (signIn, claims, status) => {
  const { call } = await startWith(issuer, { signIn });
  const token = await issuer.sign({ sub: "ada", ...claims });
  for (const reply of [await call(token), await call(token)]) {
    expect(reply.status).toBe(status);
    if (status === 403) expect(reply.headers["www-authenticate"]).toContain('error="insufficient_scope"');
  }
});

describe("the provider's keys", () => {
  test.each([undefined, "unlisted"])("several may have no id, and rotate, for tokens with the id %s", async (kid) => {
    vi.useFakeTimers({ toFake: ["Date"] });
    const provider = await startTokenIssuer(PUBLIC_URL);
    const pairs = await Promise.all([1, 2, 3, 4].map(() => generateKeyPair("ES256")));
    const keys = await Promise.all(pairs.map(({ publicKey }) => exportJWK(publicKey)));
    const claims = { sub: "ada", iss: provider.url, aud: PUBLIC_URL, exp: now() + 3600 };
    const sign = (at) => new SignJWT(claims).setProtectedHeader({ alg: "ES256", kid }).sign(pairs[at].privateKey);
    provider.state.keys = keys.slice(0, 2);
    const { statusOf } = await startWith(provider);
    expect([await statusOf(await sign(0)), await statusOf(await sign(1))]).toEqual([200, 200]);
    provider.state.keys = keys.slice(1, 3);
    vi.setSystemTime(Date.now() + KEY_COOLDOWN_MS);
    for (const [at, status] of [
      [2, 200],
      [1, 200],
      [0, 401],
      [3, 401],
    ])
      expect(await statusOf(await sign(at))).toBe(status);
  });

  test.each([[[]], [[{ kty: "RSA", use: "enc" }, { kty: "oct" }]]])("the key set %j replaces none", async (keys) => {
    vi.useFakeTimers({ toFake: ["Date"] });
    const provider = await startTokenIssuer(PUBLIC_URL);
    const { statusOf, warnings } = await startWith(provider);
    expect(await statusOf(await provider.sign({ sub: "ada" }))).toBe(200);
    provider.state.keys = keys;
    vi.setSystemTime(Date.now() + KEY_COOLDOWN_MS);
    expect(await statusOf(await stranger.sign({ sub: "bo" }))).toBe(401);
    expect(await statusOf(await provider.sign({ sub: "bo" }))).toBe(200);
    expect(warnings()).toEqual([expect.stringMatching(/^The known keys stay in use.*no signing key/)]);
  });

  test("a new key works at once, and a removed one stops, for tokens in use too", async () => {
    vi.useFakeTimers({ toFake: ["setInterval"] });
    const provider = await startTokenIssuer(PUBLIC_URL);
    const { statusOf } = await startWith(provider);
    const old = await provider.sign({ sub: "ada" });
    await provider.rotate();
    const fresh = await provider.sign({ sub: "ada" });
    expect([await statusOf(fresh), await statusOf(old)]).toEqual([200, 200]);
    provider.state.keys.shift();
    vi.advanceTimersByTime(KEY_REFRESH_MS);
    await eventually(async () => expect(await statusOf(old)).toBe(401));
    expect(await statusOf(fresh)).toBe(200);
  });

  test("known keys serve while the provider is down, and unknown ones cause one fetch", async () => {
    vi.useFakeTimers({ toFake: ["Date"] });
    const provider = await startTokenIssuer(PUBLIC_URL);
    const { statusOf, warnings } = await startWith(provider);
    const unknown = await stranger.sign({ sub: "ada" });
    for (let turn = 0; turn < 5; turn++) expect(await statusOf(unknown)).toBe(401);
    expect(provider.state.keyFetches).toBe(2);

    provider.state.isDown = true;
    vi.setSystemTime(Date.now() + 24 * 3600 * 1000);
    expect([await statusOf(unknown), await statusOf(await provider.sign({ sub: "bo" }))]).toEqual([401, 200]);
    expect(warnings()).toEqual([expect.stringMatching(/^The known keys stay in use.* answered 503/)]);
  });

  test("with none, only static tokens are served, until the provider is back", async () => {
    vi.useFakeTimers({ toFake: ["Date"] });
    const provider = await startTokenIssuer(PUBLIC_URL);
    provider.state.isDown = true;
    const { statusOf } = await startWith(provider, { tokens: ["machine"] });
    const token = await provider.sign({ sub: "ada" });
    expect([await statusOf(token), await statusOf("machine"), await statusOf()]).toEqual([503, 200, 401]);
    provider.state.isDown = false;
    vi.setSystemTime(Date.now() + KEY_COOLDOWN_MS);
    expect(await statusOf(token)).toBe(200);
  });

  test.each([
    [{ issuer: stranger.url }, "says that its issuer is"],
    [{ jwks_uri: "ftp://127.0.0.1/keys" }, "is not an https address"],
    [{ jwks_uri: undefined }, "no provider metadata"],
  ])("none are taken from metadata with %j", async (metadata, warning) => {
    const provider = await startTokenIssuer(PUBLIC_URL);
    provider.state.metadata = metadata;
    const { statusOf, warnings } = await startWith(provider);
    expect(await statusOf(await provider.sign({ sub: "ada" }))).toBe(503);
    expect(warnings()).toEqual([expect.stringContaining(warning)]);
  });
});

describe("rates", () => {
  test("each user has their own, whatever their address and token", async () => {
    const { statusOf } = await startWith(issuer, { rateLimit: 1 });
    expect([await statusOf(), await statusOf()]).toEqual([401, 429]);
    const tokens = await Promise.all(["ada", "bo", "ada"].map((sub, jti) => issuer.sign({ sub, jti: `${jti}` })));
    expect([await statusOf(tokens[0]), await statusOf(tokens[1]), await statusOf(tokens[2])]).toEqual([200, 200, 429]);
  });

  test("an office can sign in from one address, while guessing a static token is still limited", async () => {
    vi.useFakeTimers({ toFake: ["performance"] });
    const { statusOf } = await startWith(issuer, { tokens: ["machine"] });
    for (let user = 0; user < MAX_FAILURES_PER_MINUTE + 2; user++) {
      const [expired, valid] = [await issuer.sign({ sub: `${user}`, exp: 1 }), await issuer.sign({ sub: `${user}` })];
      expect([await statusOf(), await statusOf(expired), await statusOf(valid)]).toEqual([401, 401, 200]);
    }
    expect(await statusOf("guess")).toBe(401);
    for (let guess = 0; guess < MAX_FAILURES_PER_MINUTE; guess++) await statusOf(`guess-${guess}`);
    expect(await statusOf("machine")).toBe(429);
  });
});

test("a token with a thousand groups is served", async () => {
  const groups = Array.from({ length: 1000 }, () => crypto.randomUUID());
  expect(await (await startWith()).statusOf(await issuer.sign({ sub: "ada", groups }))).toBe(200);
});

test("change streams end when their token expires, and the token is then refused", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  const { url, statusOf } = await startWith();
  const exp = now() + 1;
  const token = await issuer.sign({ sub: "ada", exp });
  const { client } = await connectHttp(`${url}/mcp`, { token });
  const subscription = await client.listen({ resourcesListChanged: true });
  const headers = { authorization: `Bearer ${token}`, "mcp-protocol-version": "2025-11-25" };
  expect(await send(`${url}/mcp`, { headers })).toMatchObject({ status: 200, body: ": keepalive\n\n" });
  expect(await subscription.closed).toBe("graceful");
  vi.setSystemTime(exp * 1000 + 1);
  expect(await statusOf(token)).toBe(401);
});
