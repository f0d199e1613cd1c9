import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { skillquay } from "./support/cli.ts";
import { folderOf, skillMd, tempFolder, writeFiles } from "./support/files.ts";
import { commit, git, repositoryOf, urlOf } from "./support/git.ts";
import { connectStdio } from "./support/mcp.ts";
import { readYaml } from "./support/workflow.ts";

const PACKAGE = "git+https://example.com/skillquay.git#v1";

async function run(cwd, ...args) {
  const { code, stdout, stderr } = await skillquay(args, { cwd });
  expect(code, stdout + stderr).toBe(0);
  return stdout;
}

const init = (cwd, ...args) => run(cwd, "init", "--package", PACKAGE.replace("//", "//me:password@"), ...args);
const textOf = (...path) => readFileSync(join(...path), "utf8");

test("a skill goes from an empty folder, through review, to an agent", async () => {
  const [remote, author, ci] = [tempFolder(), tempFolder(), tempFolder()];
  git(remote, "init", "--bare");
  await init(author);
  await run(author, "lint", "--strict");
  await run(author, "build", "--no-site");
  git(author, "remote", "add", "origin", "git@github.com:acme/skills.git");
  git(author, "config", `url.${urlOf(remote)}.insteadOf`, "git@github.com:acme/skills.git");
  commit(author);
  git(author, "push", "--set-upstream", "origin", "main");
  expect(git(author, "ls-files", "_site")).toBe("");

  const file = (await run(author, "new", "rotate-keys", "--description", "Rotates keys: use when one leaks.")).trim();
  writeFiles(author, { [file]: textOf(author, file).replace(/^# .*/ms, "Revoke the old key last.\n") });
  expect(await run(author, "submit", "rotate-keys")).toContain(
    "https://github.com/acme/skills/compare/main...skill/rotate-keys?expand=1",
  );

  git(ci, "clone", "--branch", "skill/rotate-keys", urlOf(remote), ".");
  const report = await run(ci, "lint", "--base", "origin/main", "--strict", "--format", "markdown");
  expect(report).toContain("| `rotate-keys` | added | `0.1.0` |");
  git(ci, "switch", "main");
  git(ci, "merge", "--no-ff", "--no-edit", "skill/rotate-keys");
  git(ci, "push");

  // The way back that the authoring page gives.
  git(author, "add", "skills/rotate-keys");
  git(author, "pull", "--ff-only");
  writeFiles(author, { [file]: textOf(author, file).replace("0.1.0", "0.2.0").replace("last", "first") });
  await run(author, "submit", "rotate-keys");
  git(ci, "pull", "--no-rebase", "origin", "skill/rotate-keys.2");
  await run(ci, "build");

  const { call } = await connectStdio([join(ci, "_site/manifest.json")]);
  expect((await call("load_skill", { id: "rotate-keys" })).text).toContain("Revoke the old key first.");
  expect((await call("load_skill", { id: "rotate-keys@0.1.0" })).text).toContain("Revoke the old key last.");
});

test("init adopts a repository from its present commit, and overwrites nothing", async () => {
  const own = { ".github/workflows/skills-lint.yml": "name: Ours\n", "docs/PULL_REQUEST_TEMPLATE.md": "Ours.\n" };
  const folder = repositoryOf({ "team/a/SKILL.md": skillMd("a"), "team/.gitignore": "*.log\r\n*.tmp", ...own });
  git(folder, "branch", "--move", "trunk");
  await init(folder, "team");

  const history = git(folder, "rev-parse", "HEAD");
  expect(readYaml(folder, "team/skillquay.yaml")).toEqual({
    title: "team",
    branch: "trunk",
    history,
    package: PACKAGE,
  });
  expect(readYaml(folder, ".github/workflows/skills-deploy.yml")).toMatchObject({
    on: { push: { branches: ["trunk"] } },
    env: { SKILLQUAY_PACKAGE: PACKAGE, CATALOG: "./team" },
  });
  expect(textOf(folder, "team/.gitignore")).toBe("*.log\r\n*.tmp\r\n/_site/\r\n");
  expect(git(folder, "status", "--porcelain").split("\n")).toEqual([
    "M team/.gitignore",
    "?? .github/workflows/skills-deploy.yml",
    "?? team/skillquay.yaml",
  ]);

  commit(folder);
  expect(await run(folder, "init", "team")).not.toMatch(/created|updated/);
  expect(git(folder, "status", "--porcelain")).toBe("");
});

test("init on a side branch starts history where a squash merge will keep it", async () => {
  const folder = repositoryOf({ "a/SKILL.md": skillMd("a") });
  git(folder, "switch", "--create", "adopt");
  commit(folder, { "README.md": "Skills.\n" });
  await init(folder);
  expect(readYaml(folder, "skillquay.yaml")).toMatchObject({
    branch: "main",
    history: git(folder, "rev-parse", "main"),
  });
});

test("init leaves a Pages site that is up to its own workflow", async () => {
  const folder = repositoryOf({
    ".github/workflows/docs.yml": "jobs: {a: {steps: [{uses: actions/deploy-pages@v5}]}}",
  });
  expect(await init(folder)).toMatch(/kept +.github.workflows.docs\.yml/);
  expect(readdirSync(join(folder, ".github/workflows")).sort()).toEqual(["docs.yml", "skills-lint.yml"]);
});

test("init refuses a package by name before it writes anything", async () => {
  const folder = join(tempFolder(), "catalog");
  expect((await skillquay(["init", folder, "--package", "skillquay"])).code).toBe(2);
  expect(existsSync(folder)).toBe(false);
});

test("new puts a skill beside the others, warns until it is filled in, and replaces none", async () => {
  const cwd = folderOf({ "skillquay.yaml": "title: Ours", "ops/a/SKILL.md": skillMd("a") });
  await run(join(cwd, "ops/a"), "new", "123");
  const { findings } = JSON.parse(await run(cwd, "lint", "--format", "json"));
  expect(findings).toContainEqual(expect.objectContaining({ file: "ops/123/SKILL.md", severity: "warning" }));

  expect(await skillquay(["new", "a"], { cwd })).toMatchObject({ code: 1, stderr: expect.stringContaining("exists") });
  expect(await skillquay(["new", "../My Skill"], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Try my-skill."),
  });
});
