// Install and update say what they could not get, and give the true cause.
import { describe, expect, test } from "vitest";
import { limits } from "../../../schema/limits.ts";
import { folderOf, skillMd, writeFiles } from "../../../test/support/files.ts";
import { projectOf } from "../../../test/support/project.ts";
import { isolateEachTest } from "../../../test/support/remotes.ts";
import { plantedToken } from "../../../test/support/secrets.ts";

const skill = (path, options) => ({ [`${path}/SKILL.md`]: skillMd(path.split("/").pop(), options) });
const plugin = (name) => ({ [`${name}/.claude-plugin/plugin.json`]: JSON.stringify({ name }) });
const requiring = (id) => ({ extra: `metadata: { requires: ${id} }` });

isolateEachTest();

describe("a plugin", () => {
  const files = {
    ...plugin("ops"),
    ...skill("ops/skills/good"),
    ...skill("ops/skills/leaky", { body: plantedToken() }),
    ...skill("ops/skills/wrong"),
    "ops/skills/empty/SKILL.md": "",
    ...plugin("lone"),
    ...skill("lone/skills/only", { body: plantedToken() }),
    "skillquay.yaml": "withdrawn: { wrong: It misleads. }",
  };
  const skipped = (printed) => printed.match(/(?<=^Skipped )\w+/gm).sort();

  test("names its own skills that are not served, also a new one on update", async () => {
    const [from, project] = [folderOf(files), projectOf()];
    expect(skipped(await project.install("ops", { from }))).toEqual(["empty", "leaky", "wrong"]);
    writeFiles(from, { "ops/skills/later/SKILL.md": "" });
    expect(skipped(await project.update([], { from }))).toContain("later");
  });

  test.each([
    ["lone", /only is withheld/],
    ["ops@1", /is a pack, which takes no version/],
  ])("as %s is refused with the cause", async (reference, cause) => {
    expect(await projectOf().install(reference, { from: folderOf(files) })).toMatch(cause);
  });
});

test("a skill says which of the files outside its folder it lacks, and why", async () => {
  const from = folderOf({
    ...plugin("ops"),
    ...skill("ops/skills/tides", { body: "See [the chart](../../chart.png) and [the table](../../table.md)." }),
    "ops/chart.png": `version https://git-lfs.github.com/spec/v1\noid sha256:${"0".repeat(64)}\nsize 2048\n`,
    "ops/table.md": Buffer.alloc(limits.fileBytes + 1, "a"),
    "ops/skills/tides/ports.md": { symlink: "../wrong/ports.md" },
    ...skill("ops/skills/wrong"),
    "ops/skills/wrong/ports.md": "Brest.",
    "skillquay.yaml": "withdrawn: { wrong: It misleads. }",
  });
  const printed = await projectOf().install("tides", { from });
  expect(printed).toContain("tides lacks ops/chart.png: only a Git LFS pointer stands in its place.");
  expect(printed).toContain('tides is not whole: "../../table.md" is left out, since it is past the limit');
  expect(printed).toContain("tides is not whole: the files of wrong are left out, since wrong is withdrawn.");
});

test("an indirect requirement names the skill that requires it", async () => {
  const from = folderOf({ ...skill("a", requiring("b")), ...skill("b", requiring("c")), ...skill("c") });
  expect(await projectOf().install("a", { from })).toMatch(/Installed c.*b requires it/);
});

test("a requirement that is installed from a second source is not called unavailable", async () => {
  const from = [folderOf(skill("a", requiring("vendor/x"))), { scope: "vendor", location: folderOf(skill("x")) }];
  const project = projectOf();
  await project.install("a", { from });
  const printed = await project.update();
  expect(printed).toContain("vendor/x is up to date");
  expect(printed).not.toContain("warning");
});

test("update follows a namesake whose folder has moved", async () => {
  const billing = { body: "Send the invoice." };
  const [from, project] = [folderOf({ ...skill("billing/deploy", billing), ...skill("ops/deploy") }), projectOf()];
  await project.install("billing/deploy", { from });
  writeFiles(from, { "billing/deploy/SKILL.md": null, ...skill("finance/deploy", billing) });
  await project.update();
  expect(Object.keys(project.lock().skills)).toEqual(["finance/deploy"]);
});
