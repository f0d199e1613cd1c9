// What is hidden on the author's machine is hidden in every clone, and on every system.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { lintPath } from "../../catalog/gate/gate.ts";
import { fixFolder } from "../../catalog/lint/fixes/apply-fixes.ts";
import { lintDraft } from "../../catalog/lint/lint-skill.ts";
import { folderOf, skillMd } from "../support/files.ts";
import { repositoryOf, urlOf } from "../support/git.ts";
import { asSource, catalogOf, open, SOURCE_KINDS } from "../support/sources.ts";
import { filesOf, idsOf, release, releasesOf, skills, warningsOf, zip } from "./catalogs.ts";

const findingsIn = async (folder) => (await lintPath(folder)).findings.map(({ rule, file }) => `${rule} ${file}`);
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
    ["in quotes, as for the installer", skillMd("house", { extra: 'metadata:\n  internal: "true"' }), ["house"]],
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
  });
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
