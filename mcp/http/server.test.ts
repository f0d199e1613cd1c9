import { rmSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { LiveCatalog } from "../../catalog/live/live-catalog.ts";
import { limits } from "../../schema/limits.ts";
import { folderOf, skillMd } from "../../test/support/files.ts";
import { followed, shared, start } from "../../test/support/http-server.ts";
import { CLIENT_KINDS, connectHttp, hitsIn } from "../../test/support/mcp.ts";
import { eventually, JSON_HEADERS, PING, ping, postHead, rawSocket, send } from "../../test/support/serve.ts";
import { MAX_FAILURES_PER_MINUTE } from "./auth/static-tokens.ts";
import { checkExposure, tokensIn } from "./options.ts";

const TOKEN = "first-token";
const bearer = (token) => ({ authorization: `Bearer ${token}` });

const statusOf = async (url, headers) => (await ping(url, headers)).status;
const healthOf = async (url, headers) => JSON.parse((await send(`${url}/health`, { headers })).body);

describe("exposure", () => {
  test.each(["127.0.0.1", "127.8.9.1", "::1", "localhost", "::ffff:127.0.0.1"])("%s needs no consent", (host) => {
    expect(() => checkExposure({ host })).not.toThrow();
  });

  test.each(["0.0.0.0", "::", "", "0", "192.0.2.1", "127.0.0.1.example.com"])(
    "%j needs a token or --public",
    (host) => {
      expect(() => checkExposure({ host, tokens: tokensIn(" , ") })).toThrow(/SKILLQUAY_AUTH_TOKEN, or pass --public/);
      expect(() => checkExposure({ host, tokens: [TOKEN] })).not.toThrow();
      expect(() => checkExposure({ host, public: true })).not.toThrow();
    },
  );
});

describe("tokens", () => {
  test.each(CLIENT_KINDS)("%s is served with either of two tokens, and not without", async (kind) => {
    const { url } = await start({ tokens: tokensIn(`${TOKEN}, second token\r\n`) });
    for (const token of [TOKEN, "second token"]) {
      const { call } = await connectHttp(`${url}/mcp`, { kind, token });
      expect(hitsIn((await call("search_skills", { query: "rotate keys" })).text)).toEqual(["rotate-keys"]);
    }
    for (const token of [undefined, "second"])
      await expect(connectHttp(`${url}/mcp`, { kind, token })).rejects.toThrow();
  });

  test.each(["", "Bearer", "Bearer first", `Bearer ${TOKEN}x`, `Basic ${TOKEN}`, TOKEN])(
    "%j is challenged",
    async (authorization) => {
      const { status, headers } = await ping((await start({ tokens: [TOKEN] })).url, { authorization });
      expect([status, headers["www-authenticate"]]).toEqual([401, expect.stringMatching(/^Bearer /)]);
    },
  );

  test("a client that repeats a wrong token is limited, and its team is not", async () => {
    const { url } = await start({ tokens: [TOKEN] });
    expect(await statusOf(url, bearer("expired"))).toBe(401);
    await eventually(async () => expect(await statusOf(url, bearer("expired"))).toBe(429));
    expect(await statusOf(url, { authorization: `bearer ${TOKEN}` })).toBe(200);
  });

  test("an address that guesses is not told when it guesses right, and tokens in use go on working", async () => {
    vi.spyOn(performance, "now").mockReturnValue(0);
    onTestFinished(() => vi.restoreAllMocks());
    const { url } = await start({ tokens: [TOKEN, "in-use"] });
    expect(await statusOf(url, bearer("in-use"))).toBe(200);
    for (let guess = 0; guess <= MAX_FAILURES_PER_MINUTE; guess++) await healthOf(url, bearer(`guess-${guess}`));
    expect(await statusOf(url, bearer(TOKEN))).toBe(429);
    expect(await healthOf(url, bearer(TOKEN))).not.toHaveProperty("skills");
    expect(await statusOf(url, bearer("in-use"))).toBe(200);
  });

  test("no reply is marked as fit for a shared cache", async () => {
    const { url } = await start({ tokens: [TOKEN], public: true });
    const { client } = await connectHttp(`${url}/mcp`, { token: TOKEN });
    for (const result of [await client.listTools(), await client.listResources()]) {
      expect(result.cacheScope).toBe("private");
    }
    for (const reply of [await ping(url, bearer(TOKEN)), await send(`${url}/health`, { headers: bearer(TOKEN) })]) {
      expect(reply.headers["cache-control"]).toContain("no-store");
    }
  });
});

describe("Host and Origin", () => {
  const named = { allowedHosts: ["skills.example.com"] };

  test.each([
    ["default", {}, { "localhost:3000": 200, "[::1]": 200, "skills.example.com": 403, "a b": 400 }],
    ["token", { tokens: [TOKEN] }, { "skills.example.com": 200 }],
    ["public", { public: true }, { "skills.example.com": 200 }],
    ["named", named, { "Skills.Example.com:443": 200, localhost: 200, "other.example.com": 403 }],
    ["named, token", { ...named, tokens: [TOKEN] }, { "skills.example.com": 200, "other.example.com": 403 }],
  ])("the hosts of a server: %s", async (_, options, statuses) => {
    const { url } = await start(options);
    for (const [host, status] of Object.entries(statuses)) {
      expect(await statusOf(url, { host, ...bearer(TOKEN) }), host).toBe(status);
    }
  });

  test.each([{}, { tokens: [TOKEN] }, { public: true }])("a foreign page is refused: %j", async (options) => {
    const { url } = await start(options);
    for (const origin of ["https://example.com", "null", "http://localhost.example.com"]) {
      expect(await statusOf(url, { origin, ...bearer(TOKEN) })).toBe(403);
    }
    expect(await statusOf(url, { origin: "http://example.com", host: "example.com", ...bearer(TOKEN) })).toBe(403);
    const local = await ping(url, { origin: "http://localhost:8000", ...bearer(TOKEN) });
    expect([local.status, local.headers["access-control-allow-origin"]]).toEqual([200, undefined]);
  });

  test.each(["https://app.example.com", "*"])(
    "allowing %s gives a page its preflight and its replies",
    async (allowed) => {
      const { url } = await start({ tokens: [TOKEN], allowedOrigins: [allowed] });
      const origin = "https://app.example.com";
      const headers = { origin, "access-control-request-headers": "authorization,mcp-method" };
      expect(await send(`${url}/mcp`, { method: "OPTIONS", headers })).toMatchObject({
        status: 204,
        headers: { "access-control-allow-origin": origin, "access-control-allow-headers": "authorization,mcp-method" },
      });
      const readable = { "access-control-allow-origin": origin, vary: "Origin" };
      expect(await ping(url, { origin, ...bearer(TOKEN) })).toMatchObject({ status: 200, headers: readable });
      expect(await ping(url, { origin })).toMatchObject({ status: 401, headers: readable });
      expect(await statusOf(url, { origin: `${origin}:8443`, ...bearer(TOKEN) })).toBe(allowed === "*" ? 200 : 403);
    },
  );

  test("the fallback is behind the same guards", async () => {
    const fallback = (request, response) => response.end(`page ${request.url}`);
    const [open, guarded] = [await start({ fallback }), await start({ fallback, tokens: [TOKEN] })];
    expect((await send(`${open.url}/skills/a/?q=1`)).body).toBe("page /skills/a/?q=1");
    expect((await send(open.url, { headers: { host: "example.com" } })).status).toBe(403);
    expect((await send(guarded.url)).status).toBe(401);
  });
});

describe("limits", () => {
  const TOO_LARGE = /^HTTP\/1.1 413 .*past the limit of 4 MiB/s;

  test("a body of exactly the limit is served, and fetch reads the refusal of a far larger one", async () => {
    const { url } = await start();
    const post = (size) => fetch(`${url}/mcp`, { method: "POST", headers: JSON_HEADERS, body: PING.padEnd(size) });
    expect((await post(limits.httpBodyBytes)).status).toBe(200);
    expect((await post(4 * limits.httpBodyBytes)).status).toBe(413);
  });

  test.each([{}, { expect: "100-continue" }])("a declared length is refused before any body: %j", async (headers) => {
    const { socket, received } = await rawSocket((await start()).url);
    socket.write(postHead({ "content-length": limits.httpBodyBytes + 1, ...headers }));
    await eventually(() => expect(received()).toMatch(TOO_LARGE));
    socket.destroy();
  });

  test("a chunked body is refused as it passes the limit, and its connection closed", async () => {
    const { socket, closed } = await rawSocket((await start()).url);
    const size = limits.httpBodyBytes + 1;
    socket.write(`${postHead({ "transfer-encoding": "chunked" })}${size.toString(16)}\r\n${" ".repeat(size)}\r\n`);
    expect(await closed).toMatch(TOO_LARGE);
  });

  test("a client that is slow with its headers or its body gets 408", async () => {
    const { url, logs } = await start({ requestTimeoutMs: 200 });
    const [head, body] = [await rawSocket(url), await rawSocket(url)];
    head.socket.write("POST /mcp HTTP/1.1\r\n");
    body.socket.write(`${postHead({ "content-length": 100 })}{`);
    for (const { closed } of [head, body]) expect(await closed).toMatch(/^HTTP\/1.1 408 /);
    await eventually(() => expect(logs).toContainEqual(expect.objectContaining({ event: "request", status: 408 })));
  });

  test("past its rate an address gets 429, whatever it claims to be, and probes still pass", async () => {
    const { url } = await start({ rateLimit: 1 });
    expect(await statusOf(url)).toBe(200);
    const { status, headers, body } = await ping(url, { "x-forwarded-for": "192.0.2.1" });
    expect([status, Number(headers["retry-after"]) > 0]).toEqual([429, true]);
    expect(JSON.parse(body).error.message).toContain("limit of 1 request a minute");
    expect((await healthOf(url)).status).toBe("ok");
  });

  test.each([
    ["192.0.2.1", "192.0.2.2", 200],
    ["192.0.2.1", "198.51.100.7, 192.0.2.1", 429],
    ["192.0.2.1:5000", "::ffff:192.0.2.1", 429],
    ["2001:db8::1", "2001:db8:0:0:ffff::2", 429],
    ["2001:db8::1", "2001:db8:0:1::1", 200],
  ])("behind a trusted proxy, after %s, %s gets %i", async (first, second, status) => {
    const { url } = await start({ rateLimit: 1, trustedProxies: ["127.0.0.0/8"] });
    expect(await statusOf(url, { "x-forwarded-for": first })).toBe(200);
    expect(await statusOf(url, { "x-forwarded-for": second })).toBe(status);
  });

  test.each([
    ["POST", "/mcp", "{not json", 400],
    ["POST", "/mcp", "", 400],
    ["POST", "/mcp", "null", 400],
    ["POST", "/mcp", "[]", 400],
    ["GET", "/mcp", undefined, 405],
    ["POST", "/health", "", 405],
    ["GET", "/constructor", undefined, 404],
  ])("%s %s with %j gets a JSON-RPC error and %i", async (method, path, body, status) => {
    const reply = await send(`${(await start()).url}${path}`, { method, headers: JSON_HEADERS, body });
    expect([reply.status, JSON.parse(reply.body).error.code]).toEqual([status, expect.any(Number)]);
  });

  test("an idle connection is kept for longer than a proxy keeps it", async () => {
    const { headers } = await ping((await start()).url, { connection: "keep-alive" });
    expect(Number(headers["keep-alive"].replace("timeout=", ""))).toBeGreaterThan(600);
  });
});

describe("what the server says of itself", () => {
  test("a stranger learns that it is stale, and only a client learns why", async () => {
    const { folder, live } = await followed();
    const { url } = await start({ live, tokens: [TOKEN] });
    expect(await healthOf(url)).toEqual({ status: "ok", stale: false });
    rmSync(folder, { recursive: true });
    await live.refresh();
    for (const headers of [{}, bearer("wrong")]) {
      expect(await healthOf(url, headers)).toEqual({ status: "ok", stale: true });
    }
    expect(await healthOf(url, bearer(TOKEN))).toMatchObject({
      skills: 1,
      staleReason: expect.stringContaining(folder),
    });
  });

  test("a probe is answered whatever its Host, with no more than a stranger", async () => {
    const { url } = await start();
    expect(await healthOf(url)).toMatchObject({ skills: 1, revision: shared.live.current.revision });
    expect(await healthOf(url, { host: "10.1.2.3:3000" })).toEqual({ status: "ok", stale: false });
    const { socket, closed } = await rawSocket(url);
    socket.write("GET /health HTTP/1.0\r\n\r\n");
    expect(await closed).toMatch(/^HTTP\/1.1 200 /);
  });

  test.each(["mcp.json", "mcp/server-card.json"])("/.well-known/%s is the same for any catalog", async (path) => {
    const other = await LiveCatalog.start([
      { location: folderOf({ "a/SKILL.md": skillMd("a"), "b/SKILL.md": skillMd("b") }) },
    ]);
    onTestFinished(() => other.close());
    const cardOf = async (live) =>
      (await send(`${(await start({ live, tokens: [TOKEN] })).url}/.well-known/${path}`)).body;
    const card = await cardOf(shared.live);
    expect(await cardOf(other)).toBe(card);
    expect(JSON.parse(card)).toMatchObject({
      transport: { type: "streamable-http", endpoint: "/mcp" },
      authentication: { required: true, schemes: ["bearer"] },
      tools: [{ name: "search_skills" }, { name: "load_skill" }, { name: "read_skill_file" }],
    });
  });
});
