import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { initCatalog } from "../catalog/authoring/init.ts";
import { VERSION } from "../catalog/base/version.ts";
import { skillquay } from "./support/cli.ts";
import { folderOf, skillMd, writeFiles } from "./support/files.ts";
import { commit, git, repositoryOf } from "./support/git.ts";
import { readYaml } from "./support/workflow.ts";

const [OLD, NEW] = ["git+https://example.com/skillquay.git#v1", "https://example.com/v2/skillquay.tgz"];
const [LINT, DEPLOY, UPDATE] = ["lint", "deploy", "update"].map((name) => `.github/workflows/skills-${name}.yml`);
const PACKED = ".github/skillquay.tgz";

/** A copy of Skillquay whose origin is not known. */
const runningCopy = folderOf({ "dist/packed/skillquay.tgz": "the newer copy" });
const init = (folder, url) => initCatalog(folder, { runningCopy, package: url });
const textOf = (...path) => readFileSync(join(...path), "utf8");
const changesIn = (folder) => git(folder, "status", "--porcelain").split(/\n */).filter(Boolean);

/** A committed catalog, with each workflow changed by `rewrite`. */
async function catalogOf(url, rewrite = (text) => text) {
  const folder = repositoryOf({ "a/SKILL.md": skillMd("a") });
  await init(folder, url);
  commit(folder, Object.fromEntries([LINT, DEPLOY].map((path) => [path, rewrite(textOf(folder, path))])));
  return folder;
}

const asOlderInitWrote = (text) => text.replace(/ # set by init .*/, "");

test("--package moves the workflows and the config, and changes no other byte", async () => {
  const edited = (text) =>
    `\uFEFF# Zoë's\n${asOlderInitWrote(text).replace(`"${OLD}"`, `'${OLD}' # ask first`)}`.replaceAll("\n", "\r\n");
  const folder = await catalogOf(OLD, edited);
  const [workflow, config] = [textOf(folder, LINT), textOf(folder, "skillquay.yaml")];
  await init(folder, NEW);
  expect(textOf(folder, LINT)).toBe(workflow.replace(`'${OLD}'`, `"${NEW}" # set by init ${VERSION}`));
  expect(textOf(folder, "skillquay.yaml")).toBe(config.replace(OLD, NEW));
  expect(readYaml(folder, DEPLOY).env.SKILLQUAY_PACKAGE).toBe(NEW);
});

test("a newer copy replaces the packed one, and a URL replaces that", async () => {
  const folder = await catalogOf(undefined, asOlderInitWrote);
  commit(folder, { [PACKED]: "the older copy" });
  await init(folder);
  expect(textOf(folder, PACKED)).toBe("the newer copy");
  await init(folder, NEW);
  expect([existsSync(join(folder, PACKED)), readYaml(folder, "skillquay.yaml").package]).toEqual([false, NEW]);
});

test("a newer copy of unknown origin takes the place of an older URL, in the config too", async () => {
  const folder = await catalogOf(OLD, asOlderInitWrote);
  await init(folder);
  expect(readYaml(folder, LINT).env.SKILLQUAY_PACKAGE).toBe(`./${PACKED}`);
  expect([textOf(folder, PACKED), readYaml(folder, "skillquay.yaml").package]).toEqual(["the newer copy", undefined]);
});

test("an older copy moves nothing back", async () => {
  const folder = await catalogOf(undefined, (text) => text.replace(`init ${VERSION}`, "init 99.0.0"));
  commit(folder, { [PACKED]: "a far newer copy" });
  expect((await init(folder)).chosen.whyKept).toContain("99.0.0");
  expect(changesIn(folder)).toEqual([]);
});

test("a workflow that was renamed is moved, and one that was deleted stays away", async () => {
  const folder = await catalogOf(OLD);
  commit(folder, { ".github/workflows/gate.yaml": textOf(folder, LINT), [LINT]: null, [DEPLOY]: null });
  await init(folder, NEW);
  expect(changesIn(folder)).toEqual(["M .github/workflows/gate.yaml", "M skillquay.yaml"]);
});

test("a package that the team works out by an expression is left, with advice", async () => {
  const folder = await catalogOf(OLD, (text) => text.replace(`"${OLD}"`, `\${{ vars.SKILLQUAY }}`));
  const { steps } = await init(folder, NEW);
  expect(steps.find(({ path }) => path === join(folder, LINT)).advice).toContain(`set that to ${NEW} yourself`);
  expect(changesIn(folder)).toEqual(["M skillquay.yaml"]);
});

test("the update workflow comes once there is something to update", async () => {
  const folder = await catalogOf(OLD);
  expect(existsSync(join(folder, UPDATE))).toBe(false);
  writeFiles(folder, { "skillquay.yaml": "sources: [{source: ../more}]" });
  await init(folder);
  expect(readYaml(folder, UPDATE).env.SKILLQUAY_PACKAGE).toBe(OLD);
});

test("an upgrade from another folder starts no second catalog, and one that is named is said to be left out", async () => {
  const folder = repositoryOf({ "équipe a/a/SKILL.md": skillMd("a"), "b/b/SKILL.md": skillMd("b") });
  await init(join(folder, "équipe a"), OLD);
  commit(folder);
  await skillquay(["init", "--package", NEW], { cwd: folder });
  expect([changesIn(folder).length, readYaml(folder, "équipe a/skillquay.yaml").package]).toEqual([3, NEW]);
  expect((await skillquay(["init", "b"], { cwd: folder })).stderr).toContain("CI checks another folder");
});

test("a GitLab pipeline that was left behind does not keep the workflows from moving", async () => {
  const folder = await catalogOf(OLD);
  commit(folder, { ".gitlab-ci.yml": "test: { script: make }" });
  await init(folder, NEW);
  expect(changesIn(folder)).toEqual([`M ${DEPLOY}`, `M ${LINT}`, "M skillquay.yaml"]);
});
