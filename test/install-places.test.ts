import {
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { withInstallState } from "../catalog/install/lock/install-state.ts";
import { installSkills } from "../catalog/install/operations/install.ts";
import { findTarget } from "../catalog/install/target.ts";
import { skillquay } from "./support/cli.ts";
import { folderOf, skillMd, tempFolder, writeFiles } from "./support/files.ts";
import { projectOf } from "./support/project.ts";
import { open } from "./support/sources.ts";

const skill = (name, version = "1.0.0", extra = undefined) => ({
  [`${name}/SKILL.md`]: skillMd(name, { body: version, extra }),
});
const namesIn = (...path) => (existsSync(join(...path)) ? readdirSync(join(...path)).sort() : []);

afterEach(() => vi.unstubAllEnvs());

/** A user whose commands run with --global, and with only the variables that each is given. */
function userOf() {
  const [home, project] = [tempFolder(), projectOf()];
  const user = { home };
  function withVariables(variables) {
    const all = {
      HOME: user.home,
      USERPROFILE: user.home,
      CLAUDE_CONFIG_DIR: "",
      GEMINI_CLI_HOME: "",
      CODEBUDDY_CONFIG_DIR: "",
    };
    for (const [name, value] of Object.entries({ ...all, ...variables })) vi.stubEnv(name, value);
  }
  for (const name of ["install", "update", "remove"]) {
    user[name] = (ids, flags, variables) => {
      withVariables(variables);
      return project[name](ids, { global: true, ...flags });
    };
  }
  for (const name of ["installAll", "restore"]) {
    user[name] = (flags, variables) => {
      withVariables(variables);
      return project[name]({ global: true, ...flags });
    };
  }
  return user;
}

describe("a user's copies are found where they are", () => {
  test.each([
    ["claude", "CLAUDE_CONFIG_DIR", "skills", ".claude"],
    ["codebuddy", "CODEBUDDY_CONFIG_DIR", "skills", ".codebuddy"],
    ["gemini", "GEMINI_CLI_HOME", ".agents/skills", ".agents/skills"],
  ])("after %s's variable is unset or changed", async (agent, variable, below, usual) => {
    const [user, moved, other] = [userOf(), tempFolder(), tempFolder()];
    const from = folderOf({ ...skill("a"), ...skill("b"), ...skill("c") });
    await user.installAll({ from, agents: [agent] }, { [variable]: moved });
    writeFiles(from, { ...skill("a", "2.0.0"), ...skill("d"), "skillquay.yaml": "withdrawn: { b: Unsafe }" });
    expect(await user.update()).toContain(`Removed b from ${join(moved, below, "b")}`);
    expect(readFileSync(join(moved, below, "a/SKILL.md"), "utf8")).toContain("2.0.0");
    await user.remove("c", {}, { [variable]: other });
    rmSync(join(moved, below, "a"), { recursive: true });
    await user.restore();
    expect([namesIn(moved, below), namesIn(user.home, usual), namesIn(other)]).toEqual([["a", "d"], [], []]);
  });

  test("in two profiles, with what they require, until a profile is deleted", async () => {
    const [user, work] = [userOf(), { CLAUDE_CONFIG_DIR: tempFolder() }];
    const from = folderOf({ ...skill("a", "1", "metadata: { requires: base }"), ...skill("base"), ...skill("mine") });
    const both = () => [namesIn(user.home, ".claude/skills"), namesIn(work.CLAUDE_CONFIG_DIR, "skills")];
    await user.install(["a", "mine"], { from, agents: ["claude"] });
    await user.install("a", { from }, work);
    await user.update([], {}, work);
    expect(both()).toEqual([
      ["a", "base", "mine"],
      ["a", "base"],
    ]);
    await user.remove("a", { agents: ["claude"] });
    expect(both()).toEqual([["base", "mine"], ["base"]]);
    rmSync(work.CLAUDE_CONFIG_DIR, { recursive: true });
    expect(await user.update()).not.toMatch(/error|Installed/);
    expect(existsSync(work.CLAUDE_CONFIG_DIR)).toBe(false);
  });

  test("when an earlier release wrote the receipts, and when the home folder has moved", async () => {
    const [user, moved, from] = [userOf(), tempFolder(), folderOf(skill("a"))];
    await user.install("a", { from, agents: ["claude", "codex"] }, { CLAUDE_CONFIG_DIR: moved });
    const state = join(user.home, ".agents/.skillquay");
    for (const file of namesIn(state).filter((name) => name.endsWith(".json"))) {
      const { id, entry } = JSON.parse(readFileSync(join(state, file), "utf8"));
      writeFileSync(join(state, file), JSON.stringify({ id, entry }));
    }
    const home = join(tempFolder(), "deeper");
    renameSync(user.home, home);
    user.home = home;
    expect(await user.update()).toBe(`a is up to date in ${join(moved, "skills/a")}, ~/.agents/skills/a`);
  });

  test("after a link is pointed elsewhere", async () => {
    const [user, first, second, from] = [userOf(), tempFolder(), tempFolder(), folderOf(skill("a"))];
    writeFiles(user.home, { ".claude": { symlink: first } });
    await user.install("a", { from, agents: ["claude"] });
    writeFiles(user.home, { ".claude": { symlink: second } });
    expect(await user.remove("a")).toBe(`Removed a from ${join(first, "skills/a")}`);
    expect(namesIn(first, "skills")).toEqual([]);
  });
});

describe("a project's copies are found where they are", () => {
  async function installed() {
    const [project, from] = [projectOf(), folderOf(skill("a"))];
    await project.install("a", { from, agents: ["claude", "codex"] });
    return { project, from };
  }

  test("after a pull took an agent out of the lock, by remove and by a recall of one skill", async () => {
    for (const command of ["remove", "update"]) {
      const { project, from } = await installed();
      project.editLock((skills) => skills.a.agents.pop());
      writeFiles(from, { "skillquay.yaml": "withdrawn: { a: Unsafe }" });
      expect(await project[command]("a")).toContain("Removed a from .claude/skills/a, .agents/skills/a");
      expect(project.list(".agents/skills")).toEqual([]);
    }
  });

  test("after their folder was moved and replaced by a link, and then the project was moved", async () => {
    const { project } = await installed();
    renameSync(join(project.root, ".claude/skills"), join(project.root, "team-skills"));
    symlinkSync("../team-skills", join(project.root, ".claude/skills"));
    project.editLock((skills) => delete skills.a);
    const cwd = join(tempFolder(), "moved");
    renameSync(project.root, cwd);
    expect((await skillquay(["install"], { cwd })).stdout).toContain("Removed a from team-skills/a");
    expect(namesIn(cwd, "team-skills")).toEqual([]);
  });

  test("and only a folder that had a copy is said to have lost it", async () => {
    const { project } = await installed();
    rmSync(join(project.root, ".claude"), { recursive: true });
    expect(await project.remove("a")).toBe("Removed a from .agents/skills/a");
  });
});

test("a run that has lost its mutex writes nothing, and leaves the mutex to the run that has it", async () => {
  const [project, from] = [projectOf(), folderOf({ ...skill("a"), ...skill("b"), ...skill("c") })];
  const target = findTarget({ cwd: project.root });
  const state = join(project.root, ".skillquay");
  await project.install("c", { from });
  const lock = project.read("skillquay.lock");
  function takeOver() {
    // What the other run does to the folder before it writes, while this one is between two skills.
    for (const name of namesIn(state).filter((each) => each.startsWith(".owner-")))
      rmSync(join(state, name), { recursive: true });
  }
  const options = { target, sources: [{ location: from }], onProgress: takeOver };
  await expect(installSkills(await open(from), ["a", "b"], options)).rejects.toThrow("took over");
  expect([project.read("skillquay.lock"), project.list(".claude/skills")]).toEqual([lock, ["a", "c"]]);
  expect(existsSync(join(state, ".busy"))).toBe(true);

  utimesSync(join(state, ".busy"), 0, 0);
  const paused = withInstallState({ target }, async ({ skills }) => {
    skills.delete("c");
    utimesSync(join(state, ".busy"), 0, 0);
    expect((await skillquay(["install", "b", "--from", from], { cwd: project.root })).code).toBe(0);
  });
  await expect(paused).rejects.toThrow("took over");
  expect(Object.keys(project.lock().skills)).toEqual(["b", "c"]);
});
