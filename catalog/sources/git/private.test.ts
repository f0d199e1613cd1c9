import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { folderOf, skillMd, tempFolder } from "../../../test/support/files.ts";
import { repositoryOf } from "../../../test/support/git.ts";
import { hostRepository } from "../../../test/support/git-http.ts";
import { listen } from "../../../test/support/http.ts";
import { cache, cachedFiles, isolateEachTest, open, setGitConfig, TOKEN } from "../../../test/support/remotes.ts";

const idsOf = async (...args) => (await open(...args)).skills.map(({ id }) => id);
const posix = process.platform !== "win32";
const script = (text) => join(folderOf({ run: { text: `#!/bin/sh\n${text}\n`, executable: true } }), "run");

isolateEachTest();

describe("a private repository", () => {
  const repository = repositoryOf({ "private/SKILL.md": skillMd("private") });
  const withUser = (url, user) => url.replace("://", `://${user}@`);

  test.each([
    ["a token", (url) => [url, { token: TOKEN }]],
    ["a user and a token", (url) => [url, { token: `deploy:${TOKEN}` }]],
    ["a password in the URL", (url) => [withUser(url, `me:${TOKEN}`)]],
    ["a token in the URL", (url) => [withUser(url, TOKEN)]],
  ])("opens with %s, which is stored nowhere", async (_, name) => {
    const host = await hostRepository(repository, { token: TOKEN });
    const catalog = await open(...name(host.url));
    expect(catalog.manifest.repository).toBe(host.url);
    for (const path of cachedFiles()) {
      expect(path + readFileSync(path, "latin1")).not.toMatch(new RegExp(`${TOKEN}|Authorization`));
    }
    for (const area of posix ? readdirSync(cache()) : []) expect(statSync(cache(area)).mode & 0o077).toBe(0);
  });

  test.runIf(posix)("no process is given the token but the one that sends it, and none as an argument", async () => {
    const host = await hostRepository(repository, { token: TOKEN });
    const log = join(tempFolder(), "log");
    const seen = `env | grep -e ${TOKEN} -e Authorization | tr '\\n' ' '`;
    const spy = `echo "$* $(${seen})" >> '${log}'; PATH='${process.env.PATH}' exec git "$@"`;
    const bin = folderOf({ git: { text: `#!/bin/sh\n${spy}\n`, executable: true } });
    vi.stubEnv("PATH", `${bin}:${process.env.PATH}`);
    vi.stubEnv("VENDOR_TOKEN", TOKEN);
    vi.stubEnv("SKILLQUAY_AUTH_TOKEN", TOKEN);
    await open(host.url, { token: TOKEN });
    const calls = readFileSync(log, "utf8")
      .split("\n")
      .filter((call) => !call.startsWith("http-backend"));
    expect(calls.filter((call) => call.includes(TOKEN))).toEqual([]);
    const sending = calls.filter((call) => call.includes("Authorization"));
    expect(sending.map((call) => call.split(" ")[0])).toEqual(["ls-remote", "fetch"]);
  });

  test.runIf(posix)(
    "no process that talks to one remote sees the token of another, though it goes unused",
    async () => {
      const seen = join(tempFolder(), "seen");
      vi.stubEnv("GIT_SSH_VARIANT", "simple").stubEnv("VENDOR_TOKEN", "vendor-value");
      vi.stubEnv("GIT_SSH_COMMAND", script(`echo "[$VENDOR_TOKEN]" >> '${seen}'; exec sh -c "$2"`));
      const sources = [
        { source: `git@localhost:${repository}`, scope: "team" },
        { source: repository, scope: "vendor", tokenEnv: "VENDOR_TOKEN" },
      ];
      const checkSpec = (spec) => ({ ...spec, token: undefined });
      await open(folderOf({ "skillquay.yaml": JSON.stringify({ sources }) }), {}, { checkSpec });
      expect(readFileSync(seen, "utf8")).toBe("[]\n[]\n");
    },
  );

  test("keeps a token out of the message when the host repeats it", async () => {
    const host = await listen(({ headers }, response) => {
      const sent = Buffer.from(headers.authorization.slice("Basic ".length), "base64");
      response.writeHead(400, { "content-type": "text/plain" }).end(`Bad login ${sent}, ${headers.authorization}\n`);
    });
    const { message } = await open(`${host.url}/skills.git`, { token: TOKEN }).catch((error) => error);
    expect(message).toContain("Bad login ***:***, Basic ***");
  });

  test("opens with the user's credential helper, which is asked for the user in the URL", async () => {
    const host = await hostRepository(repository, { token: TOKEN });
    const store = join(
      folderOf({ store: `${withUser(host.origin, "bob:no")}\n${withUser(host.origin, `ann:${TOKEN}`)}\n` }),
      "store",
    );
    setGitConfig(["credential.helper", `store --file '${store}'`]);
    expect(await idsOf(withUser(host.url, "ann"))).toEqual(["private"]);
    await expect(open(host.url, { token: "expired-token" })).rejects.toThrow(/refused access/);
    expect(readFileSync(store, "utf8")).toContain("bob:no");
  });

  test("a refusal brings no prompt, and is not answered from the cache", async () => {
    const host = await hostRepository(repository, { token: TOKEN });
    await open(host.url, { token: TOKEN });
    const asked = join(tempFolder(), "asked");
    vi.stubEnv("GIT_ASKPASS", script(`touch '${asked}'`));
    await expect(open(host.url)).rejects.toThrow(/refused access; .*SKILLQUAY_SOURCE_TOKEN/);
    expect(existsSync(asked)).toBe(false);
  });

  test("a token follows a redirect within its origin, and none to another", async () => {
    const other = await hostRepository(repository);
    const host = await hostRepository(repository, {
      token: TOKEN,
      intercept({ url }, response) {
        const [, name, rest] = /^\/(\w+)\.git(.*)/.exec(url);
        const target = { renamed: "/skills.git", away: other.url }[name];
        return target && response.writeHead(301, { location: target + rest }).end();
      },
    });
    expect(await idsOf(`${host.origin}/renamed.git`, { token: TOKEN })).toEqual(["private"]);
    await expect(open(`${host.origin}/away.git`, { token: TOKEN })).rejects.toThrow(/redirects elsewhere/);
    expect(other.requests).toEqual([]);
    expect(await idsOf(`${host.origin}/away.git`)).toEqual(["private"]);
  });

  test("the user's proxy is used", async () => {
    const proxy = await hostRepository(repository);
    const closed = await listen(() => {});
    await closed.close();
    setGitConfig(["http.proxy", proxy.origin]);
    for (const name of ["no_proxy", "NO_PROXY"]) vi.stubEnv(name, undefined);
    expect(await idsOf(`${closed.url}/skills.git`)).toEqual(["private"]);
  });

  test.runIf(posix).each(["git@localhost:", "ssh://git@localhost", "git+ssh://git@localhost"])(
    "%s goes through the user's ssh command and agent",
    async (prefix) => {
      vi.stubEnv("SSH_AUTH_SOCK", "agent");
      vi.stubEnv("GIT_SSH_VARIANT", "simple");
      vi.stubEnv("GIT_SSH_COMMAND", script('[ "$1 $SSH_AUTH_SOCK" = "git@localhost agent" ] && exec sh -c "$2"'));
      expect(await idsOf(prefix + repository)).toEqual(["private"]);
    },
  );
});
