import { join } from "node:path";
import { expect, test } from "vitest";
import { formats } from "../../catalog/gate/formats/index.ts";
import { lintChange } from "../support/change.ts";
import { skillquay } from "../support/cli.ts";
import { folderOf, tempFolder } from "../support/files.ts";
import { plugin, skill } from "./support.ts";

const base = (version) => skill("skills/base", version, { version });
const CATALOG = {
  ...plugin(""),
  ...base("1.0.0"),
  ...skill("skills/app", "Use /base and [the guide](../../tools/guide.md).", { requires: "base@^1" }),
  ...skill("skills/by-command", "Then run /tdd."),
  ...skill("skills/by-plugin", "Then use kit:tdd."),
  ...skill("skills/by-path", "See [it](../tdd/SKILL.md) and [the guide](../../tools/guide.md)."),
  ...skill("skills/unrelated", "Open https://example.com/tdd, src/tdd and /tdd/notes, or close </tdd>."),
  ...skill("skills/tdd"),
  "tools/guide.md": "Guide.",
};
const findingsOf = async (rule, files) =>
  (await lintChange([CATALOG], files)).findings.filter((finding) => finding.rule === rule);

test.each([
  ["removes", { "skills/base": null }],
  ["excludes", { "skillquay.yaml": "exclude: [base]" }],
  ["withdraws", { "skillquay.yaml": "withdrawn: { base@1.0.0: Unsafe }" }],
  ["outgrows", base("2.0.0")],
  ["renames without a redirect", { "skills/base": null, ...skill("skills/core", "1.0.0", { version: "1.0.0" }) }],
])("the gate fails a change that %s a required skill", async (_, files) => {
  const { findings } = await lintChange([CATALOG], files);
  expect(findings.filter(({ file }) => file === "skills/app/SKILL.md")).toMatchObject([
    { rule: "release/broken-requirement", severity: "error", line: 4 },
  ]);
});

test.each([
  ["stays in range", base("1.1.0")],
  ["moves the range too", { ...base("2.0.0"), ...skill("skills/app", "App.", { requires: "base@^2" }) }],
  [
    "lists a rename",
    {
      "skills/base": null,
      ...skill("skills/core", "Core.", { version: "1.1.0" }),
      "skillquay.yaml": "renames: { base: core }",
    },
  ],
])("a change that %s breaks no requirement", async (_, files) => {
  expect(await findingsOf("release/broken-requirement", files)).toEqual([]);
});

test("the gate warns each skill that mentions one that goes", async () => {
  const findings = await findingsOf("release/lost-mention", { "skills/tdd": null });
  expect(findings.map(({ file }) => file.split("/")[1])).toEqual(["by-command", "by-path", "by-plugin"]);
});

test("a changed shared file shows under every skill that uses it", async () => {
  const { change } = await lintChange([CATALOG], { "tools/guide.md": "New guide." });
  expect(change.skills).toMatchObject(
    ["app", "by-path"].map((id) => ({ id, status: "changed", shared: ["tools/guide.md"] })),
  );
});

const PRIVATE = Object.fromEntries(["a", "b", "c", "d", "e"].map((name) => [`tools/more/${name}.md`, name]));
const USER = skill("skills/new", "Browse ../../tools/more/ and [the guide](../../tools/guide.md).");

test.each([
  ["a new skill", {}, USER],
  ["a shared file", {}, { "tools/guide.md": "Browse ./more/ and ../tools/more/." }],
  ["a dropped exclude", { ...USER, "skillquay.yaml": "exclude: [more]" }, { "skillquay.yaml": null }],
  ["a lifted withdrawal", { ...USER, "skillquay.yaml": "withdrawn: { new: Early }" }, { "skillquay.yaml": null }],
])("every format names each file that %s newly shares", async (_, base, files) => {
  const report = await lintChange([{ ...CATALOG, ...PRIVATE, ...base }], files);
  expect(report.change.newlyShared.map(({ path }) => path)).toEqual(Object.keys(PRIVATE));
  for (const load of Object.values(formats)) {
    const text = await (await load()).render(report);
    for (const path of Object.keys(PRIVATE)) expect(text).toContain(path);
  }
});

test("build counts the shared files, and lint lists them and offers requires lines", async () => {
  const cwd = folderOf(CATALOG);
  const [built, shared, requires] = await Promise.all(
    [
      ["build", "--no-site", "--out", tempFolder()],
      ["lint", "--list-shared"],
      ["lint", "--suggest-requires"],
    ].map((args) => skillquay(args, { cwd })),
  );
  expect(built.stderr).toContain("1 shared file published");
  expect(shared.stdout).toBe("tools/guide.md (app, by-path)\n");
  expect(requires.stdout.trim().split("\n")).toEqual(
    ["by-command", "by-path", "by-plugin"].map((id) => `${join("skills", id, "SKILL.md")}: requires: "tdd"`),
  );
});
