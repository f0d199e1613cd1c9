import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { folderOf, skillMd } from "../../../test/support/files.ts";
import { urlOf } from "../../../test/support/git.ts";
import { cachedFiles, hostCopyOf, isolateEachTest, open, TOKEN } from "../../../test/support/remotes.ts";
import { publish } from "../../../test/support/sources.ts";
import { searchCatalog } from "../../search/search.ts";

const notes = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`ops/beta/notes/${n}.md`, `Note ${n}`]));
const built = await publish(
  folderOf({ "alpha/SKILL.md": skillMd("alpha"), "ops/beta/SKILL.md": skillMd("beta"), ...notes }),
);
const newer = await publish(folderOf({ "gamma/SKILL.md": skillMd("gamma") }));

const site = (intercept) => hostCopyOf(built, intercept);
const idsOf = ({ skills }) => skills.map(({ id }) => id);
const readAlpha = (catalog) => catalog.readInstructions(catalog.get("alpha"));

isolateEachTest();

describe("a manifest", () => {
  test.each([
    ["path", join(built, "manifest.json")],
    ["file URL", urlOf(join(built, "manifest.json"))],
    ["folder", built],
  ])("opens from its %s", async (_, location) => {
    expect(await readAlpha(await open(location))).toContain("alpha chore");
  });

  test("costs two requests at a start, one for a file, and one conditional request ever after", async () => {
    const host = await site();
    const catalog = await open(host.url);
    await catalog.searchIndex();
    expect(host.requests).toHaveLength(2);
    await readAlpha(catalog);
    const again = await open(host.url);
    await Promise.all([again.searchIndex(), readAlpha(again)]);
    expect(host.requests.map(({ response }) => response.statusCode)).toEqual([200, 200, 200, 304]);
  });

  test("that is rolled back to an older file is seen, on a host that goes by dates", async () => {
    let deployed = { folder: newer, at: Date.now() - 3_600_000 };
    const host = await site(({ url, headers }, response) => {
      if (Date.parse(headers["if-modified-since"]) >= deployed.at - 1000) return response.writeHead(304).end();
      response.writeHead(200, { "last-modified": new Date(deployed.at).toUTCString() });
      return response.end(readFileSync(join(deployed.folder, url)));
    });
    expect(idsOf(await open(host.url))).toEqual(["gamma"]);
    deployed = { folder: built, at: deployed.at - 3_600_000 };
    expect(await open(host.url)).toMatchObject({ skills: [{ id: "alpha" }, { id: "beta" }], stale: undefined });
  });

  test("is not taken for unchanged when its query is another", async () => {
    const host = await site();
    for (const team of ["a", "b", "b"]) await open(`${host.url}?team=${team}`);
    const polls = host.requests.filter(({ request }) => request.url.startsWith("/manifest.json"));
    expect(polls.map(({ response }) => response.statusCode)).toEqual([200, 200, 304]);
  });

  test("has at most eight files on the way, however many requests want them", async () => {
    const waiting = new Set();
    let most = 0;
    const host = await site(({ url }, response) => {
      most = Math.max(most, waiting.add(response).size);
      // Each reply is held back, so that requests pile up, and leaves the count before the client can have it.
      return setTimeout(() => {
        waiting.delete(response);
        response.end(readFileSync(join(built, url)));
      }, 50);
    });
    const catalog = await open(host.url);
    const { files } = catalog.get("beta");
    await Promise.all(files.map((file) => catalog.readFile(file)));
    expect(most).toBeLessThanOrEqual(8);
    expect(host.requests).toHaveLength(2 + files.length);
  });

  test("is narrowed by a path, and has no refs", async () => {
    const { url } = await site();
    const catalog = await open(url, { path: "ops" });
    expect(idsOf(catalog)).toEqual(["beta"]);
    expect((await catalog.searchIndex()).size).toBe(1);
    await expect(open(url, { ref: "main" })).rejects.toThrow(/is a manifest, which has no refs/);
  });

  test("that describes the same files in other words gets an index of its own", async () => {
    const host = await site();
    const found = async () => JSON.stringify(await searchCatalog(await open(host.url), { query: "zeppelin" }));
    host.edit((manifest) => ({ ...manifest, search: undefined }));
    expect(await found()).not.toContain("alpha");
    host.manifest.skills[0].tags = ["zeppelin"];
    host.edit((manifest) => ({ ...manifest, search: undefined }));
    expect(await found()).toContain("alpha");
  });

  test("may have a byte order mark and fields that we do not know", async () => {
    const host = await site();
    const manifest = { ...host.manifest, future: 1, skills: host.manifest.skills.map((s) => ({ ...s, future: 1 })) };
    writeFileSync(join(host.folder, "manifest.json"), `\ufeff${JSON.stringify(manifest)}`, "utf16le");
    expect(idsOf(await open(host.url))).toEqual(["alpha", "beta"]);
  });

  test("heals when every entry in the cache is damaged", async () => {
    const { url } = await site();
    await readAlpha(await open(url));
    for (const damage of [(bytes) => bytes.subarray(0, 9), (bytes) => bytes.fill(0), (bytes) => bytes.reverse()]) {
      for (const file of cachedFiles()) writeFileSync(file, damage(readFileSync(file)));
      const catalog = await open(url);
      expect([catalog.stale, (await catalog.searchIndex()).size]).toEqual([undefined, 2]);
      expect(await readAlpha(catalog)).toContain("alpha chore");
    }
  });
});

describe("a host that fails", () => {
  test("is tried again, also when it breaks off in mid-answer", async () => {
    const failures = [
      (response) => response.writeHead(502).end(),
      (response) => response.write("{", () => response.destroy()),
    ];
    const host = await site((_, response) => failures.length > 0 && (failures.shift()(response) ?? true));
    expect(idsOf(await open(host.url))).toEqual(["alpha", "beta"]);
  });

  test("is left alone for as long as its Retry-After says", async () => {
    let notBefore = 0;
    let wait = 1;
    const host = await site((_, response) => {
      if (Date.now() < notBefore) return response.writeHead(400).end();
      if (wait === 0) return false;
      notBefore = Date.now() + wait * 1000;
      response.writeHead(429, { "retry-after": wait }).end();
      wait = 0;
      return true;
    });
    await open(host.url);
    wait = 600;
    host.requests.length = 0;
    for (const _ of [1, 2]) expect((await open(host.url)).stale).toMatch(/answered 429/);
    expect(host.requests).toHaveLength(1);
  });

  test("is replaced by the cache, for search and for the files that were read", async () => {
    const host = await site();
    await readAlpha(await open(host.url));
    await host.close();
    const catalog = await open(host.url);
    expect(catalog.stale).toMatch(/^Using the cached copy of .* cannot be reached/);
    expect((await catalog.searchIndex()).size).toBe(2);
    expect(await readAlpha(catalog)).toContain("alpha chore");
  });

  test("in mid-deploy is asked once more, and the last good copy serves until its files are there", async () => {
    const host = await site();
    await open(host.url);
    cpSync(join(newer, "manifest.json"), join(host.folder, "manifest.json"));
    host.requests.length = 0;
    const meanwhile = await open(host.url);
    expect([idsOf(meanwhile), meanwhile.stale]).toEqual([["alpha", "beta"], expect.stringMatching(/index is missing/)]);
    expect(host.requests.filter(({ request }) => request.url === "/manifest.json")).toHaveLength(2);
    cpSync(newer, host.folder, { recursive: true });
    expect(await open(host.url)).toMatchObject({ skills: [{ id: "gamma" }], stale: undefined });
  });
});

describe("a private manifest", () => {
  const guard = (isWelcome) => (request, response) => !isWelcome(request) && response.writeHead(401).end();
  const bearer = guard(({ headers }) => headers.authorization === `Bearer ${TOKEN}`);
  const basic = guard(({ headers }) => headers.authorization === `Basic ${btoa(`me:${TOKEN}`)}`);

  test.each([
    ["a bearer token", bearer, (url) => [url, { token: TOKEN }]],
    ["a token in the URL", bearer, (url) => [url.replace("://", `://${TOKEN}@`)]],
    ["a token as the URL's password", bearer, (url) => [url.replace("://", `://me:${TOKEN}@`)]],
    ["a user and password", basic, (url) => [url.replace("://", `://me:${TOKEN}@`)]],
    ["a query of any name", guard(({ url }) => url.endsWith(TOKEN)), (url) => [`${url}?x=${TOKEN}`]],
    ["a query with no name", guard(({ url }) => url.endsWith(TOKEN)), (url) => [`${url}?${TOKEN}`]],
  ])("opens with %s, which is stored and shown nowhere", async (_, intercept, name) => {
    const host = await site(intercept);
    expect(await readAlpha(await open(...name(host.url)))).toContain("alpha chore");
    for (const file of cachedFiles()) expect(file + readFileSync(file, "latin1")).not.toContain(TOKEN);
    await expect(open(host.url)).rejects.toThrow(/refused access \(401\); put a token in SKILLQUAY_SOURCE_TOKEN/);
    host.edit(() => ({}));
    expect((await open(...name(host.url))).stale).toMatch(new RegExp(`^(?!.*${TOKEN}).*no schemaVersion`));
  });

  test("keeps its token from the origin that it redirects to, where its files are then looked for", async () => {
    const other = await site();
    const host = await site(
      (request, response) => bearer(request, response) || response.writeHead(302, { location: other.url }).end(),
    );
    expect(
      await readAlpha(await open(`${host.origin}/latest/manifest.json?token=${TOKEN}`, { token: TOKEN })),
    ).toContain("alpha");
    expect(host.requests).toHaveLength(1);
    expect(JSON.stringify(other.requests.map(({ request }) => [request.url, request.headers]))).not.toContain(TOKEN);
  });

  test("does not quote a token that cannot be sent", async () => {
    const { message } = await open((await site()).url, { token: `${TOKEN}\n${TOKEN}` }).catch((error) => error);
    expect(message).toMatch(new RegExp(`^(?!.*${TOKEN}).*line break`, "s"));
  });

  test("lends no file to another source that names its digest", async () => {
    await readAlpha(await open((await site(bearer)).url, { token: TOKEN }));
    const other = await site(({ url }, response) => url !== "/manifest.json" && response.writeHead(404).end());
    await expect(readAlpha(await open(other.url))).rejects.toThrow(/is missing/);
  });
});
