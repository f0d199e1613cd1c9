import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { folderOf, skillMd } from "../../../test/support/files.ts";
import { repositoryOf } from "../../../test/support/git.ts";
import { hostRepository } from "../../../test/support/git-http.ts";
import { listen } from "../../../test/support/http.ts";
import { hostCopyOf, isolateEachTest, open, TOKEN } from "../../../test/support/remotes.ts";
import { publish } from "../../../test/support/sources.ts";
import { readLastGood, writeLastGood } from "../../cache/last-good.ts";
import { LiveCatalog } from "../../live/live-catalog.ts";
import { openCachedSources } from "../open-cached.ts";
import { AccessDeniedError } from "./credentials.ts";

const repository = repositoryOf({ "alpha/SKILL.md": skillMd("alpha") });
const builds = { a: await publish(repository), b: await publish(folderOf({ "beta/SKILL.md": skillMd("beta") })) };
const hosts = {
  manifest: (intercept) => hostCopyOf(builds.a, intercept),
  git: (intercept) => hostRepository(repository, { intercept }),
};
const idsOf = ({ skills }) => skills.map(({ id }) => id);
const cachedIds = async () => (await openCachedSources(() => {})).flatMap(idsOf).sort();
const page = (response, html) => response.writeHead(200, { "content-type": "text/html" }).end(`<!doctype html>${html}`);
const redirect = (response, location) => response.writeHead(302, { location }).end();

isolateEachTest();

describe("the last good copy", () => {
  test.each([
    ["query", (url, team) => `${url}?team=${team}`],
    ["user", (url, team) => url.replace("://", `://${team}@`)],
  ])("is never shared by URLs that differ in their %s", async (_, urlFor) => {
    const host = await listen(({ url, headers }, response) => {
      const { pathname, searchParams } = new URL(url, host.url);
      const folder = builds[searchParams.get("team") ?? headers.authorization?.slice("Bearer ".length)];
      return folder ? response.end(readFileSync(join(folder, pathname))) : response.writeHead(404).end();
    });
    const openAs = (team, options) => open(urlFor(`${host.url}/manifest.json`, team), {}, options);
    for (const team of ["a", "b"]) await openAs(team);
    await expect(openAs("c")).rejects.toThrow(/There is no manifest/);
    await expect(open(`${host.url}/manifest.json`)).rejects.toThrow(/There is no manifest/);
    await host.close();
    expect([idsOf(await openAs("a")), idsOf(await openAs("b", { offline: true }))]).toEqual([["alpha"], ["beta"]]);
    expect(await cachedIds()).toEqual(["alpha", "beta"]);
  });

  test("lets a server start after a short silence of its host", async () => {
    let isSilent = false;
    const host = await hosts.manifest(() => isSilent);
    await open(host.url);
    isSilent = true;
    const live = await LiveCatalog.start([{ location: host.url }], { refreshMs: 0 });
    expect([idsOf(live.current), live.stale]).toEqual([["alpha"], expect.stringContaining("stalled for 1.5 s")]);
  });

  test("is not overwritten by a slower process that asked earlier, but is after the clock was set back", () => {
    const name = { location: "https://example.com/a.git", urlDigest: "a", tokenDigest: "" };
    const write = (state, offset) => writeLastGood({ ...name, state, askedAt: Date.now() + offset });
    write("newer", -1000);
    write("older", -5000);
    expect(readLastGood(name).state).toBe("newer");
    write("future", 60_000);
    write("present", 0);
    expect(readLastGood(name).state).toBe("present");
  });
});

describe.each(["manifest", "git"])("a %s source", (kind) => {
  /** A host that lets us in once, and from then on answers with `refuse`. */
  async function closing(refuse, spec) {
    let isOpen = true;
    const host = await hosts[kind]((request, response) => !isOpen && (refuse(request, response) ?? true));
    await open(host.url, spec);
    isOpen = false;
    return host;
  }

  test("whose token is revoked loses its cached copy, but not when the token was only forgotten", async () => {
    const host = await closing((_, response) => response.writeHead(403).end(), { token: TOKEN });
    await expect(open(host.url)).rejects.toThrow(/put a token in SKILLQUAY_SOURCE_TOKEN/);
    expect(await cachedIds()).toEqual(["alpha"]);
    await expect(open(host.url, { token: TOKEN })).rejects.toThrow(/check that its token is valid/);
    expect(await cachedIds()).toEqual([]);
  });

  describe.each([{}, { token: TOKEN }])("behind a login, given %o,", (spec) => {
    async function expectRefusal(refuse, address, timeout) {
      const host = await closing(refuse, spec);
      vi.stubEnv("SKILLQUAY_SOURCE_TIMEOUT", timeout);
      const error = await open(host.url, spec).catch((failure) => failure);
      expect(error).toBeInstanceOf(AccessDeniedError);
      expect(error.message).toContain(`${host.url} refused access (it redirects to a sign-in page, ${address(host)});`);
    }

    test("is refused, and not answered from the cache, when the sign-in page is the host's own", () =>
      expectRefusal(
        ({ url }, response) =>
          url.startsWith("/users/") ? page(response, "<p>") : redirect(response, `/users/sign_in?next=${url}`),
        ({ origin }) => `${origin}/users/sign_in`,
      ));

    test("or another site's, which gets no token", async () => {
      const seen = [];
      const provider = await listen(({ headers }, response) => seen.push(headers.authorization) && page(response, ""));
      await expectRefusal(
        (_, response) => redirect(response, `${provider.url}/start?session=1`),
        () => `${provider.url}/start`,
      );
      expect(seen.filter(Boolean)).toEqual([]);
    });

    test("or one that never answers", async () => {
      const provider = await listen(() => {});
      await expectRefusal(
        (_, response) => redirect(response, `${provider.url}/authorize?client_id=1`),
        () => `${provider.url}/authorize`,
        "1",
      );
      await provider.close();
    });
  });
});

describe("a manifest's host", () => {
  test("that shows a sign-in form without a redirect has refused us too", async () => {
    const host = await hosts.manifest((_, response) => page(response, '<input name="p" type="password">'));
    await expect(open(host.url)).rejects.toThrow(/refused access \(it answers with a sign-in page\)/);
  });

  test("that asks for a login in mid-session is not blamed for a wrong digest", async () => {
    let isOpen = true;
    const host = await hosts.manifest(
      ({ url }, response) => !isOpen && (url === "/login" ? page(response, "") : redirect(response, "/login")),
    );
    const catalog = await open(host.url);
    isOpen = false;
    await expect(catalog.readInstructions(catalog.get("alpha"))).rejects.toThrow(/redirects to a sign-in page/);
  });

  test("that is under maintenance, or sends us by way of its login to the file, has not refused us", async () => {
    let detour = "/sso?next=/manifest.json";
    const host = await hosts.manifest(({ url }, response) => {
      if (url === "/manifest.json") return redirect(response, detour);
      if (url.startsWith("/sso")) return redirect(response, "/manifest.json?signed");
      return url === "/later" && page(response, "<h1>Back soon</h1>");
    });
    expect((await open(host.url)).stale).toBeUndefined();
    detour = "/later";
    expect((await open(host.url)).stale).toMatch(/is a web page/);
  });
});
