// A credential goes only to the origin that it was given for, and is in no cache entry.
import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { skillquay } from "./support/cli.ts";
import { folderOf, skillMd, writeFiles } from "./support/files.ts";
import { repositoryOf } from "./support/git.ts";
import { hostRepository } from "./support/git-http.ts";
import { connectStdio } from "./support/mcp.ts";
import { cachedFiles, hostCopyOf, isolateEachTest, TOKEN } from "./support/remotes.ts";
import { serveHttp } from "./support/serve.ts";
import { publish } from "./support/sources.ts";

const repository = repositoryOf({ "alpha/SKILL.md": skillMd("alpha") });
const built = await publish(repository);
const sentTo = ({ requests }) => [...new Set(requests.splice(0).map(({ request }) => request.headers.authorization))];
const projectWith = (source) =>
  folderOf({
    "CLAUDE.md": "",
    "own/SKILL.md": skillMd("own"),
    "skillquay.yaml": JSON.stringify({ sources: [{ scope: "vendor", ...source }] }),
  });

isolateEachTest();

describe("SKILLQUAY_SOURCE_TOKEN", () => {
  test("goes to the origin of a remote SKILLQUAY_SOURCE, wherever that is named, and to no other", async () => {
    const [own, other, git] = [await hostCopyOf(built), await hostCopyOf(built), await hostRepository(repository)];
    const options = {
      cwd: folderOf({ "CLAUDE.md": "" }),
      env: { SKILLQUAY_SOURCE: own.url, SKILLQUAY_SOURCE_TOKEN: TOKEN },
    };
    for (const args of [
      ["list", other.url, `git=${git.url}`, `own=${own.url}`],
      ["install", "alpha", "--from", other.url],
      ["update"],
    ]) {
      expect((await skillquay(args, options)).code).toBe(0);
    }
    expect([sentTo(own), sentTo(other)]).toEqual([[`Bearer ${TOKEN}`], [undefined]]);
    expect(new Set(git.requests.map(({ credentials }) => credentials))).toEqual(new Set([""]));
  });

  test("is said to have been kept back when another host then refuses", async () => {
    const { url } = await hostRepository(repository, { token: TOKEN });
    const listWith = (usual) =>
      skillquay(["list", url], { env: { SKILLQUAY_SOURCE: usual, SKILLQUAY_SOURCE_TOKEN: TOKEN } });
    expect((await listWith("git@localhost:skills.git")).stderr).toContain(
      "goes only to the origin of SKILLQUAY_SOURCE",
    );
    expect((await listWith(repository)).code).toBe(0);
  });
});

describe("a variable that a config names", () => {
  async function setUp() {
    const host = await hostCopyOf(built);
    return { host, options: { cwd: projectWith({ source: host.url, tokenEnv: "OTHER" }), env: { OTHER: TOKEN } } };
  }

  test("is sent by install only when the config's folder is named", async () => {
    const { host, options } = await setUp();
    for (const args of [["install", "vendor/alpha"], ["install"], ["update"]]) {
      expect((await skillquay(args, options)).code).toBe(0);
    }
    expect(sentTo(host)).toEqual([undefined]);
    await skillquay(["install", "vendor/alpha", "--from", "."], options);
    expect(sentTo(host)).toEqual([`Bearer ${TOKEN}`]);
  });

  test.each([
    ["list", "list ."],
    ["search alpha", "search alpha --from ."],
    ["load vendor/alpha", "load vendor/alpha --from ."],
    ["build --no-site", "build . --no-site"],
    ["lint --sources", "lint . --sources"],
    ["lint own --sources", "lint skillquay.yaml --sources"],
  ])("is sent by %s only as %s", async (unnamed, named) => {
    const { host, options } = await setUp();
    expect((await skillquay(unnamed.split(" "), options)).code).toBe(0);
    expect(sentTo(host)).toEqual([undefined]);
    await skillquay(named.split(" "), options);
    expect(sentTo(host)).toEqual([`Bearer ${TOKEN}`]);
  });

  test("is sent by the gate only when the folder is named, even if the base has it", async () => {
    const host = await hostCopyOf(built);
    const config = (include) => ({
      "skillquay.yaml": JSON.stringify({ sources: [{ source: host.url, scope: "v", tokenEnv: "OTHER", include }] }),
    });
    const cwd = writeFiles(repositoryOf({ "own/SKILL.md": skillMd("own"), ...config([]) }), config(["*"]));
    await skillquay(["lint", "--base", "main"], { cwd, env: { OTHER: TOKEN } });
    expect(sentTo(host)).toEqual([undefined]);
    await skillquay(["lint", ".", "--base", "main"], { cwd, env: { OTHER: TOKEN } });
    expect(sentTo(host)).toEqual([`Bearer ${TOKEN}`]);
  });

  test("is sent over HTTP when SKILLQUAY_SOURCE names the folder, and connect asks for the folder", async () => {
    const { host, options } = await setUp();
    await serveHttp([], options);
    renameSync(join(options.cwd, "skillquay.yaml"), join(options.cwd, "skillquay.yml"));
    const connected = await skillquay(["connect", "--agent", "claude", "--dry-run"], options);
    expect(connected).toMatchObject({ code: 2, stderr: expect.stringContaining("skillquay connect .") });
    expect(sentTo(host)).toEqual([undefined]);
    const named = await setUp();
    await serveHttp([], { cwd: named.options.cwd, env: { OTHER: TOKEN, SKILLQUAY_SOURCE: "." } });
    expect(sentTo(named.host)).toEqual([`Bearer ${TOKEN}`]);
  });

  test("is not sent by a server that an agent starts in any project, nor by its install_skill", async () => {
    const { host, options } = await setUp();
    const { call } = await connectStdio(["--tools", "install"], options);
    expect((await call("install_skill", { id: "vendor/alpha" })).text).toContain("Pinned in");
    expect(sentTo(host)).toEqual([undefined]);
    await connectStdio(["."], options);
    expect(sentTo(host)).toEqual([`Bearer ${TOKEN}`]);
  });
});

test("no secret in a config's URLs reaches the cache", async () => {
  const host = await hostCopyOf(built);
  const folder = projectWith({ source: `${host.url.replace("://", `://bot:${TOKEN}@`)}?key=${TOKEN}` });
  for (const args of [["search", "alpha"], ["build", "--no-site"], ["load", "vendor/alpha"], ["lint"]]) {
    expect((await skillquay(args, { cwd: folder })).code).toBe(0);
  }
  expect(cachedFiles().filter((file) => readFileSync(file, "latin1").includes(TOKEN))).toEqual([]);
});
