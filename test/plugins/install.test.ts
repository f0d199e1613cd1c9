import { expect, test } from "vitest";
import { commit, repositoryOf, urlOf } from "../support/git.ts";
import { projectOf } from "../support/project.ts";
import { marketplace, plugin, skill } from "./support.ts";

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

test("install writes only the skill's folder and names the rest, and update shows a changed shared file", async () => {
  const source = repositoryOf({
    ...marketplace([{ name: "kit", source: "./" }]),
    ...plugin(""),
    ...skill("skills/a", "[Settings](../../settings.json) [B](../b/SKILL.md) [Gone](../../gone.md)"),
    ...skill("skills/b"),
    "settings.json": "{}",
    "skillquay.yaml": "repository: https://git.example/acme/kit.git\nshared: [settings.json]",
  });
  const from = urlOf(source);
  const project = projectOf();
  const output = await project.install("kit:a", { from });
  expect([project.list(".claude"), project.list(".claude/skills")]).toEqual([["skills"], ["a"]]);
  expect(output).toContain(
    `cannot reach ../b/SKILL.md. To bring the skills that have them, run: skillquay install b --from ${from}`,
  );
  expect(output).toContain(`../../settings.json. For a copy with all its files, run: skillquay load a --from ${from}`);
  expect(output).toContain("acme/kit.git && claude plugin install kit@acme");
  expect(output).toContain("that its catalog does not publish: ../../gone.md.");

  commit(source, { "settings.json": "{ }" });
  expect(await project.update("kit:a")).toContain(
    "The shared files of a have changed\n  changed ../../settings.json (shared)",
  );
  expect(await project.update()).toBe("a is up to date in .claude/skills/a");
  expect(await project.install("kit", { from })).toContain("Installed b");
});
