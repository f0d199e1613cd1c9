import { randomBytes } from "node:crypto";
import { readdirSync, rmSync, statSync } from "node:fs";
import { zipSync } from "fflate";
import { describe, expect, test, vi } from "vitest";
import { limits } from "../../../schema/limits.ts";
import { skillMd, tempFolder } from "../../../test/support/files.ts";
import { commit, git, repositoryOf, urlOf } from "../../../test/support/git.ts";
import { hostRepository } from "../../../test/support/git-http.ts";
import { projectOf } from "../../../test/support/project.ts";
import { cache, cachedFiles, isolateEachTest, open, setGitConfig, TOKEN } from "../../../test/support/remotes.ts";
import { plantedToken } from "../../../test/support/secrets.ts";

const LARGE = 400_000;
const skill = (path, options) => ({ [`${path}/SKILL.md`]: skillMd(path.split("/").pop(), options) });
const tiny = { ...skill("skills/tiny"), "skills/tiny/run.sh": { text: "true\n", executable: true } };
const large = () => ({ "app/data.bin": randomBytes(LARGE) });
const fetchedBytes = () => cachedFiles().reduce((sum, file) => sum + statSync(file).size, 0);

function monorepoOf(...commits) {
  const repository = repositoryOf(...commits);
  git(repository, "config", "uploadpack.allowFilter", "true");
  return repository;
}

isolateEachTest();

test("install, restore and update fetch the skills and no other file, with the token", async () => {
  const repository = monorepoOf({ ...tiny, ...large() });
  const how = { from: (await hostRepository(repository, { token: TOKEN })).url, token: TOKEN };
  const project = projectOf();
  await project.install("tiny", how);
  expect([project.read(".claude/skills/tiny/run.sh"), fetchedBytes() < LARGE]).toEqual(["true\n", true]);

  commit(repository, { "skills/tiny/run.sh": "false\n", ...large() });
  const colleague = project.colleague();
  await colleague.restore(how);
  expect(colleague.read(".claude/skills/tiny/run.sh")).toBe("true\n");
  await colleague.update([], how);
  expect([colleague.read(".claude/skills/tiny/run.sh"), fetchedBytes() < LARGE]).toEqual(["false\n", true]);
});

test("past releases are fetched without the rest of the repository", async () => {
  const release = (version) => ({ ...skill("skills/tiny", { version }), "app/data.bin": randomBytes(LARGE) });
  const repository = monorepoOf({ "skillquay.yaml": "history: all\n", ...release("1.0") }, release("2.0"));
  const project = projectOf();
  await project.install("tiny@1.0", { from: urlOf(repository) });
  expect([project.lock().skills.tiny.version, fetchedBytes() < LARGE]).toEqual(["1.0", true]);
});

test("history, renames, withdrawals and requirements fetch nothing outside the skills", async () => {
  const requiring = (version) =>
    skill("skills/tiny", { extra: `metadata: { version: "${version}", requires: knots }` });
  const repository = monorepoOf(
    { ...large(), ...requiring("1.0"), ...skill("skills/knots"), ...skill("skills/bad", { version: "1.0" }) },
    { ...large(), ...requiring("2.0"), ...skill("skills/bad", { version: "2.0" }) },
    { "skillquay.yaml": "history: all\nrenames: { hitches: knots }\nwithdrawn: { bad@1.0: Wrong. }\n" },
  );
  const project = projectOf();
  await project.install("tiny@1.0", { from: urlOf(repository) });
  const { skills } = project.lock();
  expect([Object.keys(skills), skills.tiny.version, fetchedBytes() < LARGE]).toEqual([["knots", "tiny"], "1.0", true]);
});

describe("in a repository of plugins with history", () => {
  const plugin = (name) => ({ [`plugins/${name}/.claude-plugin/plugin.json`]: JSON.stringify({ name }) });
  const release = (number) => ({
    ...skill("plugins/ops/skills/deploy", { version: `${number}.0`, body: `See [it](../../docs/${number}.md).` }),
    [`plugins/ops/docs/${number}.md`]: `See [the ${number}th key](../skills/keys/key.md).`,
  });
  const earlier = (version) => ({
    ...skill("plugins/ops/skills/keys", { version }),
    "plugins/ops/skills/keys/key.md": "Turn it.",
    "plugins/ops/skills/keys/font.bin": version,
  });
  const releases = Array.from({ length: 16 }, (_, index) => release(index + 1));
  const from = urlOf(
    monorepoOf(
      { "skillquay.yaml": "history: all\npacks: { both: { skills: [keys, tiny] } }\n", ...tiny, ...large() },
      { ...plugin("ops"), ...earlier("1.0"), ...plugin("tiny"), ...skill("plugins/tiny/skills/other") },
      earlier("2.0"),
      ...releases,
    ),
  );

  test.each([
    ["deploy", { deploy: "16.0" }],
    ["keys", { keys: "2.0" }],
    ["ops:keys", { keys: "2.0" }],
    ["deploy@2.0", { deploy: "2.0" }],
    ["pack:ops", { deploy: "16.0", keys: "2.0" }],
    ["both", { keys: "2.0", tiny: undefined }],
  ])("%s comes without the rest of the repository", async (reference, expected) => {
    const project = projectOf();
    await project.install(reference, { from });
    const versions = Object.entries(project.lock().skills).map(([id, { version }]) => [id, version]);
    expect([versions, fetchedBytes() < LARGE]).toEqual([Object.entries(expected), true]);
  });

  test("a pack is restored and updated without it too", async () => {
    const project = projectOf();
    await project.install("pack:ops", { from });
    const colleague = project.colleague();
    await colleague.restore({ from });
    await colleague.update([], { from });
    expect([colleague.read(".claude/skills/keys/font.bin"), fetchedBytes() < LARGE]).toEqual(["2.0", true]);
  });

  test("a skill that has a pack's name says so", async () => {
    expect(await projectOf().install("tiny", { from })).toMatch(/tiny is also a pack/);
  });
});

describe("a past release is found without being asked for", () => {
  const versions = (path, ...all) => all.map((version) => skill(path, { version }));
  const versionsIn = (project) => Object.values(project.lock().skills).map(({ version }) => version);

  test("when the present one is withdrawn under another name", async () => {
    const nameless = (version) =>
      `---\ndescription: Reads tide tables.\nmetadata: { version: "${version}" }\n---\nLook.\n`;
    const repository = monorepoOf(
      { "copy/SKILL.md": nameless("1.0") },
      { "copy/SKILL.md": nameless("2.0"), "original/SKILL.md": nameless("2.0") },
      { "skillquay.yaml": "history: all\nwithdrawn: { original: Wrong. }\n" },
    );
    const project = projectOf();
    await project.install("copy", { from: urlOf(repository) });
    expect(versionsIn(project)).toEqual(["1.0"]);
  });

  test("when a range requires it under a former id, and when a locked range holds it back", async () => {
    const repository = monorepoOf(...versions("skills/knots", "1.0.0", "2.0.0"), {
      ...skill("skills/tiny", { extra: 'metadata: { version: "3.0.0", requires: hitches@^1 }' }),
      "skillquay.yaml": "history: all\nrenames: { hitches: knots }\n",
    });
    const project = projectOf();
    await project.install("tiny", { from: urlOf(repository) });
    expect(versionsIn(project)).toEqual(["1.0.0", "3.0.0"]);
    expect(await project.install("knots", { from: urlOf(repository) })).toMatch(/held at 1.0.0/);
  });
});

test("a copy under another name is refused when its original is withdrawn", async () => {
  const nameless = "---\ndescription: Reads tide tables.\n---\nLook it up.\n";
  const files = { "original/SKILL.md": nameless, "copy/SKILL.md": nameless, ...large() };
  const repository = monorepoOf({ ...files, "skillquay.yaml": "withdrawn: { original: Wrong. }\n" });
  expect(await projectOf().install("copy", { from: urlOf(repository) })).toMatch(/withdrawn: Wrong/);
  expect(fetchedBytes()).toBeLessThan(LARGE);
});

describe("a partial clone gives what a full one gives", () => {
  const zip = (files) => Buffer.from(zipSync(Object.fromEntries(files.map((name) => [name, Buffer.from(name)]))));
  const files = {
    "skillquay.yaml": "exclude: [drafts/, '*.secret']\npacks: { both: { skills: [outer, renamed] } }\n",
    ...skill("skills/outer"),
    "skills/outer/key.secret": "hidden",
    "skills/outer/samples.zip": zip(["a.txt", "b.secret"]),
    "skills/outer/guide.md": { symlink: "../../docs/guide.md" },
    "docs/guide.md": "Read me.",
    ...skill("skills/leaky", { body: plantedToken() }),
    "skills/leaky/notes.md": "Of a withheld skill.",
    "skills/outer/borrowed.md": { symlink: "../leaky/notes.md" },
    ...skill("drafts/idea"),
    "skills/folder/SKILL.md": skillMd("renamed"),
    ...skill("a/twin"),
    ...skill("b/twin", { body: "Other." }),
    ...skill("skills/long"),
    "skills/long/data.txt": Buffer.alloc(limits.fileBytes + 1, "a"),
  };
  const repository = monorepoOf(files);
  git(repository, "tag", "v1");
  commit(repository, { "skillquay.yaml": `${files["skillquay.yaml"]}withdrawn: { renamed: Unsafe. }\n` });
  git(repository, "branch", "--move", "later");
  git(repository, "switch", "--create", "main", "v1");
  const url = urlOf(repository);

  async function outcomeOf(reference, ref) {
    const project = projectOf();
    const printed = await project.install(reference, { from: url, ref });
    return { printed, lock: project.has("skillquay.lock") && project.lock() };
  }

  test.each([
    ["outer", /guide.md/],
    ["both", /installed/i],
    ["b/twin", /installed/i],
    ["idea", /No skill has the id/],
    ["long", /past the limit/],
  ])("for %s", async (reference, expected) => {
    const partial = await outcomeOf(reference);
    expect(readdirSync(cache("git"))).toEqual([expect.stringMatching(/\.partial$/)]);
    expect(JSON.stringify(partial)).toMatch(expected);
    expect(JSON.stringify(partial.lock)).not.toMatch(/key.secret|samples.zip|borrowed.md/);

    vi.stubEnv("SKILLQUAY_CACHE_DIR", tempFolder());
    const whole = await open(url);
    expect(await outcomeOf(reference)).toEqual(partial);
    for (const [id, { digest }] of Object.entries(partial.lock.skills ?? {})) expect(digest).toBe(whole.get(id).digest);
  });

  test("when a new clone meets what was derived from the last one", async () => {
    const first = await outcomeOf("renamed");
    rmSync(cache("git"), { recursive: true });
    expect(await outcomeOf("renamed")).toEqual({ ...first, printed: expect.stringMatching(/installed renamed/i) });
  });

  test("for a skill that the default branch has withdrawn since a tag", async () => {
    git(repository, "switch", "later");
    expect((await outcomeOf("renamed", "v1")).printed).toMatch(/was withdrawn: Unsafe/);
  });
});

describe("what is fetched follows from the trees and the config", () => {
  const plugin = { ".claude-plugin/plugin.json": JSON.stringify({ name: "ops" }) };
  const naming = (body) => skill("skills/tiny", { body });
  const chain = Object.fromEntries([1, 2, 3, 4, 5].map((step) => [`tools/${step}.md`, `See [more](${step + 1}.md).`]));
  const clones = () => readdirSync(cache("git"));
  const fetches = () => cachedFiles().filter((file) => file.endsWith(".pack")).length;
  const openPartly = (files, spec) => open(urlOf(monorepoOf({ ...files, ...large() })), spec, { partial: true });

  test.each([
    ["a chain of shared files", { ...plugin, ...naming("See [it](../../tools/1.md)."), ...chain }, Object.keys(chain)],
    [
      "a file that is named through the plugin's root",
      { ...plugin, ...naming("Run `$CLAUDE_PLUGIN_ROOT/app/run.sh`."), "app/run.sh": "true\n", ".mcp.json": "{}" },
      ["app/run.sh"],
    ],
    [
      "a file that is named through another name for that root",
      { ...plugin, ...naming("```sh\nKIT=$CLAUDE_PLUGIN_ROOT\n$KIT/app/run.sh\n```"), "app/run.sh": "true\n" },
      ["app/run.sh"],
    ],
    [
      "a config that is a link",
      {
        "skillquay.yaml": { symlink: "app/a.yaml" },
        "app/a.yaml": "shared: [tools]\n",
        ...naming("[It](../../tools/5.md)"),
        ...chain,
      },
      ["tools/5.md"],
    ],
    [
      "a shared folder and a logo",
      {
        "skillquay.yaml": "shared: [docs]\nlogo: app/logo.svg\n",
        ...naming("See [it](../../docs/a.md)."),
        "docs/a.md": "Read me.",
        "app/logo.svg": "<svg/>",
      },
      ["docs/a.md"],
    ],
  ])("%s", async (_, files, shared) => {
    const catalog = await openPartly(files);
    expect(catalog.get("tiny").shared.map(({ path }) => path)).toEqual(shared);
    expect([clones().length, fetches() <= 4, fetchedBytes() < LARGE]).toEqual([1, true, true]);
  });

  test.each([
    ["a sub-folder", { path: "skills" }, {}],
    ["a sub-folder of a catalog", { path: "skills" }, { "skillquay.yaml": "title: Ours\n" }],
    ["a file of a skill", { path: "skills/tiny/run.sh" }, {}],
    ["paths", {}, { "skillquay.yaml": "paths: [skills]\n" }],
    ["exclude", {}, { "skillquay.yaml": "exclude: [other/]\n" }],
  ])("no skill outside %s", async (_, spec, config) => {
    const other = { ...skill("other/big"), "other/big/font.bin": randomBytes(LARGE) };
    const catalog = await openPartly({ ...tiny, ...other, ...config }, spec);
    expect([catalog.skills.map(({ id }) => id), fetchedBytes() < LARGE]).toEqual([["tiny"], true]);
  });

  test("two folders of one commit each get their own files", async () => {
    const url = urlOf(monorepoOf({ ...tiny, ...skill("other/big"), ...large() }));
    const idsIn = async (path) => (await open(url, { path }, { partial: true })).skills.map(({ id }) => id);
    expect([await idsIn("skills"), await idsIn("other"), fetchedBytes() < LARGE]).toEqual([["tiny"], ["big"], true]);
  });

  test("a file that was not foreseen brings the whole repository, and the same catalog", async () => {
    const config = { "skillquay.yaml": { symlink: "app/catalog.yaml" }, "app/catalog.yaml": "exclude: ['*.sh']\n" };
    const catalog = await openPartly(
      { ...tiny, ...config, "skills/skillquay.yaml": "title: Ours\n" },
      { path: "skills" },
    );
    expect(
      clones()
        .map((name) => name.endsWith(".partial"))
        .sort(),
    ).toEqual([false, true]);
    expect(catalog.get("tiny").files.map(({ path }) => path)).toEqual(["SKILL.md"]);
  });

  test("ten at once, with one cold cache, all read their files from one clone", async () => {
    const url = urlOf(monorepoOf({ ...tiny, ...large() }));
    const read = async () => {
      const catalog = await open(url, {}, { partial: true });
      return (await catalog.readFiles(catalog.get("tiny").files)).length;
    };
    expect(await Promise.all(Array.from({ length: 10 }, read))).toEqual(Array(10).fill(2));
    expect(clones()).toEqual([expect.stringMatching(/\.partial$/)]);
  });
});

test("a host that gives no file by its hash is asked for everything", async () => {
  setGitConfig(["protocol.version", "0"]);
  const project = projectOf();
  await project.install("tiny", { from: urlOf(monorepoOf(tiny)) });
  expect(project.read(".claude/skills/tiny/run.sh")).toBe("true\n");
});

test("other commands get a full clone, and install then keeps it whole for an outage", async () => {
  const repository = monorepoOf({ ...tiny, ...skill("skills/other"), "skills/other/notes.md": "Notes." });
  const host = await hostRepository(repository);
  await projectOf().install("tiny", { from: host.url });
  await open(host.url);
  commit(repository, { "skills/other/notes.md": "Newer notes." });
  await projectOf().install("tiny", { from: host.url });
  await host.close();
  const catalog = await open(host.url, {}, { offline: true });
  expect((await catalog.readFiles(catalog.get("other").files)).map(({ bytes }) => String(bytes))).toContain(
    "Newer notes.",
  );
});
