import { readdirSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { folderOf, skillMd, tempFolder, writeFiles } from "../../../test/support/files.ts";
import { commit, git, repositoryOf, urlOf } from "../../../test/support/git.ts";
import { hostRepository } from "../../../test/support/git-http.ts";
import { hostFolder, listen } from "../../../test/support/http.ts";
import { cache, cachedFiles, isolateEachTest, open, setGitConfig, TOKEN } from "../../../test/support/remotes.ts";

const skill = (name, version) => ({ [`${name}/SKILL.md`]: skillMd(name, { version }) });
const idsOf = async (...args) => (await open(...args)).skills.map(({ id }) => id);

isolateEachTest();

describe("refs", () => {
  const repository = repositoryOf(skill("first"));
  const first = git(repository, "rev-parse", "HEAD");
  const second = commit(repository, skill("second"));
  git(repository, "tag", "--annotate", "--message=v1", "v1", first);
  git(repository, "branch", "release/old", first);
  git(repository, "update-ref", "refs/pull/7/head", first);
  commit(repository, skill("third"));
  const url = urlOf(repository);

  test.each([
    [undefined, 3],
    ["release/old", 1],
    ["v1", 1],
    ["refs/pull/7/head", 1],
    [second, 2],
    [second.slice(0, 8).toUpperCase(), 2],
  ])("%s is fetched", async (ref, count) => {
    expect(await idsOf(url, { ref })).toHaveLength(count);
  });

  test("a host that gives no commit by its hash is asked for its branches", async () => {
    setGitConfig(["protocol.version", "0"]);
    expect(await idsOf(url, { ref: second })).toEqual(["first", "second"]);
  });

  test.each([
    ["mian", /has no branch, tag or commit "mian"; did you mean main\?$/],
    ["0123456789abcdef0123456789abcdef01234567", /has no branch, tag or commit "0123/],
    ["--upload-pack=false", /has no branch, tag or commit "--upload-pack=false"; name one that it has, such as main/],
  ])("the wrong ref %s gets one sentence", async (ref, message) => {
    await expect(open(url, { ref })).rejects.toThrow(message);
  });

  test("a cached commit needs no network, nor does one in a cached history", async () => {
    const host = await hostRepository(repository);
    const tip = (await open(host.url, {}, { history: "all" })).manifest.sources[0].commit;
    host.server.removeAllListeners("request").on("request", (_, response) => response.writeHead(404).end());
    expect(await idsOf(host.url, { ref: tip })).toHaveLength(3);
    expect(await idsOf(host.url, { ref: second.slice(0, 9) })).toHaveLength(2);
  });
});

describe("following a remote", () => {
  test("a push, a force-push and a new default branch each arrive, and an open catalog is undisturbed", async () => {
    const repository = repositoryOf(skill("kept"), skill("dropped"));
    const before = await open(urlOf(repository));
    git(repository, "reset", "--hard", "HEAD~");
    commit(repository, skill("forced"));
    expect(await idsOf(urlOf(repository))).toEqual(["forced", "kept"]);
    git(repository, "switch", "--orphan", "trunk");
    commit(repository, skill("moved"));
    expect(await idsOf(urlOf(repository))).toEqual(["moved"]);
    expect(await before.readInstructions(before.get("dropped"))).toContain("dropped chore");
  });

  test("an unchanged remote is asked only for its refs, and an update fetches only what is new", async () => {
    const repository = repositoryOf(skill("one"));
    const host = await hostRepository(repository);
    await open(host.url);
    host.requests.length = 0;
    await open(host.url);
    expect(host.requests).toHaveLength(2);
    commit(repository, skill("two"));
    expect(await idsOf(host.url)).toEqual(["one", "two"]);
    const packs = cachedFiles().filter((path) => path.endsWith(".pack"));
    expect(packs.map((path) => statSync(path).nlink).sort()).toEqual([1, 2, 2]);
  });

  test("a sub-folder of a bare repository can be read, whatever the user's settings say of bare ones", async () => {
    const bare = tempFolder();
    git(bare, "clone", "--bare", repositoryOf({ ...skill("outside"), "my team/in/SKILL.md": skillMd("in") }), ".");
    expect(await idsOf(bare, { path: "my team" })).toEqual(["in"]);
    vi.stubEnv("GIT_CONFIG_GLOBAL", join(folderOf({ config: "[safe]\nbareRepository = explicit\n" }), "config"));
    expect(await idsOf(urlOf(bare), { path: "./my team/" })).toEqual(["in"]);
  });

  test("a repository with SHA-256 hashes can be read", async () => {
    const repository = tempFolder();
    git(repository, "init", "--object-format=sha256");
    commit(repository, skill("one"));
    expect(await idsOf(urlOf(repository))).toEqual(["one"]);
  });

  test("a repository on a plain file host can be read", async () => {
    const repository = repositoryOf(skill("one"));
    git(repository, "update-server-info");
    expect(await idsOf((await hostFolder(join(repository, ".git"), "/skills.git/")).url)).toEqual(["one"]);
  });

  test.each([
    ["pruned", () => rmSync(cache("git"), { recursive: true })],
    ["damaged", (pack) => writeFiles(dirname(pack), { [basename(pack)]: "PACK" })],
  ])("a %s copy is fetched again, at a start and under a running server", async (_, harm) => {
    const url = urlOf(repositoryOf(skill("one")));
    const harmCopy = () => harm(cachedFiles().find((path) => path.endsWith(".pack")));
    await open(url);
    harmCopy();
    const catalog = await open(url);
    expect(catalog.stale).toBeUndefined();
    harmCopy();
    expect(await catalog.readInstructions(catalog.get("one"))).toContain("one chore");
  });
});

describe("history", () => {
  const versions = [skill("one", "1.0.0"), skill("one", "2.0.0")];
  const pastOf = (catalog) => catalog.get("one").releases?.map(({ version }) => version);

  test("is fetched only when an option or the config asks for it", async () => {
    const repository = repositoryOf(...versions);
    await open(urlOf(repository));
    expect(readdirSync(cache("git"))).toEqual([expect.stringMatching(/\.tip$/)]);
    git(repository, "tag", "start", "HEAD~");
    expect(pastOf(await open(urlOf(repository), {}, { history: "start" }))).toEqual(["1.0.0"]);
    commit(repository, { "skillquay.yaml": "history: all\n", ...skill("one", "3.0.0") });
    expect(pastOf(await open(urlOf(repository)))).toEqual(["2.0.0", "1.0.0"]);
  });

  test.each([
    ["remote", urlOf],
    ["checkout", String],
  ])("of a %s follows its tag, when that is added or moved without a new commit", async (_, locationOf) => {
    const repository = repositoryOf(...versions, { ...skill("one", "3.0.0"), "skillquay.yaml": "history: start\n" });
    expect(pastOf(await open(locationOf(repository)))).toBeUndefined();
    git(repository, "tag", "start", "HEAD~2");
    expect(pastOf(await open(locationOf(repository)))).toEqual(["2.0.0", "1.0.0"]);
    git(repository, "tag", "--force", "--annotate", "--message=Later", "start", "HEAD~");
    expect(pastOf(await open(locationOf(repository)))).toEqual(["2.0.0"]);
  });

  test("of a shallow remote is not published until the remote has it all", async () => {
    const shallow = tempFolder();
    git(shallow, "clone", "--depth=1", urlOf(repositoryOf(...versions)), ".");
    const publish = () => open(urlOf(shallow), {}, { history: "all", publishing: true });
    await expect(publish()).rejects.toThrow(/shallow/);
    expect(pastOf(await open(shallow, {}, { history: "all" }))).toBeUndefined();
    git(shallow, "fetch", "--unshallow");
    expect(pastOf(await open(shallow, {}, { history: "all" }))).toEqual(["1.0.0"]);
    expect(pastOf(await publish())).toEqual(["1.0.0"]);
  });
});

describe("a remote that fails", () => {
  test("is tried again", async () => {
    let failures = 2;
    const intercept = (_, response) => failures-- > 0 && response.writeHead(503).end();
    expect(await idsOf((await hostRepository(repositoryOf(skill("one")), { intercept })).url)).toEqual(["one"]);
  });

  test("is served from the cache, with a warning, but never built from it", async () => {
    const host = await hostRepository(repositoryOf(skill("one")));
    await open(host.url, {}, { publishing: true });
    await host.close();
    const onWarning = vi.fn();
    const catalog = await open(host.url, {}, { onWarning });
    expect(catalog.stale).toMatch(/^Using the cached copy of .* cannot be reached \(.*\); check the URL/);
    expect(onWarning.mock.calls).toEqual([[catalog.stale]]);
    expect(await catalog.readInstructions(catalog.get("one"))).toContain("one chore");
    await expect(open(host.url, {}, { publishing: true })).rejects.toThrow(/cannot be reached/);
  });

  test.each([
    ["broken", { "skillquay.yaml": "title: [" }, /invalid YAML/],
    ["empty", { one: null }, /no skill that can be read/],
  ])("with an update that is %s leaves the last good commit", async (_, files, reason) => {
    const repository = repositoryOf(skill("one"));
    await open(urlOf(repository));
    commit(repository, files);
    expect(await open(urlOf(repository))).toMatchObject({
      skills: [{ id: "one" }],
      stale: expect.stringMatching(reason),
    });
  });

  test("by stalling is given up on, and its connection closed", async () => {
    vi.stubEnv("SKILLQUAY_SOURCE_TIMEOUT", "0.5");
    let connections = 0;
    const host = await listen((request) => {
      connections++;
      request.socket.on("close", () => connections--);
    });
    await expect(open(`${host.url}/skills.git`)).rejects.toThrow(/stalled for 0.5 s/);
    await vi.waitFor(() => expect(connections).toBe(0));
  });

  test("says what it is not", async () => {
    const site = await hostFolder(folderOf({ "index.html": "<p>" }));
    await expect(open(site.url)).rejects.toThrow(`for a catalog's site, name ${site.url}manifest.json.`);
    const app = await listen((_, response) => response.end("<!doctype html>\n<p>Hello</p>\n"));
    await expect(open(app.url)).rejects.toThrow(`name ${app.url}/manifest.json.`);
    await expect(open(urlOf(tempFolder()))).rejects.toThrow(/^There is no git repository at/);
    await expect(open(urlOf(repositoryOf()))).rejects.toThrow(/is an empty repository/);
    const headless = repositoryOf(skill("one"));
    git(headless, "symbolic-ref", "HEAD", "refs/heads/master");
    await expect(open(urlOf(headless))).rejects.toThrow(/has no default branch; name a ref, such as main/);
  });
});

test.each([
  "ext::true",
  "fd::3://x",
  "helper://localhost/x",
  "-oProxyCommand=true:x",
  "git@-oProxyCommand=true:x",
  "ssh://-oProxyCommand=true/x",
  `http://me:${TOKEN}/x@localhost/skills.git`,
])("%s is refused before git runs", async (location) => {
  vi.stubEnv("PATH", "");
  const { message } = await open(location).catch((error) => error);
  expect(message).toMatch(/is not a git URL that can be used/);
  expect(message).not.toContain(TOKEN);
});

test("a missing git is named", async () => {
  vi.stubEnv("PATH", tempFolder());
  await expect(open(urlOf(tempFolder()))).rejects.toThrow("git is not installed");
});
