import { expect, test } from "vitest";
import { commit, repositoryOf, urlOf } from "../support/git.ts";
import { projectOf } from "../support/project.ts";
import { skill } from "./support.ts";

const base = (version) => skill("base", version, { version });
const app = (requires, version = "1.0.0") => skill("app", "App.", { requires, version });
const versionsIn = (project) =>
  Object.entries(project.lock().skills).map(([id, { version = "" }]) => `${id}@${version}`);

test("requirements come along, through cycles, to wherever the skill goes", async () => {
  const from = urlOf(
    repositoryOf({ ...app("base"), ...skill("base", "Base.", { requires: "app, util, gone" }), ...skill("util") }),
  );
  const project = projectOf();
  const output = await project.install("app", { from });
  expect(output).toContain("Installed base in .claude/skills/base: app requires it");
  expect(output).toContain("warning: base requires gone, which is not available.");
  await project.install("app", { from, agents: ["codex"] });
  expect([project.list(".claude/skills"), project.list(".agents/skills")]).toEqual(
    Array(2).fill(["app", "base", "util"]),
  );
  expect(await project.remove("util")).toContain("util is required by base");
});

test.each([
  ["with past releases", "history: all"],
  ["without them", ""],
])("an update keeps a required skill in its range, %s, until the range moves", async (_, config) => {
  const source = repositoryOf({ ...base("1.0.0"), ...app("base@^1"), "skillquay.yaml": config });
  const project = projectOf();
  await project.install("app", { from: urlOf(source) });
  commit(source, base("2.0.0"));
  expect(await project.update()).toContain("base is held at 1.0.0, since app requires base@^1.");
  await project.update("base");
  await project.install("base");
  expect(versionsIn(project)).toEqual(["app@1.0.0", "base@1.0.0"]);

  commit(source, { ...app("base@^2, extra", "2.0.0"), ...skill("extra") });
  await project.update("app");
  expect(versionsIn(project)).toEqual(["app@2.0.0", "base@2.0.0", "extra@"]);
  expect(await project.update()).not.toMatch(/warning|Updated|Installed/);
});

test("a renamed requirement is installed once, under its new id", async () => {
  const source = repositoryOf({ ...base("1.0.0"), ...app("base") });
  const project = projectOf();
  await project.install("app", { from: urlOf(source) });
  commit(source, { base: null, ...skill("core", "Core."), "skillquay.yaml": "renames: { base: core }" });
  await project.update("app");
  expect(project.list(".claude/skills")).toEqual(["app", "core"]);
});
