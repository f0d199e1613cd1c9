import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { initCatalog } from "../catalog/authoring/init.ts";
import { pathWithCommand } from "./support/connect.ts";
import { skillMd } from "./support/files.ts";
import { commit, git, repositoryOf } from "./support/git.ts";
import { plantedToken } from "./support/secrets.ts";
import { readYaml, runSteps } from "./support/workflow.ts";

const PIPELINE = ".gitlab/skills.gitlab-ci.yml";

async function catalogOn(remote, files, name = "origin") {
  const folder = repositoryOf({ "team/a/SKILL.md": skillMd("a", { version: "1" }), ...files });
  git(folder, "remote", "add", name, remote);
  const { steps } = await initCatalog(join(folder, "team"), { package: "https://example.com/skillquay.tgz" });
  return { folder, advice: steps.map(({ advice }) => advice).join(" ") };
}

test.each([
  ["https://gitlab.example.com/acme/skills.git", {}, true],
  ["gitlab-work:acme/github-skills.git", {}, true],
  ["git@code.example.com:acme/skills.git", { ".gitlab-ci.yml": "# None yet" }, true],
  ["git@github.com:gitlab/skills.git", { ".gitlab-ci.yml": "" }, false],
])("init knows the host of %s", async (remote, files, isGitlab) => {
  const { folder } = await catalogOn(remote, files);
  expect([existsSync(join(folder, PIPELINE)), existsSync(join(folder, ".github"))]).toEqual([isGitlab, !isGitlab]);
  if (isGitlab) expect(readYaml(folder, ".gitlab-ci.yml")).toEqual({ include: [{ local: PIPELINE }] });
});

test("init fits a pipeline that is there, and leaves it and its Pages site alone", async () => {
  const theirs = "stages: [check, ship]\npages:\n  stage: ship\n  script: !reference [.docs, script]\n";
  const { folder, advice } = await catalogOn("git@gitlab.com:acme/skills.git", { ".gitlab-ci.yml": theirs });
  expect(readFileSync(join(folder, ".gitlab-ci.yml"), "utf8")).toBe(theirs);
  expect(readYaml(folder, PIPELINE)).toEqual({
    ".skills": expect.anything(),
    "skills-lint": expect.objectContaining({ stage: "check" }),
  });
  expect(advice).toMatch(/already deploys a Pages site.*under "include:"/);
});

test("init finds the stages after a header, and the host of a remote with another name", async () => {
  const theirs = "\ufeffspec:\r\n  inputs: {}\r\n---\r\nstages: [.pre, check, ship, .post]\r\n";
  const { folder } = await catalogOn("git@gitlab.com:acme/skills.git", { ".gitlab-ci.yml": theirs });
  expect(readYaml(folder, PIPELINE)).toMatchObject({
    "skills-lint": { stage: "check" },
    "skills-deploy": { stage: "ship" },
  });
  const renamed = await catalogOn("git@gitlab.com:acme/skills.git", {}, "work");
  expect(existsSync(join(renamed.folder, PIPELINE))).toBe(true);
});

describe.skipIf(process.platform === "win32")("the pipeline's jobs", () => {
  function runJob(name, cwd, variables) {
    const pipeline = readYaml(cwd, PIPELINE);
    const env = { ...pipeline[".skills"].variables, ...variables, PATH: pathWithCommand() };
    return runSteps([{ run: pipeline[name].script.join("\n") }], { cwd, env });
  }

  test("report what a merge request brings, deploy the rest, and end red", async () => {
    const { folder } = await catalogOn("git@gitlab.com:acme/skills.git");
    commit(folder);
    const CI_MERGE_REQUEST_DIFF_BASE_SHA = git(folder, "rev-parse", "HEAD");
    const token = plantedToken();
    commit(folder, { "team/b/SKILL.md": skillMd("b", { body: `${token}\n\n${token}` }) });

    expect(await runJob("skills-lint", folder, { CI_MERGE_REQUEST_DIFF_BASE_SHA })).toMatchObject({ failed: true });
    const report = readYaml(folder, "gl-code-quality-report.json");
    expect(report[0]).toEqual({
      check_name: "safety/secret",
      description: expect.not.stringContaining(token),
      fingerprint: expect.any(String),
      severity: "blocker",
      location: { path: "team/b/SKILL.md", lines: { begin: expect.any(Number) } },
    });
    expect(new Set(report.map(({ fingerprint }) => fingerprint)).size).toBe(report.length);

    // On the main branch.
    expect(await runJob("skills-lint", folder)).toMatchObject({ failed: false });
    const CI_PAGES_URL = "https://acme.example.com/skills";
    expect(await runJob("skills-deploy", folder, { CI_PAGES_URL })).toMatchObject({ failed: false });
    expect(readYaml(folder, "_site/manifest.json")).toMatchObject({ url: CI_PAGES_URL, skills: [{ id: "a" }] });
    expect(await runJob("skills-withheld", folder)).toMatchObject({ failed: true });
  });
});
