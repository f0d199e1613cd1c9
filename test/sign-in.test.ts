import { fork } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { StreamableHTTPClientTransport, UnauthorizedError } from "@modelcontextprotocol/client";
import { satisfies } from "semver";
import { describe, expect, onTestFinished, test } from "vitest";
import { skillquay } from "./support/cli.ts";
import { issuer as tokenIssuer } from "./support/company.ts";
import { folderOf, skillMd, tempFolder } from "./support/files.ts";
import { listen } from "./support/http.ts";
import { connect, connectHttp } from "./support/mcp.ts";
import { eventually, ping, serveHttp } from "./support/serve.ts";

const node = process.env.TEST_NODE24 || (satisfies(process.version, ">=22") ? process.execPath : undefined);
if (!node)
  process.stderr.write("The sign-in flow is skipped: oidc-provider needs Node 22, which TEST_NODE24 can name.\n");

/** Never fetched: the user's part of the flow ends at the redirect to it. */
const REDIRECT = "http://127.0.0.1/callback";

async function startProvider(resource, groupsByUser) {
  const script = new URL("support/oidc-provider.mjs", import.meta.url);
  const child = fork(script, [resource, JSON.stringify(groupsByUser)], {
    execPath: node,
    execArgv: [],
    stdio: "ignore",
  });
  onTestFinished(() => child.kill());
  return (await once(child, "message"))[0];
}

/** What a host keeps for the SDK's OAuth client. */
function oauthHost() {
  const saved = {};
  const clientMetadata = { redirect_uris: [REDIRECT], token_endpoint_auth_method: "none", application_type: "native" };
  const host = {
    saved,
    redirectUrl: REDIRECT,
    clientMetadata,
    redirectToAuthorization: (url) => Object.assign(saved, { url }),
  };
  for (const name of ["clientInformation", "tokens", "codeVerifier", "discoveryState"]) {
    host[name] = () => saved[name];
    host[`save${name[0].toUpperCase()}${name.slice(1)}`] = (value) => Object.assign(saved, { [name]: value });
  }
  return host;
}

/** Plays the user's browser: fills in the provider's login and consent forms. Returns the callback's parameters. */
async function logIn(start, login) {
  const cookies = new Map();
  let next = { url: new URL(start) };
  while (!next.url.href.startsWith(REDIRECT)) {
    const headers = { cookie: [...cookies.values()].join("; ") };
    const reply = await fetch(next.url, {
      method: next.body ? "POST" : "GET",
      body: next.body,
      headers,
      redirect: "manual",
    });
    for (const cookie of reply.headers.getSetCookie()) cookies.set(cookie.split("=")[0], cookie.split(";")[0]);
    const page = await reply.text();
    expect(reply.status, page).toBeLessThan(400);
    const prompt = /name="prompt" value="(\w+)"/.exec(page)?.[1];
    next = prompt
      ? { url: next.url, body: new URLSearchParams({ prompt, login, password: "any" }) }
      : { url: new URL(reply.headers.get("location"), next.url) };
  }
  return next.url.searchParams;
}

async function signIn(endpoint, user, kind) {
  const authProvider = oauthHost();
  const transport = () => new StreamableHTTPClientTransport(new URL(endpoint), { authProvider });
  const first = transport();
  await expect(connect(kind, first)).rejects.toThrow(UnauthorizedError);
  await first.finishAuth(await logIn(authProvider.saved.url, user));
  return { ...(await connect(kind, transport())), token: authProvider.saved.tokens.access_token };
}

describe.skipIf(!node)("against a real oidc-provider", () => {
  test("the official client goes from a 401 to a loaded skill, and the logs name the user", async () => {
    const spare = await listen();
    await spare.close();
    const endpoint = `${spare.url}/mcp`;
    const issuer = await startProvider(endpoint, { ada: ["finance"], bo: ["sales"] });
    const source = folderOf({
      "deploy/SKILL.md": skillMd("deploy"),
      "finance/audit/SKILL.md": skillMd("audit"),
      "skillquay.yaml": "sources: [{ source: ./finance, groups: [finance] }]",
    });
    const usageLog = join(tempFolder(), "usage.jsonl");
    const flags = ["--url", endpoint, "--oidc-issuer", issuer, "--oidc-scope", "skills", "--usage-log", usageLog];
    const env = { PORT: new URL(endpoint).port, SKILLQUAY_AUTH_TOKEN: "machine" };
    const server = await serveHttp([source, ...flags], { env });

    const ada = await signIn(endpoint, "ada", "SDK 2.x, modern");
    const bo = await signIn(endpoint, "bo", "SDK 2.x, legacy");
    for (const { call } of [ada, bo, await connectHttp(endpoint, { token: "machine" })]) {
      expect((await call("load_skill", { id: "deploy" })).text).toContain("Do the deploy chore.");
    }

    expect((await ada.call("search_skills", { query: "audit" })).text).toContain("finance/audit");
    expect((await bo.call("search_skills", { query: "audit" })).text).not.toContain("finance");

    const loaders = () => server.events("request").filter(({ tool }) => tool === "load_skill");
    await eventually(() => expect(loaders().map(({ subject }) => subject)).toEqual(["ada", "bo", undefined]));
    const { stdout } = await skillquay(["insights", usageLog, "--from", source, "--who", "deploy", "--format", "json"]);
    expect(JSON.parse(stdout).users.map(({ subject }) => subject)).toEqual([null, "bo", "ada"]);
    const logged = server.lines.join("\n") + readFileSync(usageLog, "utf8");
    for (const part of [ada.token, bo.token].flatMap((token) => token.split("."))) expect(logged).not.toContain(part);
  });
});

const URL_FLAG = "--url https://skills.example.com/mcp";

test.each([
  ["--oidc-audience one --oidc-audience two", {}],
  ["--oidc-audience one,two", { SKILLQUAY_OIDC_AUDIENCE: "three" }],
  ["--quiet", { SKILLQUAY_OIDC_AUDIENCE: "one, two" }],
])("%s with %j accepts both audiences, and no other", async (flags, env) => {
  const source = folderOf({ "deploy/SKILL.md": skillMd("deploy") });
  const args = `${URL_FLAG} --oidc-issuer ${tokenIssuer.url} --oidc-role reader ${flags}`.split(" ");
  const { url } = await serveHttp([source, ...args], { env });
  const statuses = [];
  for (const claims of [{ aud: "one" }, { aud: "two" }, { aud: "three" }, { aud: "one", roles: [] }]) {
    const token = await tokenIssuer.sign({ sub: "ada", roles: ["reader"], ...claims });
    statuses.push((await ping(url.replace(/\/mcp$/, ""), { authorization: `Bearer ${token}` })).status);
  }
  expect(statuses).toEqual([200, 200, 401, 403]);
});

test.each([
  ["--oidc-issuer https://id.example.com", "--oidc-issuer needs --url"],
  [`--oidc-issuer http://id.example.com ${URL_FLAG}`, "Plain http is for loopback only"],
  [`--oidc-issuer= ${URL_FLAG}`, "Expected an https URL"],
  ["--url http://skills.example.com/mcp", "Plain http is for loopback only"],
  ["--url https://skills.example.com", "such as https://skills.example.com/mcp"],
  [`--oidc-audience api ${URL_FLAG}`, "no meaning without --oidc-issuer"],
  [`--oidc-issuer https://id.example.com --oidc-scope=, ${URL_FLAG}`, "Expected a value"],
  ["--oidc-issuer https://a.example.com --oidc-issuer https://b.example.com", "--oidc-issuer takes one value"],
  ["--ref main --ref v1", "--ref takes one value"],
])("serve --http %s is refused", async (flags, message) => {
  const result = await skillquay(["serve", tempFolder(), "--http", ...flags.split(" ")]);
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
