import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { skillMd, tempFolder, writeFiles } from "../../test/support/files.ts";
import { commit, git, repositoryOf, urlOf } from "../../test/support/git.ts";
import { plantedToken } from "../../test/support/secrets.ts";
import { asSource, open, SOURCE_KINDS } from "../../test/support/sources.ts";

const at = (version, body = `As of ${version}.`, folder = "skills/deploy") => ({
  [`${folder}/SKILL.md`]: skillMd("deploy", { version, body }),
});
const all = { "skillquay.yaml": "history: all\n" };
const labels = (catalog, id = "deploy") => catalog.resolve(id).releases?.map(({ version }) => version) ?? [];
const labelsIn = async (checkout, id) => labels(await open(checkout, { history: "all" }), id);
const textOf = (catalog, reference) => catalog.readInstructions(catalog.resolve(reference));

describe.each(SOURCE_KINDS)("from a %s", (kind) => {
  test("each label loads with the last content that carried it, and ranges pick the highest", async () => {
    const checkout = repositoryOf({ ...all, ...at("1.9", "First.") }, at("1.9", "Last."));
    const last = commit(checkout, { "skills/deploy/run.sh": "echo 1" });
    commit(checkout, { ...at("1.10"), "skills/deploy/run.sh": "echo 2" });
    commit(checkout, at(undefined, "Unlabelled."));
    commit(checkout, at("2.0.0"));
    const catalog = await open(await asSource(kind, checkout));

    expect(labels(catalog)).toEqual(["1.10", "1.9"]);
    expect(await textOf(catalog, "deploy@1.9")).toContain("Last.");
    const old = catalog.resolve("deploy@v1.9");
    expect(old).toMatchObject({ commit: last, date: expect.stringMatching(/^\d{4}-.*Z$/) });
    expect(Buffer.from(await catalog.readFile(old.files[1])).toString()).toBe("echo 1");
    expect(catalog.resolve("deploy@^1").version).toBe("1.10");
    expect(catalog.resolve(`deploy@${old.digest.slice(0, 19)}`).version).toBe("1.9");
    expect(() => catalog.resolve("deploy@3")).toThrow(
      expect.objectContaining({ hint: "Its versions: 2.0.0, 1.10, 1.9." }),
    );
    expect(JSON.stringify(catalog.manifest)).not.toContain("test@example.com");
  });

  test("renames resolve, deprecations show, and withdrawals and removals explain themselves", async () => {
    const config = [
      "history: all",
      "renames: { deploy: ship, ship: release }",
      "deprecated: { old: { reason: Slow, successor: ship } }",
      "withdrawn: { deploy@1.1: It drops tables }",
      "removed: { gone: No longer needed }",
      "featured: [deploy, gone]",
    ];
    const renamed = { "skills/deploy": null, "skills/release/SKILL.md": skillMd("release", { version: "2.0" }) };
    const checkout = repositoryOf(at("1.0"), at("1.1"), at("1.1.1"), {
      ...renamed,
      "skills/old/SKILL.md": skillMd("old"),
      "skillquay.yaml": config.join("\n"),
    });
    const catalog = await open(await asSource(kind, checkout));

    expect(catalog.resolve("deploy").id).toBe("release");
    expect(labels(catalog)).toEqual(["1.1.1", "1.0"]);
    expect(catalog.resolve("old").deprecated).toEqual({ reason: "Slow", successor: "release" });
    expect(catalog.manifest.featured).toEqual(["release"]);
    expect(() => catalog.resolve("deploy@1.1")).toThrow("release@1.1 was withdrawn: It drops tables.");
    expect(() => catalog.resolve("gone")).toThrow("gone was removed: No longer needed.");
  });
});

test("nothing is published until history is set, and asking says how to set it", async () => {
  const catalog = await open(repositoryOf(at("1"), at("2")), { publishing: true });
  expect(labels(catalog)).toEqual([]);
  expect(() => catalog.resolve("deploy@1")).toThrow(
    expect.objectContaining({ hint: expect.stringContaining("--history") }),
  );
  expect(catalog.resolve("deploy")).toMatchObject({ created: expect.any(String), date: expect.any(String) });
});

test("a skill's uid outlasts a move and a rename, and does not pass to a new skill with its name", async () => {
  const body = "Check the build, tag the commit, push the tag, and watch the dashboard for ten minutes.";
  const checkout = repositoryOf({ "deploy/SKILL.md": skillMd("deploy", { body }), "other/SKILL.md": skillMd("other") });
  const uids = async () =>
    Object.fromEntries((await open(checkout, { publishing: true })).skills.map(({ id, uid }) => [id, uid]));
  const before = await uids();
  commit(checkout, { "deploy/SKILL.md": null, "ops/ship/SKILL.md": skillMd("ship", { body }) });
  commit(checkout, { "deploy/SKILL.md": skillMd("deploy", { body: "Something else." }) });
  const after = await uids();
  expect(after).toMatchObject({ ship: before.deploy, other: before.other });
  expect(new Set(Object.values(after)).size).toBe(3);
});

test("history from a commit holds what was current then, and nothing earlier", async () => {
  const checkout = repositoryOf(at("1"), at("2"));
  const start = commit(checkout, { "README.md": "Hello" });
  commit(checkout, at("3"));
  commit(checkout, at("4"));
  expect(labels(await open(checkout, { history: start }))).toEqual(["3", "2"]);
  expect(labels(await open(join(checkout, "skills"), { history: start }))).toEqual(["3", "2"]);
  await expect(open(checkout, { history: "f00f00f", publishing: true })).rejects.toThrow("no commit of this");
});

test("a label that lived only on a merged branch is no release", async () => {
  const checkout = repositoryOf(at("1"));
  git(checkout, "switch", "--create", "work");
  commit(checkout, at("2-draft"));
  commit(checkout, at("2"));
  git(checkout, "switch", "main");
  commit(checkout, { "README.md": "Hello" });
  git(checkout, "merge", "--no-edit", "work");
  const merge = git(checkout, "rev-parse", "HEAD");
  commit(checkout, at("3"));
  const catalog = await open(checkout, { history: "all" });
  expect(labels(catalog)).toEqual(["2", "1"]);
  expect(catalog.resolve("deploy@2").commit).toBe(merge);
});

test("what a force-push removed is gone", async () => {
  const checkout = repositoryOf(at("1"), at("2"), at("3"));
  expect(await labelsIn(urlOf(checkout))).toEqual(["2", "1"]);
  git(checkout, "reset", "--hard", "HEAD~2");
  commit(checkout, at("4"));
  expect(await labelsIn(urlOf(checkout))).toEqual(["1"]);
});

test("a moved folder keeps its past, committed or not", async () => {
  const checkout = repositoryOf(at("1"), { "skills/deploy": null, ...at("2", "Moved.", "ops/deploy") });
  expect(await labelsIn(checkout)).toEqual(["1"]);
  writeFiles(checkout, { ops: null, ...at("3", "Moved again.", "all/deploy") });
  expect(await labelsIn(checkout)).toEqual(["2", "1"]);
});

test("a deleted skill comes back only by a revert", async () => {
  const deleted = [{ "keep/SKILL.md": skillMd("keep"), ...at("1") }, at("2"), { skills: null }];
  expect(await labelsIn(repositoryOf(...deleted, at("3")))).toEqual([]);
  expect(await labelsIn(repositoryOf(...deleted, at("2"), at("3")))).toEqual(["2", "1"]);
});

test("namesakes keep their own pasts", async () => {
  const checkout = repositoryOf(at("1", "A.", "a/deploy"), at("7", "B.", "b/deploy"), at("2", "A.", "a/deploy"));
  expect(await labelsIn(checkout, "a/deploy")).toEqual(["1"]);
  expect(await labelsIn(checkout, "b/deploy")).toEqual([]);
});

test("a past release has the digest that it had, with its links, side-car and excludes of the time", async () => {
  const checkout = repositoryOf({
    "skillquay.yaml": "exclude: [notes.md]\n",
    "shared/style.md": "Old style.",
    "skills/deploy/SKILL.md": skillMd("deploy"),
    "skills/deploy/skill.yaml": "version: 1.0\n",
    "skills/deploy/notes.md": "Private.",
    "skills/deploy/style.md": { symlink: "../../shared/style.md" },
  });
  const { digest } = (await open(checkout)).resolve("deploy");
  commit(checkout, {
    ...all,
    "shared/style.md": "New style.",
    "skills/deploy/skill.yaml": "version: 2.0\n",
    "skills/deploy/notes.md": null,
  });
  expect((await open(checkout)).resolve("deploy@1.0").digest).toBe(digest);
});

test("a past release with a secret is withheld", async () => {
  const token = plantedToken();
  const leaky = { ...at("2"), "skills/deploy/run.sh": `TOKEN=${token}` };
  const catalog = await open(repositoryOf({ ...all, ...at("1") }, leaky, { ...at("3"), "skills/deploy/run.sh": null }));
  expect(labels(catalog)).toEqual(["1"]);
  expect(() => catalog.resolve("deploy@2")).toThrow("deploy@2 is withheld: safety/");
  expect(JSON.stringify(catalog.manifest)).not.toContain(token);
});

test("withdrawing the present version serves the one before it, and says so", async () => {
  const warnings = [];
  const config = { "skillquay.yaml": "history: all\nwithdrawn:\n  deploy@2: Broken\n" };
  const catalog = await open(repositoryOf(at("1"), at("2"), config), { onWarning: (text) => warnings.push(text) });
  expect(await textOf(catalog, "deploy")).toContain("As of 1.");
  expect(warnings).toEqual([expect.stringContaining("1 is served in its place")]);
});

test("a shallow clone is never published as if it were whole", async () => {
  const shallow = tempFolder();
  git(shallow, "clone", "--depth=2", urlOf(repositoryOf({ ...all, ...at("1") }, at("2"), at("3"))), ".");
  await expect(open(shallow, { publishing: true })).rejects.toMatchObject({
    hint: expect.stringContaining("--unshallow"),
  });
  const warnings = [];
  expect(labels(await open(shallow, { onWarning: (text) => warnings.push(text) }))).toEqual([]);
  expect(warnings).toEqual([expect.stringContaining("shallow")]);
});
