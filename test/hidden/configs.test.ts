import { chownSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { lintPath } from "../../catalog/gate/gate.ts";
import { LiveCatalog } from "../../catalog/live/live-catalog.ts";
import { openCatalog } from "../../catalog/sources/open-catalog.ts";
import { folderOf, skillMd, writeFiles } from "../support/files.ts";
import { commit, repositoryOf, urlOf } from "../support/git.ts";
import { asSource, open, SOURCE_KINDS } from "../support/sources.ts";
import { filesOf, idsOf, skills, warningsOf } from "./catalogs.ts";

const HIDING = "exclude: [drafts/, '*.internal.md']\nwithdrawn: { old: Unsafe }\n";
const team = (folder) => ({
  ...skills(`${folder}/deploy`, `${folder}/old`, `${folder}/drafts/idea`),
  [`${folder}/deploy/notes.internal.md`]: "Private.",
  [`${folder}/drafts/idea/notes.internal.md`]: "Private.",
});

describe.each(SOURCE_KINDS)("from a %s", (kind) => {
  const from = async (files, path) => openCatalog([{ location: await asSource(kind, repositoryOf(files)), path }]);

  test("a nested config holds for its own folder alone", async () => {
    const catalog = await from({ "a/skillquay.yaml": HIDING, ...team("a"), ...skills("b/drafts/sketch") });
    expect(idsOf(catalog)).toEqual(["deploy", "sketch"]);
    expect(filesOf(catalog, "deploy")).toEqual(["SKILL.md"]);
  });

  test("the paths of a nested config hold too", async () => {
    const catalog = await from({
      "a/skillquay.yaml": "paths: [public]",
      ...skills("a/public/one", "a/two", "b/three"),
    });
    expect(idsOf(catalog)).toEqual(["one", "three"]);
  });

  test("every config above a sub-folder holds, not only the nearest", async () => {
    const catalog = await from({ "skillquay.yaml": HIDING, "a/skillquay.yaml": "title: A", ...team("a/b") }, "a/b");
    expect(idsOf(catalog)).toEqual(["deploy"]);
    expect(filesOf(catalog, "deploy")).toEqual(["SKILL.md"]);
  });

  test("a sub-folder gives the ids that its own skills need", async () => {
    const namesake = (path) => ({ [`${path}/SKILL.md`]: skillMd("deploy", { body: path }) });
    const files = {
      "skillquay.yaml": "title: All",
      ...namesake("a/deploy"),
      ...namesake("b/x/deploy"),
      ...namesake("b/deploy"),
    };
    const location = await asSource(kind, repositoryOf({ ...files, ...skills("a/twin", "b/twin") }));
    expect(idsOf(await openCatalog([{ location, path: "a" }]))).toEqual(["deploy", "twin"]);
    expect(idsOf(await openCatalog([{ location, path: "b" }]))).toEqual(["root/deploy", "twin", "x/deploy"]);
  });
});

test("a nested config is named, and a broken one hides its folder and fails lint", async () => {
  const checkout = repositoryOf({ "a/skillquay.yaml": HIDING, ...team("a"), ...skills("b/other") });
  expect(await warningsOf(checkout)).toEqual([expect.stringContaining("Of a/skillquay.yaml, only")]);
  writeFiles(checkout, { "a/skillquay.yaml": "exclud: [drafts/]" });
  expect(idsOf(await open(checkout))).toEqual(["other"]);
  expect(await warningsOf(checkout)).toEqual([expect.stringContaining('unknown key "exclud"')]);
  expect((await lintPath(checkout)).findings).toMatchObject([{ severity: "error", file: "a/skillquay.yaml" }]);
});

test("a broken config that concerns no skill is not worth a word", async () => {
  const broken = { "docs/skillquay.yaml": "{", "vendor/skillquay.yaml": "{", ...skills("vendor/theirs") };
  const checkout = repositoryOf({ "skillquay.yaml": "exclude: [vendor/]", ...broken, ...skills("deploy") });
  expect(await warningsOf(checkout)).toEqual([]);
  expect((await lintPath(checkout)).findings).toEqual([]);
});

test.each(["skillquay.yaml", "a/skillquay.yaml"])("%s holds though git ignores it, and that is said", async (path) => {
  const checkout = repositoryOf({ ".gitignore": "*.yaml", [path]: HIDING, ...team("a") });
  expect(idsOf(await open(checkout))).toEqual(["deploy"]);
  expect(await warningsOf(checkout)).toContainEqual(expect.stringContaining(`${path} holds here, but git ignores it`));
});

test("the search for a config ends at the top of a checkout", async () => {
  const checkout = repositoryOf(skills("drafts/idea"));
  writeFiles(process.env.TEST_SCRATCH, { "skillquay.yaml": HIDING });
  try {
    expect(idsOf(await open(checkout))).toEqual(["idea"]);
  } finally {
    writeFiles(process.env.TEST_SCRATCH, { "skillquay.yaml": null });
  }
});

describe("outside a checkout, a config above the source", () => {
  test("holds, and is named", async () => {
    const top = folderOf({ "skillquay.yaml": HIDING, ...team("a") });
    expect(idsOf(await open(join(top, "a")))).toEqual(["deploy"]);
    expect(await warningsOf(join(top, "a"))).toEqual([expect.stringContaining(join(top, "skillquay.yaml"))]);
  });

  test.skipIf(process.getuid?.() !== 0)("is refused if another user owns it", async () => {
    const top = folderOf({ "skillquay.yaml": "title: Theirs", ...skills("a/deploy") });
    chownSync(join(top, "skillquay.yaml"), 4711, 4711);
    await expect(open(join(top, "a"))).rejects.toThrow("belongs to another user");
    await expect(lintPath(join(top, "a"))).rejects.toThrow("belongs to another user");
  });
});

describe.each([
  ["excluded", { "skillquay.yaml": HIDING }],
  ["excluded by a wildcard", { "skillquay.yaml": HIDING.replace("drafts/", "a/drafts/**") }],
  ["outside paths", { "skillquay.yaml": `${HIDING.replace("drafts/, ", "")}paths: [a/deploy]` }],
  ["ignored", { "skillquay.yaml": HIDING.replace("drafts/, ", ""), ".gitignore": "drafts/" }],
])("a folder that is %s", (_, rules) => {
  const checkout = repositoryOf({ ...rules, ...team("a"), ...skills("a/drafts/old") });
  const drafts = join(checkout, "a/drafts");

  test("is previewed on disk with a warning, and under the rest of its config", async () => {
    const catalog = await open(drafts);
    expect(idsOf(catalog)).toEqual(["idea"]);
    expect(filesOf(catalog, "idea")).toEqual(["SKILL.md"]);
    expect(await warningsOf(drafts)).toEqual([expect.stringContaining("This is a preview")]);
  });

  test("is neither built nor served from git", async () => {
    await expect(open(drafts, { publishing: true })).rejects.toThrow("so it is not built");
    await expect(openCatalog([{ location: urlOf(checkout), path: "a/drafts" }])).rejects.toThrow("There are no skills");
  });
});

test("a config may exclude a folder in order to serve it under a scope", async () => {
  const config = "exclude: [vendor/]\nsources: [{ source: ./vendor, scope: vendor }]";
  const checkout = repositoryOf({ "skillquay.yaml": config, ...skills("deploy", "vendor/theirs") });
  expect(idsOf(await open(checkout, { publishing: true }))).toEqual(["deploy", "vendor/theirs"]);
});

test.each(["folder", "git"])("no old copy of a %s is served once its last skill is excluded", async (kind) => {
  const checkout = repositoryOf(skills("deploy"));
  const location = await asSource(kind, checkout);
  const live = await LiveCatalog.start([{ location }], { refreshMs: 0 });
  commit(checkout, { "skillquay.yaml": "exclude: [deploy/]" });
  await live.refresh();
  expect(idsOf(live.current)).toEqual([]);
  await expect(open(location)).rejects.toThrow("all are excluded");
});

test("a pack or a notice does not tell of a hidden skill that it names", async () => {
  const config = {
    exclude: ["drafts/"],
    packs: { starter: { skills: ["deploy", "merger"] }, deal: { description: "For the merger.", skills: ["merger"] } },
    deprecated: { deploy: { reason: "The merger replaces it.", successor: "merger" } },
  };
  const { manifest } = await open(
    folderOf({ ...skills("deploy", "drafts/merger"), "skillquay.yaml": JSON.stringify(config) }),
  );
  expect(manifest).toMatchObject({ packs: [{ name: "starter", skills: ["deploy"] }], skills: [{ deprecated: {} }] });
  expect(JSON.stringify(manifest)).not.toContain("merger");
});
