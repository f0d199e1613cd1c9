// What is hidden on the author's machine is hidden in every clone, and on every system.
import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { lintPath } from "../../catalog/gate/gate.ts";
import { fixFolder } from "../../catalog/lint/fixes/apply-fixes.ts";
import { lintDraft } from "../../catalog/lint/lint-skill.ts";
import { listFolder } from "../../catalog/tree/disk.ts";
import { limits } from "../../schema/limits.ts";
import { folderOf, skillMd, writeFiles } from "../support/files.ts";
import { git, repositoryOf, urlOf } from "../support/git.ts";
import { asSource, catalogOf, open, SOURCE_KINDS } from "../support/sources.ts";
import { filesOf, idsOf, release, releasesOf, skills, warningsOf, zip } from "./catalogs.ts";

const findingsIn = async (folder) =>
  (await lintPath(folder)).findings.flatMap(({ rule, file, alsoAt = [] }) =>
    [{ file }, ...alsoAt].map((at) => `${rule} ${at.file}`),
  );
const sharedOf = (catalog, reference) => catalog.resolve(reference).shared?.map(({ path }) => path) ?? [];

describe("a copy whose lock was not committed", () => {
  const CONFIG = { "skillquay.yaml": "title: Team" };

  test.each([
    [".claude/skills/payroll", { ".gitignore": "*.lock" }],
    [".agents/skills/payroll", CONFIG],
    ["apps/web/.codebuddy/skills/payroll", CONFIG],
    [".claude/skills/hr/skills/payroll", { "skillquay.yaml": "paths: [.]" }],
    [".claude/skills/payroll", { ...CONFIG, "skillquay.lock": '{"lockVersion":1,"skills":{}}' }],
  ])("is left out of %s, and that is said: %j", async (folder, files) => {
    const checkout = repositoryOf({ ...skills("skills/own", folder), ...files });
    for (const location of [checkout, urlOf(checkout)]) {
      const { manifest } = await open(location);
      expect(manifest.skills.map(({ id }) => id)).toEqual(["own"]);
      expect(JSON.stringify(manifest)).not.toContain("payroll");
    }
    expect(await findingsIn(checkout)).toEqual([`quality/left-out ${folder}/SKILL.md`]);
    expect(await warningsOf(checkout)).toEqual([expect.stringContaining(folder)]);
  });

  test.each([
    ["with no sign of Skillquay", skills("skills/own")],
    ["among the catalog's own, when the lock is ignored", { ...skills(".claude/skills/own"), ".gitignore": "*.lock" }],
  ])("gets a warning %s", async (_, files) => {
    const checkout = repositoryOf({ ...skills(".claude/skills/payroll"), ...files });
    expect(await findingsIn(checkout)).toContain("quality/left-out .claude/skills/payroll/SKILL.md");
  });

  test.each([
    ["it has no others", { ...CONFIG, ...skills(".agents/skills/own") }],
    ["its config names it", { "skillquay.yaml": "paths: [skills, .claude/skills]", ...skills("skills/own") }],
    [
      "it links to it",
      { ...CONFIG, ...skills("skills/own"), "skills/review": { symlink: "../.claude/skills/review" } },
    ],
    ["it is a copy of its own", { ...CONFIG, ...skills("skills/own", "skills/review") }],
  ])("is not mistaken for a catalog's skill when %s", async (_, files) => {
    const checkout = repositoryOf({ ...skills(".claude/skills/review"), ...files });
    expect(idsOf(await open(checkout))).toEqual(["own", "review"]);
    expect(await findingsIn(checkout)).toEqual([]);
  });
});

describe("an internal skill", () => {
  const internal = (name, version = "1") =>
    skillMd(name, { extra: `metadata:\n  internal: true\n  version: "${version}"` });
  const HOUSE = { "skills/house/SKILL.md": internal("house"), "skills/house/notes.md": "Private." };

  test.each(SOURCE_KINDS)("is nowhere in a %s, and lends no file", async (kind) => {
    const checkout = repositoryOf({
      ...HOUSE,
      "skillquay.yaml": "shared: [skills]",
      "skills/own/SKILL.md": skillMd("own", { body: "See [notes](../house/notes.md)." }),
      "skills/own/inner/SKILL.md": internal("inner"),
      "skills/own/borrowed": { symlink: "../house" },
      "skills/packed.zip": zip({ "a/SKILL.md": internal("a"), "b/SKILL.md": skillMd("b") }),
      "skills/alone.skill": zip({ "SKILL.md": internal("alone") }),
      "skills/long/SKILL.md": internal("long") + "x".repeat(limits.instructionsBytes),
      "skills/side/skill.yaml": "name: side\ndescription: Has a side-car.\nmetadata:\n  internal: true",
      "skills/side/README.md": "Private.",
      "SKILL.md": internal("top"),
    });
    const catalog = await open(await asSource(kind, checkout));
    expect(idsOf(catalog)).toEqual(["b", "own"]);
    expect([filesOf(catalog, "own"), sharedOf(catalog, "own")]).toEqual([["SKILL.md"], []]);
    expect(catalog.manifest.unavailable).toEqual([]);
  });

  test.each([
    ["on one line", skillMd("house", { extra: "metadata: { internal: True }" }), []],
    ["with a BOM and CRLF", `\ufeff${internal("house").replaceAll("\n", "\r\n")}`, []],
    ["in UTF-16", Buffer.from(`\ufeff${internal("house")}`, "utf16le"), []],
    ["in invalid YAML", skillMd("house", { extra: "metadata: { internal: true, a: [ }" }), []],
    ["as false", skillMd("house", { extra: "metadata:\n  internal: false" }), ["house"]],
    ["in quotes, as the specification asks", skillMd("house", { extra: 'metadata:\n  internal: "true"' }), []],
    ["outside metadata", skillMd("house", { extra: "internal: yes" }), []],
    ["as one dotted key", skillMd("house", { extra: "metadata.internal: true" }), []],
    ["in capitals", skillMd("house", { extra: "Metadata:\n  Internal: TRUE # for now" }), []],
    ["with no space", skillMd("house", { extra: "metadata:\n  internal:true" }), []],
    ["with tabs", skillMd("house", { extra: "metadata:\n\tinternal:\ttrue" }), []],
    ["in a list", skillMd("house", { extra: "metadata:\n  - internal: true" }), []],
    ["as JSON in a string", skillMd("house", { extra: `metadata: '{"internal": true}'` }), []],
    ["in its description", skillMd("house", { description: '"Explains internal: true"' }), ["house"]],
    ["as other text", skillMd("house", { extra: "metadata:\n  internal: on call\n  non-internal: true" }), ["house"]],
    ["in its body", skillMd("house", { body: "metadata:\n  internal: true" }), ["house"]],
  ])("written %s", async (_, text, served) => {
    expect(idsOf(await catalogOf({ "house/SKILL.md": text, ...skills("own") }))).toEqual([...served, "own"]);
  });

  test("is neither fixed nor advised to change", async () => {
    const folder = folderOf({ ...HOUSE, ...skills("skills/own") });
    await fixFolder(folder);
    expect(readFileSync(join(folder, "skills/house/SKILL.md"), "utf8")).toBe(internal("house"));
    expect([await findingsIn(folder), lintDraft(internal("house"))]).toEqual([[], []]);
  });

  test("keeps out its past, and the releases of the time when it was internal", async () => {
    const reader = (version) => release("skills/reader", version, { body: "See [notes](../house/notes.md)." });
    const checkout = repositoryOf(
      { ...HOUSE, ...release("skills/house/inner", "1"), ...release("skills/later", "1"), ...reader("1") },
      {
        ...release("skills/house", "2"),
        ...release("skills/house/inner", "2"),
        ...reader("2"),
        "skills/house/notes.md": "Public.",
        "skills/later/SKILL.md": internal("later", "2"),
        "skillquay.yaml": "shared: [skills]\nhistory: all",
      },
    );
    const catalog = await open(checkout);
    expect(releasesOf(catalog)).toEqual(["house@2", "inner@2", "reader@2", "reader@1"]);
    expect([sharedOf(catalog, "reader"), sharedOf(catalog, "reader@1")]).toEqual([["skills/house/notes.md"], []]);
  });
});

test("a skill that was renamed and made internal leaves the past releases of its successor and of the skill around it", async () => {
  const checkout = repositoryOf(
    { ...release("outer", "1"), ...release("outer/a", "1"), "outer/a/notes.md": "Private." },
    {
      ...release("outer", "2"),
      ...release("outer/a", "9"),
      "outer/a/notes.md": "Of a new skill.",
      "outer/b/SKILL.md": skillMd("b", { extra: "metadata: { internal: true }" }),
      "skillquay.yaml": "history: all\nrenames: { a: b }",
    },
  );
  const catalog = await open(checkout);
  expect(releasesOf(catalog)).toEqual(["a@9", "outer@2", "outer@1"]);
  expect(filesOf(catalog, "outer@1")).toEqual(["SKILL.md"]);
});

describe("a file of a past release", () => {
  const first = {
    "skillquay.yaml": "shared: [tools]\nhistory: all\nexclude: [private/]",
    ...release("skills/a", "1", { body: "See [prices](../../tools/prices.csv)." }),
    "tools/prices.csv": "1",
    "skills/a/rates.txt": "r1",
  };
  const gone = { "tools/prices.csv": null, "skills/a/rates.txt": null };
  const both = (folder, version, name = (own) => own) => ({
    [`${folder}/${name("prices")}.csv`]: `${version}`,
    [`${folder}/${name("rates")}.txt`]: `r${version}`,
  });
  async function pastFiles(commits) {
    const catalog = await open(repositoryOf(first, release("skills/a", "2"), ...commits));
    return [...filesOf(catalog, "a@1"), ...sharedOf(catalog, "a@1")];
  }

  test.each([
    ["moved", [{ ...gone, ...both("private", 1) }]],
    ["renamed", [{ ...gone, ...both("private", 1, (own) => `old-${own}`) }]],
    [
      "edited first",
      [
        { "tools/prices.csv": "2", "skills/a/rates.txt": "r2" },
        { ...gone, ...both("private", 2) },
      ],
    ],
    ["edited on the way", [{ ...gone, ...both("private", 2) }]],
    ["edited and renamed on the way", [{ ...gone, ...both("private", 2, (own) => `old-${own}`) }]],
    [
      "moved twice",
      [
        { ...gone, ...both("attic", 1) },
        { attic: null, ...both("private", 1) },
      ],
    ],
    ["copied, and deleted later", [both("private", 1), gone]],
    ["moved, and a stub left", [{ ...gone, ...both("private", 1), "tools/prices.csv": "Ask." }]],
    [
      "moved to an internal skill",
      [{ ...gone, ...both("b", 1), "b/SKILL.md": skillMd("b", { extra: "metadata: {internal: true}" }) }],
    ],
  ])("stays out once it is hidden elsewhere: %s", async (_, commits) => {
    expect(await pastFiles(commits)).toEqual(["SKILL.md"]);
  });

  test.each([
    ["deleted", [{ ...gone, "private/plan.md": "Other." }]],
    ["moved in the open", [{ ...gone, ...both("attic", 1), ...both("private/mirror", 1) }]],
  ])("stays in when it was %s", async (_, commits) => {
    expect(await pastFiles(commits)).toEqual(["SKILL.md", "rates.txt", "tools/prices.csv"]);
  });
});

describe("a name with an accent", () => {
  const [composed, decomposed] = ["caf\u00e9", "cafe\u0301"];

  test.each([
    [composed, decomposed],
    [decomposed, composed],
  ])("is the same name in a config, a link and a folder, however each stores it", async (stored, typed) => {
    const catalog = await catalogOf({
      "skillquay.yaml": `paths: [${typed}]\nshared: [tools/${typed}]\nexclude: [${typed}/b/]\nwithdrawn: { ${typed}/c: No. }`,
      ...skills(`${stored}/b`, `${stored}/c`),
      [`${stored}/a/SKILL.md`]: skillMd("a", { body: `See [the menu](../../tools/${typed}/menu.md).` }),
      [`tools/${stored}/menu.md`]: "Tea.",
    });
    expect(idsOf(catalog)).toEqual(["a"]);
    expect(sharedOf(catalog, "a").map((path) => path.normalize())).toEqual([`tools/${composed}/menu.md`]);
  });

  test("stays ignored when git prints it composed", async () => {
    const checkout = repositoryOf({ ...skills("a"), ".gitignore": "*.local\ncaf*/" });
    writeFiles(checkout, { [`a/${decomposed}.local`]: "", [`a/${decomposed}/notes.md`]: "" });
    const text = `#!/bin/sh\nPATH='${process.env.PATH}'\n[ "$1" = ls-files ] || exec git "$@"\ngit "$@" | sed 's/${decomposed}/${composed}/g'`;
    vi.stubEnv("PATH", folderOf({ git: { text, executable: true } }));
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(filesOf(await open(checkout), "a")).toEqual(["SKILL.md"]);
  });

  test("has on macOS the spelling that a clone gets, as a folder has its letter case", async () => {
    const checkout = repositoryOf({ ...skills("Ops/a"), [`Ops/a/${composed}.md`]: "" });
    renameSync(join(checkout, `Ops/a/${composed}.md`), join(checkout, `Ops/a/${decomposed}.md`));
    renameSync(join(checkout, "Ops"), join(checkout, "ops"));
    writeFiles(checkout, { [`ops/a/new-${decomposed}.md`]: "" });
    const platform = vi.spyOn(process, "platform", "get").mockReturnValue("darwin");
    const { files } = await listFolder(checkout).finally(() => platform.mockRestore());
    const inClone = ["SKILL.md", `${composed}.md`, `new-${composed}.md`].map((name) => `Ops/a/${name}`);
    expect(files.map(({ path }) => path).sort()).toEqual(inClone);
  });
});

test("a config holds though a sparse checkout leaves it off the disk", async () => {
  const checkout = repositoryOf({ "skillquay.yaml": "exclude: [drafts/]", ...skills("skills/a", "skills/drafts/b") });
  git(checkout, "sparse-checkout", "set", "--no-cone", "/skills/");
  for (const source of [checkout, join(checkout, "skills")]) {
    expect(idsOf(await open(source))).toEqual(["a"]);
    expect(await warningsOf(source)).toEqual([]);
  }
});
