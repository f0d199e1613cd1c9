import { rmSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { lintPath } from "../../catalog/gate/gate.ts";
import { limits } from "../../schema/limits.ts";
import { folderOf, skillMd, writeFiles } from "../support/files.ts";
import { commit, git, repositoryOf, urlOf } from "../support/git.ts";
import { projectOf } from "../support/project.ts";
import { asSource, catalogOf, open, SOURCE_KINDS } from "../support/sources.ts";
import { filesOf, idsOf, release, skills, zip } from "./catalogs.ts";

describe("in an archive", () => {
  const packed = (more) => ({ "skills/a.zip": zip({ "a/SKILL.md": skillMd("a"), "a/db.json": "{}", ...more }) });

  test.each([
    ["a name", { "skillquay.yaml": "exclude: [db.json]", ...packed() }],
    ["the path that it would have unpacked", { "skillquay.yaml": "exclude: [skills/a/db.json]", ...packed() }],
    ["a .gitignore around it", { ".gitignore": "*.json", ...packed() }],
    ["a .gitignore in it", packed({ ".gitignore": "*.json" })],
    ["a config in it", packed({ "skillquay.yaml": "exclude: [db.json]" })],
  ])("a file is left out by %s", async (_, files) => {
    const checkout = repositoryOf(files);
    for (const location of [checkout, urlOf(checkout)])
      expect(filesOf(await open(location), "a")).toEqual(["SKILL.md"]);
  });

  test("among a skill's files, an excluded file takes the archive with it, and lint says so", async () => {
    const archives = { "a/data.zip": zip({ "db.json": "{}" }), "a/logos.zip": zip({ "logo.svg": "" }) };
    const folder = folderOf({ "skillquay.yaml": "exclude: [db.json]", ...skills("a"), ...archives });
    expect(filesOf(await open(folder), "a")).toEqual(["SKILL.md", "logos.zip"]);
    expect((await lintPath(folder)).findings).toContainEqual(
      expect.objectContaining({ rule: "quality/left-out", file: "a/data.zip" }),
    );
  });
});

test("without .git, the .gitignore files hold as git would read them", async () => {
  const top = folderOf({
    ".gitignore": "\ufeff*.local\r\nbuild/\r\n",
    ...skills("skills/a", "skills/build/b"),
    "skills/a/.gitignore": "!kept.local\n!build/x\n/top.txt",
    ...Object.fromEntries(
      ["db.local", "kept.local", "build/x", "top.txt", "sub/top.txt"].map((name) => [`skills/a/${name}`, ""]),
    ),
  });
  const published = [".gitignore", "SKILL.md", "kept.local", "sub/top.txt"];
  for (const source of [top, join(top, "skills")]) {
    expect(idsOf(await open(source))).toEqual(["a"]);
    expect(filesOf(await open(source), "a")).toEqual(published);
  }
  git(top, "init", "--quiet");
  expect(filesOf(await open(top), "a")).toEqual(published);
});

test("a file that git tracks is published, whatever .gitignore says", async () => {
  const checkout = repositoryOf(
    { ...release("a", "1"), "a/data.csv": "" },
    { ...release("a", "2"), ".gitignore": "*.csv" },
  );
  const catalog = await open(checkout, { history: "all" });
  for (const reference of ["a", "a@1"]) expect(filesOf(catalog, reference)).toEqual(["SKILL.md", "data.csv"]);
});

describe("a file stays out of a past release", () => {
  const first = { ...release("old/a", "1"), "old/a/customers.csv": "" };
  const moved = { old: null, ...release("new/a", "2") };

  test.each([
    ["when it is excluded where the skill is now", [{ ...moved, "skillquay.yaml": "exclude: [new/a/customers.csv]" }]],
    ["when it was deleted and is now ignored", [{ ...moved, ".gitignore": "*.csv" }]],
    [
      "when it was excluded only for a while",
      [
        { ...release("old/a", "1.5"), "skillquay.yaml": "exclude: ['*.csv']" },
        { ...moved, "skillquay.yaml": "" },
      ],
    ],
  ])("%s", async (_, commits) => {
    expect(filesOf(await open(repositoryOf(first, ...commits), { history: "all" }), "a@1")).toEqual(["SKILL.md"]);
  });

  test("when a config further up excluded it then", async () => {
    const checkout = repositoryOf(
      { ...first, "skillquay.yaml": "exclude: ['*.csv']" },
      { "skillquay.yaml": null, "old/a": null, ...release("old/a", "2") },
    );
    expect(filesOf(await open(join(checkout, "old"), { history: "all" }), "a@1")).toEqual(["SKILL.md"]);
  });
});

test.each(SOURCE_KINDS)("from a %s, an exclude follows a skill that moves, but a draft may move out", async (kind) => {
  const config = "exclude: [skills/a/customers.csv, drafts/b/]";
  const checkout = repositoryOf({ "skillquay.yaml": config, ...skills("ops/a", "ops/b"), "ops/a/customers.csv": "" });
  const catalog = await open(await asSource(kind, checkout));
  expect(idsOf(catalog)).toEqual(["a", "b"]);
  expect(filesOf(catalog, "a")).toEqual(["SKILL.md"]);
});

test.each([
  ["a stray .git file", { "vendor/copy/.git": "gitdir: ../gone" }],
  ["an empty .git folder", { "vendor/copy/.git/x": "" }],
  [
    "a zip of data past the limit",
    { "data.zip": zipSync({ "d.csv": new Uint8Array(limits.fileBytes) }, { level: 0 }) },
  ],
])("%s fails nothing", async (_, files) => {
  const checkout = writeFiles(repositoryOf(skills("a")), files);
  expect((await lintPath(checkout)).findings).toEqual([]);
  expect((await open(checkout)).manifest).toMatchObject({ skills: [{ id: "a" }], unavailable: [] });
});

test("one commit has one digest, whatever git does to line ends on checkout", async () => {
  const checkout = repositoryOf({
    ".gitattributes": "*.ps1 text eol=crlf",
    ...skills("a"),
    "a/run.ps1": "Write-Host 1\n",
  });
  git(checkout, "config", "core.autocrlf", "true");
  rmSync(join(checkout, "a"), { recursive: true });
  git(checkout, "checkout", ".");
  const [onDisk, inGit] = await Promise.all([open(checkout), open(urlOf(checkout))]);
  expect(onDisk.resolve("a").digest).toBe(inGit.resolve("a").digest);
  writeFiles(checkout, { "a/run.ps1": "Write-Host 22\r\n" });
  const edited = await open(checkout);
  expect(String(await edited.readFile(edited.resolve("a").files[1]))).toBe("Write-Host 22\r\n");
});

describe("installed copies", () => {
  async function withCopy(files, options) {
    const project = projectOf({ ...skills("skills/own"), ...files });
    git(project.root, "init", "--quiet");
    await project.install("payroll", { from: folderOf(skills("payroll")), ...options });
    return project.root;
  }

  test.each(SOURCE_KINDS)("are not the skills of a %s, though others in an agent's folder are", async (kind) => {
    const checkout = await withCopy(skills(".claude/skills/handmade"), { agents: ["claude", "codex"] });
    commit(checkout);
    expect(idsOf(await open(await asSource(kind, checkout)))).toEqual(["handmade", "own"]);
  });

  test("are the catalog's when they were put in a --dir", async () => {
    expect(idsOf(await open(await withCopy({}, { dir: "vendor/skills" })))).toEqual(["own", "payroll"]);
  });

  test("are known through a linked folder, an ignored lock, and with the lock gone", async () => {
    const checkout = await withCopy({ ".claude/skills": { symlink: "../skills" }, ".gitignore": "*.lock" });
    expect(idsOf(await open(checkout))).toEqual(["own"]);
    writeFiles(checkout, { "skillquay.lock": null });
    expect(idsOf(await open(checkout))).toEqual(["own"]);
  });

  test("are all that an agent's folder can hold while the lock cannot be read", async () => {
    const files = { "skillquay.lock": "<<<<<<< HEAD", ...skills("skills/own", ".claude/skills/payroll") };
    expect(idsOf(await catalogOf(files))).toEqual(["own"]);
    expect((await lintPath(folderOf(files))).findings).toMatchObject([{ severity: "error", file: "skillquay.lock" }]);
  });
});
