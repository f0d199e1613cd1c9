import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { digestOf } from "../../../catalog/base/digest.ts";
import { LiveCatalog } from "../../../catalog/live/live-catalog.ts";
import { companyServer, rpc, STATIC_TOKEN, tokenFor, VERSIONS } from "../../../test/support/company.ts";
import { folderOf, skillMd, tempFolder, writeFiles } from "../../../test/support/files.ts";
import { start } from "../../../test/support/http-server.ts";
import { eventually, send } from "../../../test/support/serve.ts";
import { linkSecretsIn } from "../options.ts";
import { LINK_MINUTES, LinkTokens } from "./link-tokens.ts";

const SECRET = "s".repeat(32);
const linkSecrets = [SECRET];

const FILES = {
  ".claude-plugin/plugin.json": '{"name":"ops"}',
  "skills/deploy/SKILL.md": skillMd("deploy", {
    extra: "metadata: { requires: check }",
    body: "Run `scripts/run.mjs`. See [the tool](../../tools/hosts.mjs).",
  }),
  "skills/deploy/scripts/run.mjs": 'import "../../../tools/hosts.mjs";\nimport "../../check/scripts/check.mjs";\n',
  "skills/check/SKILL.md": skillMd("check"),
  "skills/check/scripts/check.mjs": 'console.log("checked");\n',
  "skills/notes/SKILL.md": skillMd("notes"),
  "tools/hosts.mjs": 'console.log("hosts");\n',
  "tools/unused.mjs": "",
};

const restrictedTo = (source, groups) =>
  JSON.stringify({ url: "https://site.example.com", sources: [{ source, scope: "ops", groups }] });

afterEach(() => vi.useRealTimers());

async function plainServer(location, options) {
  const live = await LiveCatalog.start([{ location }], { refreshMs: 0 });
  onTestFinished(() => live.close());
  return { ...(await start({ live, ...options })), live };
}

async function load({ url }, id, token, headers) {
  const request = rpc(token, VERSIONS[0], "tools/call", { name: "load_skill", arguments: { id } });
  const { body } = await send(`${url}/mcp`, { ...request, headers: { ...request.headers, ...headers } });
  const { text } = JSON.parse(body).result.content[0];
  const [, folder, link, digest] = /is in (\S+) there\.\n(\S+)\n(sha256:\w+)/.exec(text) ?? [];
  return { text, folder, link, digest };
}

/** Always from the test's own server, whatever public address the link has. */
const download = ({ url }, link, init) => fetch(`${url}/mcp/archive${new URL(link).search}`, init);
const statusOf = async (server, link) => (await download(server, link, { method: "HEAD" })).status;

test("another replica serves the link, and the script runs from the archive", async () => {
  const source = folderOf({ "skillquay.yaml": restrictedTo(folderOf(FILES), ["ops"]) });
  const [one, other] = [await companyServer(source, { linkSecrets }), await companyServer(source, { linkSecrets })];
  const { link, digest, folder } = await load(one, "ops/deploy", await tokenFor("ops"));
  expect(link).toMatch(/^https:\/\/skills.example.com\/mcp\/archive\?token=[\w.-]{1,350}$/);

  vi.stubEnv("SKILLQUAY_CACHE_DIR", tempFolder());
  onTestFinished(() => vi.unstubAllEnvs());
  const reply = await download(other, link);
  const bytes = new Uint8Array(await reply.arrayBuffer());
  expect([digestOf(bytes), reply.headers.get("cache-control")]).toEqual([digest, "no-store"]);
  const files = unzipSync(bytes);
  expect(Object.keys(files).sort()).toEqual(
    Object.keys(FILES)
      .filter((path) => !/plugin|notes|unused/.test(path))
      .sort(),
  );
  const script = join(folderOf(files), folder, "scripts/run.mjs");
  expect(execFileSync(process.execPath, [script], { encoding: "utf8" })).toBe("hosts\nchecked\n");

  await eventually(() =>
    expect(other.logs).toMatchObject([{ path: "/mcp/archive", subject: "member of ops", status: 200 }]),
  );
  expect(JSON.stringify([one.logs, other.logs])).not.toContain(link.slice(-20));
});

test("a link opens nothing else, and not for long", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  const server = await companyServer(folderOf(FILES), { linkSecrets });
  const { link } = await load(server, "deploy", await tokenFor());
  const token = new URL(link).searchParams.get("token");
  expect((await send(`${server.url}/mcp`, rpc(token, VERSIONS[0], "tools/list"))).status).toBe(401);

  const claims = await new LinkTokens(linkSecrets).read(token);
  const fromStaticToken = await new LinkTokens([STATIC_TOKEN]).create(claims);
  const altered = token.split(".").with(3, fromStaticToken.split(".")[3]).join(".");
  for (const wrong of ["", altered, fromStaticToken, await tokenFor(), STATIC_TOKEN]) {
    expect(await statusOf(server, link.replace(token, wrong))).toBe(403);
  }
  expect(await statusOf(server, link)).toBe(200);
  vi.setSystemTime(Date.now() + LINK_MINUTES * 60_000 + 1000);
  expect(await statusOf(server, link)).toBe(403);
});

test.each([
  ["the skill is withdrawn", { "skillquay.yaml": "withdrawn: { deploy: Unsafe. }" }, 410],
  ["a skill that it requires is withdrawn", { "skillquay.yaml": "withdrawn: { check: Unsafe. }" }, 410],
  ["a shared file is excluded", { "skillquay.yaml": "exclude: [tools]" }, 410],
  ["another skill is withdrawn", { "skillquay.yaml": "withdrawn: { notes: Unsafe. }" }, 200],
])("an earlier link, after %s", async (_, change, status) => {
  const folder = folderOf(FILES);
  const server = await plainServer(folder);
  const { link } = await load(server, "deploy");
  writeFiles(folder, change);
  await server.live.refresh();
  expect(await statusOf(server, link)).toBe(status);
});

test.each([
  [undefined, ["ops"], 410],
  [["ops", "sales"], ["sales"], 410],
  [["ops"], ["sales", "ops"], 200],
])("when groups change from %j to %j, a link for a member of ops gets %i", async (before, after, status) => {
  const source = folderOf(FILES);
  const folder = folderOf({ "skillquay.yaml": restrictedTo(source, before) });
  const server = await companyServer(folder, { linkSecrets });
  const { link } = await load(server, "ops/deploy", await tokenFor(before ? "ops" : "sales"));
  writeFiles(folder, { "skillquay.yaml": restrictedTo(source, after) });
  await server.live.refresh();
  expect(await statusOf(server, link)).toBe(status);
});

test("an outsider's archive lacks the restricted skill that a member's has", async () => {
  const folder = folderOf({
    "skillquay.yaml": restrictedTo(folderOf(FILES), ["ops"]),
    "report/SKILL.md": skillMd("report", { extra: "metadata: { requires: ops/check }" }),
    "report/scripts/report.mjs": "",
  });
  const server = await companyServer(folder, { linkSecrets });
  const counts = [];
  for (const group of ["ops", "sales"]) {
    const reply = await download(server, (await load(server, "report", await tokenFor(group))).link);
    counts.push(Object.keys(unzipSync(new Uint8Array(await reply.arrayBuffer()))).length);
  }
  expect(counts).toEqual([4, 2]);
});

test("a replica that is behind refreshes for a link to a new skill", async () => {
  const folder = folderOf({ "notes/SKILL.md": skillMd("notes") });
  const behind = await plainServer(folder);
  const { link } = await load(await plainServer(writeFiles(folder, FILES)), "deploy");
  expect(await statusOf(behind, link)).toBe(200);
});

describe("with no more set-up", () => {
  test("links follow the static tokens through a rotation", async () => {
    const folder = folderOf(FILES);
    const { link } = await load(await plainServer(folder, { tokens: ["old"] }), "deploy", "old");
    const statuses = [];
    for (const tokens of [["new", "old"], ["new"]])
      statuses.push(await statusOf(await plainServer(folder, { tokens }), link));
    expect(statuses).toEqual([200, 403]);
  });

  test("a link is given only where the address is known, and for a skill with scripts", async () => {
    const server = await plainServer(folderOf(FILES), { public: true });
    expect((await load(server, "deploy")).link).toContain(`${server.url}/mcp/archive?`);
    expect((await load(server, "notes")).link).toBeUndefined();
    for (const headers of [{ host: "skills.example.com" }, { "x-forwarded-for": "192.0.2.1" }]) {
      expect((await load(server, "deploy", undefined, headers)).text).toContain("save it from read_skill_file");
    }
  });

  test("sign-in gives no link, and no install command that cannot work", async () => {
    const server = await companyServer(folderOf({ "skillquay.yaml": restrictedTo(folderOf(FILES), ["ops"]) }));
    expect((await load(server, "ops/check", await tokenFor("ops"))).text).toContain("save it from read_skill_file.\n");
  });
});

test("a short secret is refused", () => {
  expect(linkSecretsIn(`${SECRET}, ${SECRET}2`)).toHaveLength(2);
  expect(() => linkSecretsIn(`${SECRET},short`)).toThrow("at least 32 characters");
});
