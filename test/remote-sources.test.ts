import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { noise } from "../catalog/read/lint-rules/examples.ts";
import { BIN, skillquay } from "./support/cli.ts";
import { folderOf, skillMd, tempFolder } from "./support/files.ts";
import { repositoryOf, urlOf } from "./support/git.ts";
import { hostRepository } from "./support/git-http.ts";
import { hostFolder, listen } from "./support/http.ts";
import { publish } from "./support/sources.ts";

const TOKEN = "s3cret-value-4711";
const repository = repositoryOf({ "one/SKILL.md": skillMd("one"), "one/data.bin": noise(300_000) });
const built = await publish(repository);
const withNewCache = (env) => ({ env: { SKILLQUAY_CACHE_DIR: tempFolder(), ...env } });
const listsOne = { code: 0, stdout: expect.stringMatching(/^one /), stderr: "" };

async function bothKinds(options) {
  const [git, site] = [await hostRepository(repository, options), await hostFolder(built)];
  return { sources: [git.url, `${site.url}manifest.json`], close: () => Promise.all([git.close(), site.close()]) };
}

async function closedPort() {
  const host = await listen(() => {});
  await host.close();
  return host.url;
}

test.concurrent.each([
  ["a missing folder", () => [join(tempFolder(), "nope")], /There is no folder .*nope; name a folder/],
  ["a URL without its scheme", () => ["example.com/acme/skills"], /write https:\/\/example.com\/acme\/skills/],
  ["an empty source", () => [tempFolder()], /There are no skills in .*; a skill is a folder with a SKILL.md/],
  ["an unreachable git remote", async () => [`${await closedPort()}/a.git`], /a.git cannot be reached .*; check/],
  ["an unreachable manifest", async () => [`${await closedPort()}/a.json`], /a.json cannot be reached .*; check/],
  ["a wrong ref of a remote", () => [urlOf(repository), "--ref", "nope"], /no branch, tag or commit "nope"; name/],
  ["a wrong ref of a checkout", () => [repository, "--ref", "nope"], /no branch, tag or commit "nope"; check/],
  ["a sub-folder that climbs", () => [`${repository}#:../other`], /The sub-folder ..\/other leaves/],
  ["a site's URL", async () => [(await hostFolder(built)).url], /for a catalog's site, name http.*\/manifest.json/],
])("%s gets one clear sentence", async (_, name, sentence) => {
  const { code, stdout, stderr } = await skillquay(["list", ...(await name())]);
  expect({ code, stdout }).toEqual({ code: 1, stdout: "" });
  expect(stderr).toMatch(sentence);
  expect(stderr).toMatch(/^error: (?!.*\. [A-Z]).*\.\n$/);
});

test("a manifest with millions of flaws is refused at the first, in little memory", async () => {
  const manifest = JSON.parse(readFileSync(join(built, "manifest.json"), "utf8"));
  manifest.skills[0].releases = Array(400_000).fill({});
  const file = join(folderOf({ "manifest.json": JSON.stringify(manifest) }), "manifest.json");
  const { stderr } = await skillquay(["list", file], { env: { NODE_OPTIONS: "--max-old-space-size=200" } });
  expect(stderr).toMatch(/is not a valid manifest \(skills.0.releases.0.description/);
});

test("with its sources down, a command answers from the cache and says so, and --cached lists what is there", async () => {
  const { sources, close } = await bothKinds({ token: TOKEN });
  const options = withNewCache({ SKILLQUAY_SOURCE_TOKEN: TOKEN });
  expect(await skillquay(["list", "--cached"], options)).toMatchObject({
    code: 0,
    stdout: "",
    stderr: expect.stringContaining("holds no"),
  });
  for (const source of sources) expect(await skillquay(["list", source], options)).toEqual(listsOne);
  await close();

  for (const source of sources) {
    const stderr = expect.stringMatching(/^warning: Using the cached copy of [^\n]* cannot be reached[^\n]*\n$/);
    expect(await skillquay(["list", source], options)).toEqual({ ...listsOne, stderr });
    expect(await skillquay(["list", "--cached", source], options)).toEqual(listsOne);
  }
  const { stdout } = await skillquay(["list", "--cached", "--format", "json"], options);
  expect(
    JSON.parse(stdout)
      .map(({ id, source }) => [id, source])
      .sort(),
  ).toEqual(sources.map((source) => ["one", source]).sort());
  expect((await skillquay(["list", "--cached"], options)).stdout).toContain(`# ${sources[0]}: 1 skill, as of 20`);
  expect((await skillquay(["list", "--cached", `${sources[0]}#other`], options)).stderr).toMatch(/is not in the cache/);
});

test("many processes fill one cache at once", async () => {
  const { sources } = await bothKinds();
  const options = withNewCache();
  const runs = sources.flatMap((source) => [1, 2, 3].map(() => skillquay(["list", source], options)));
  for (const result of await Promise.all(runs)) expect(result).toEqual(listsOne);
  expect(readdirSync(join(options.env.SKILLQUAY_CACHE_DIR, "git"))).toHaveLength(1);
});

test.skipIf(process.platform === "win32")(
  "kill -9 in mid-fetch leaves no git running, and a usable cache",
  async () => {
    const options = withNewCache();
    let onFetch = () => {};
    const fetching = new Promise((resolve) => {
      onFetch = resolve;
    });
    // Two requests list the refs, two open the fetch, and the fifth is for the pack.
    const host = await hostRepository(repository, {
      intercept: (request) => host.requests.length === 5 && (onFetch(request.resume().socket) ?? true),
    });
    const child = spawn(process.execPath, [BIN, "list", host.url], { env: { ...process.env, ...options.env } });
    const connection = await fetching;
    child.kill("SIGKILL");
    await once(child, "exit");
    await vi.waitFor(() => expect(connection.destroyed).toBe(true), { timeout: 10_000 });
    expect(await skillquay(["list", host.url], options)).toEqual(listsOne);
  },
);

test("a cache that cannot be written is replaced by a temporary one, and a manifest needs none", async () => {
  const { sources } = await bothKinds();
  const unwritable = join(folderOf({ file: "" }), "file", "cache");
  const envWith = (tmp) => ({ env: { SKILLQUAY_CACHE_DIR: unwritable, TMPDIR: tmp, TEMP: tmp } });
  for (const source of sources) expect(await skillquay(["list", source], envWith(tempFolder()))).toEqual(listsOne);
  expect((await skillquay(["load", "one", "--from", sources[1]], envWith(unwritable))).stdout).toContain("one chore");
  expect((await skillquay(["list", sources[0]], envWith(unwritable))).stderr).toMatch(/set SKILLQUAY_CACHE_DIR/);
});

test("load fetches the manifest once more for a missing file, and then fails clearly", async () => {
  const deployed = await publish(repository);
  const site = await hostFolder(deployed);
  const [{ files }] = JSON.parse(readFileSync(join(deployed, "manifest.json"), "utf8")).skills;
  for (const { digest } of files) rmSync(join(deployed, "files", `${digest.slice("sha256:".length)}.bin`));
  const result = await skillquay(["load", "one", "--from", `${site.url}manifest.json`], withNewCache());
  expect(result).toMatchObject({ code: 1, stdout: "", stderr: expect.stringMatching(/SKILL.md is missing \(404\)/) });
  expect(site.requests.filter((path) => path === "/manifest.json")).toHaveLength(2);
});
