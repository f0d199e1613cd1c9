import { describe, expect, test } from "vitest";
import { findingsOf } from "../../test/support/change.ts";
import { folderOf, skillMd } from "../../test/support/files.ts";
import { commit, git, repositoryOf } from "../../test/support/git.ts";
import { open } from "../../test/support/sources.ts";
import { pinOf } from "../model/pins.ts";
import { isHigher } from "./change/versions.ts";
import { lintPath } from "./gate.ts";

const deploy = (version, body = `Steps of ${version}.\n`, folder = "deploy") => ({
  [`${folder}/SKILL.md`]: skillMd("deploy", { version, body }),
});
const other = { "other/SKILL.md": skillMd("other") };
const config = (text) => ({ "skillquay.yaml": text });
const renamed = { deploy: null, "ship/SKILL.md": skillMd("deploy").replace("name: deploy", "name: ship") };

const rulesFor = async (commits, files) => (await findingsOf("release", commits, files)).map(({ rule }) => rule);

describe("release/version-bump", () => {
  test("points at the version of a skill whose other file changed", async () => {
    expect(await findingsOf("release", [deploy("1.0")], { "deploy/notes.md": "New.\n" })).toEqual([
      {
        rule: "release/version-bump",
        severity: "error",
        file: "deploy/SKILL.md",
        line: 5,
        column: 12,
        message: "deploy has changed, but its version is still 1.0.",
        hint: "Set a version higher than 1.0. What changed: notes.md.",
      },
    ]);
  });

  test.each([
    ["a lower version", deploy("1.2")],
    ["a dropped version", deploy(undefined)],
    ["an edit during a move", { deploy: null, ...deploy("1.9", "Edited.\n", "ops/deploy") }],
  ])("fires on %s", async (_, files) => {
    expect(await rulesFor([deploy("1.9")], files)).toEqual(["release/version-bump"]);
  });

  test.each([
    ["1.10 after 1.9", deploy("1.9"), deploy("1.10")],
    ["an edit to an unversioned skill", deploy(undefined), deploy(undefined, "Edited.\n")],
    ["a move", deploy("1.0"), { deploy: null, ...deploy("1.0", undefined, "ops/deploy") }],
    [
      "a waived path",
      { ...deploy("1"), ...config("waivers: [{rule: release/version-bump, path: deploy, reason: r}]") },
      deploy("1", "Edited.\n"),
    ],
  ])("passes %s", async (_, before, files) => {
    expect(await rulesFor([before], files)).toEqual([]);
  });

  test.each([
    ["1.0.0", "1.0.0-rc.1", true],
    ["1.0.0-rc.10", "1.0.0-rc.9", true],
    ["1.2.3.5", "1.2.3.4", true],
    ["2026-10-01", "2026-09-30", true],
    ["v2", "1.9", true],
    ["stable", "beta", true],
    ["1.0.0", "1.0", false],
    ["v1.0", "1.0", false],
    ["1.0.0+b", "1.0.0+a", false],
    ["1.0.0-rc.1", "1.0.0", false],
  ])("%s is higher than %s: %s", (label, previous, expected) => {
    expect(isHigher(label, previous)).toBe(expected);
  });
});

describe("release/version-reused", () => {
  const rolledBack = [deploy("1.0"), deploy("1.1"), deploy("1.0")];

  test.each([
    ["a label that had other content", rolledBack, deploy("1.1", "Second try.\n")],
    ["the same across a move", rolledBack, { deploy: null, ...deploy("1.1", "Second try.\n", "ops/deploy") }],
    ["the label of a deleted skill", [deploy("1.0"), { deploy: null, ...other }], deploy("1.0", "Second try.\n")],
    ["a withdrawn label", [{ ...deploy("1.0"), ...config("withdrawn: {deploy@1.1: bad}") }], deploy("1.1")],
    [
      "a withdrawn label whose entry goes in the same change",
      [{ ...deploy("1.0"), ...config("withdrawn: {deploy@1.1: bad}") }],
      { ...deploy("1.1"), ...config("title: Ours") },
    ],
  ])("fires on %s", async (_, commits, files) => {
    expect(await rulesFor(commits, files)).toEqual(["release/version-reused"]);
  });

  test("fires on a label that the base branch took after this one left it", async () => {
    const folder = repositoryOf(deploy("1.0"));
    git(folder, "branch", "mine");
    const taken = commit(folder, deploy("1.1", "Theirs.\n"));
    git(folder, "switch", "mine");
    commit(folder, deploy("1.1", "Mine.\n"));
    const { findings } = await lintPath(folder, { base: "main" });
    expect(findings.map(({ message }) => message)).toContain(
      `deploy@1.1 had other content at commit ${taken.slice(0, 7)}.`,
    );
  });

  test.each([
    ["a release restored byte for byte", deploy("1.1")],
    ["a fresh label", deploy("1.2")],
    ["another skill's label", { "other/SKILL.md": skillMd("other", { version: "1.1" }) }],
  ])("passes %s", async (_, files) => {
    expect(await rulesFor(rolledBack, files)).toEqual([]);
  });
});

describe("release/removed", () => {
  const before = [{ ...deploy(undefined), ...other }];

  test.each([
    ["a deletion", { deploy: null }],
    ["an exclusion", config("exclude: [deploy]")],
    ["a rename to nothing", { deploy: null, ...config("renames: {deploy: missing}") }],
  ])("fires on %s", async (_, files) => {
    expect(await rulesFor(before, files)).toEqual(["release/removed"]);
  });

  test("fires on an id that every object has", async () => {
    const commits = [{ "constructor/SKILL.md": skillMd("constructor"), ...other }];
    expect(await rulesFor(commits, { constructor: null })).toEqual(["release/removed"]);
  });

  test.each([
    ["a listed removal", { deploy: null, ...config("removed: {deploy: We use a pipeline now.}") }],
    ["a merge into another skill", { deploy: null, ...config("renames: {deploy: other}") }],
    ["a skill that became unreadable", { "deploy/SKILL.md": "" }],
  ])("passes %s", async (_, files) => {
    expect(await rulesFor(before, files)).toEqual([]);
  });
});

describe("release/renamed", () => {
  const before = [{ "deploy/SKILL.md": skillMd("deploy") }];

  test("fires when a namesake comes or goes, until the config leads the old id on", async () => {
    const [ops, web] = [deploy(undefined, "Steps.\n", "ops/deploy"), deploy(undefined, "Other steps.\n", "web/deploy")];
    expect(await findingsOf("release", [ops], web)).toMatchObject([
      { rule: "release/renamed", file: "ops/deploy/SKILL.md", hint: expect.stringContaining("deploy: ops/deploy") },
    ]);
    expect(await rulesFor([ops], { ...web, ...config("renames: {deploy: ops/deploy}") })).toEqual([]);
    expect(await rulesFor([{ ...ops, ...web }], { web: null })).toEqual(["release/renamed", "release/removed"]);
  });

  test("spells out the entry to add", async () => {
    expect(await findingsOf("release", before, renamed)).toMatchObject([
      { rule: "release/renamed", file: "ship/SKILL.md", line: 2, hint: expect.stringContaining('"deploy: ship"') },
    ]);
  });

  test("knows a skill by its instructions, and asks for a higher version once the rename is listed", async () => {
    const body = Array.from({ length: 20 }, (_, step) => `Take step ${step} of the runbook.`).join("\n");
    const ship = { deploy: null, "ship/SKILL.md": skillMd("ship", { version: "1", body }) };
    const commits = [deploy("1", body)];
    expect(await rulesFor(commits, ship)).toEqual(["release/renamed"]);
    expect(await rulesFor(commits, { ...ship, ...config("renames: {deploy: ship}") })).toEqual([
      "release/version-bump",
    ]);
  });

  test("does not take one short skill for another", async () => {
    const body = "# Steps\n\nFollow the runbook.\n";
    const files = { deploy: null, "ship/SKILL.md": skillMd("ship", { version: "1", body }) };
    expect(await rulesFor([deploy("1", body)], files)).toEqual(["release/removed"]);
  });

  test("passes a listed rename", async () => {
    expect(await rulesFor(before, { ...renamed, ...config("renames: {deploy: ship}") })).toEqual([]);
  });
});

test("an edit to a shared file does not lift a withdrawal unnoticed, and one to the skill does so without a finding", async () => {
  const linking = (text) => deploy(undefined, `${text} See [the guide](../docs/guide.md).\n`);
  const first = { ...other, ...linking("Wipe."), "docs/guide.md": "Go.", ...config("shared: [docs]") };
  const second = { "docs/guide.md": "Go on." };
  const skill = (await open(folderOf({ ...first, ...second }))).resolve("deploy");
  const withdrawing = (...digests) =>
    config(
      JSON.stringify({
        shared: ["docs"],
        withdrawn: Object.fromEntries(digests.map((each) => [`deploy@${each}`, "Unsafe"])),
      }),
    );
  const commits = [first, second, withdrawing(pinOf(skill))];
  const edit = { "docs/guide.md": "Reworded." };
  expect(await rulesFor(commits, edit)).toEqual(["release/lapsed-withdrawal"]);
  expect(await rulesFor(commits, { ...edit, ...withdrawing(pinOf(skill), skill.digest) })).toEqual([]);
  expect(await rulesFor(commits, linking("Keep."))).toEqual([]);
});
