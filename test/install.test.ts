import { cpSync, existsSync, readdirSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { skillquay } from "./support/cli.ts";
import { folderOf, skillMd, tempFolder, writeFiles } from "./support/files.ts";
import { git, repositoryOf } from "./support/git.ts";
import { projectOf } from "./support/project.ts";

const NAMES = ["audit", "deploy", "review", "ship"];
const from = folderOf(Object.fromEntries(NAMES.map((name) => [`${name}/SKILL.md`, skillMd(name)])));
const lockIn = (folder) => JSON.parse(readFileSync(join(folder, "skillquay.lock"), "utf8")).skills;

function userOf(home = tempFolder(), variables = {}) {
  const env = { HOME: home, USERPROFILE: home, CLAUDE_CONFIG_DIR: "", ...variables };
  return (cwd, ...args) => skillquay(args, { cwd, env });
}

describe("where things go", () => {
  const run = userOf();

  test("from a sub-folder, to the top of the project, for the agents that it uses", async () => {
    const root = repositoryOf({ "src/deep/a.txt": "", "GEMINI.md": "", ".codebuddy/settings.json": "{}" });
    const cwd = join(root, "src/deep");
    const { code, stdout } = await run(cwd, "install", "deploy", "--from", relative(cwd, from));
    expect([code, stdout]).toEqual([0, "Installed deploy in .agents/skills/deploy, .codebuddy/skills/deploy\n"]);
    expect(lockIn(root).deploy.source).toBe(relative(root, from).replaceAll("\\", "/"));
    expect(git(root, "status", "--porcelain")).toBe("?? .agents/\n?? .codebuddy/skills/\n?? skillquay.lock");
    expect((await run(root, "update")).stdout).toContain("deploy is up to date");
  });

  test("with --global, to the home folder, which does not capture the projects below it", async () => {
    const home = folderOf({ ".claude/settings.json": "{}", "work/a.txt": "" });
    const [asOwner, cwd] = [userOf(home), join(home, "work")];
    expect((await asOwner(cwd, "install", "ship", "--from", from, "--global")).stdout).toContain(
      "~/.claude/skills/ship",
    );
    await asOwner(cwd, "install", "audit", "--from", from);
    expect([lockIn(join(home, ".agents")), lockIn(cwd)].map(Object.keys)).toEqual([["ship"], ["audit"]]);
    await asOwner(cwd, "remove", "ship", "--global");
    expect(readdirSync(join(home, ".claude/skills"))).toEqual([]);
  });

  test("with --dir, into the project's lock, or a lock of the folder's own when it is outside", async () => {
    const [root, outside] = [repositoryOf(), tempFolder()];
    await run(root, "install", "deploy", "--from", from, "--dir", "my tools");
    await run(root, "install", "review", "--from", from, "--dir", outside);
    expect([lockIn(root).deploy.dirs, lockIn(outside).review.dirs]).toEqual([["my tools"], ["."]]);
    rmSync(join(root, "my tools"), { recursive: true });
    expect((await run(root, "install")).stdout).toBe("Installed deploy in my tools/deploy\n");
    expect((await run(root, "remove", "review", "--dir", outside)).code).toBe(0);
    expect(existsSync(join(outside, "review"))).toBe(false);
  });

  test.each([
    [["install"], 1, "Name a skill"],
    [["install", "deplyo", "--from", from], 1, "Did you mean deploy?"],
    [["install", "deploy"], 1, "name another source with --from"],
    [["install", "https://example.com/a.git"], 2, "install ID --from SOURCE"],
    [["install", "deploy", "--from", ""], 2, "The source is empty"],
    [["install", "deploy", "--agent", "vim"], 2, "Expected one of claude, codex"],
    [["install", "deploy", "--global", "--dir", "a"], 2, "cannot be used with"],
    [["update", "deploy@2"], 2, "skillquay install deploy@2"],
    [["remove", "deploy"], 1, "is not in skillquay.lock"],
  ])("%j exits %i and leaves nothing behind", async (args, code, hint) => {
    const cwd = tempFolder();
    expect(await run(cwd, ...args)).toMatchObject({ code, stderr: expect.stringContaining(hint) });
    expect(readdirSync(cwd)).toEqual([]);
  });
});

test("installs at once all end up in the lock", async () => {
  const [run, root] = [userOf(), tempFolder()];
  const results = await Promise.all([...NAMES, "ship"].map((name) => run(root, "install", name, "--from", from)));
  expect(results.map(({ code }) => code)).toEqual([0, 0, 0, 0, 0]);
  expect([Object.keys(lockIn(root)), readdirSync(join(root, ".agents/skills")).sort()]).toEqual([NAMES, NAMES]);
});

describe.skipIf(process.platform === "win32")("a kill", () => {
  const release = (body) => ({ "deploy/SKILL.md": skillMd("deploy", { body }), "deploy/notes.md": body });
  const FOLDERS = [".claude/skills", ".agents/skills"];
  const agents = ["claude", "codex"];

  /** What each agent would see: nothing, or one whole release. */
  function releasesIn(project) {
    return FOLDERS.filter((folder) => project.has(folder) && project.list(folder).length > 0).map((folder) => {
      expect([project.list(folder), project.list(`${folder}/deploy`)]).toEqual([["deploy"], ["SKILL.md", "notes.md"]]);
      const body = project.read(`${folder}/deploy/notes.md`);
      expect(project.read(`${folder}/deploy/SKILL.md`)).toContain(body);
      return body;
    });
  }

  /** Kills the command before each of its steps in turn, and yields the project as it was left. */
  async function* killedAtEachStep(start, args, check = releasesIn) {
    for (let step = 1; ; step++) {
      const project = projectOf();
      cpSync(start.root, project.root, { recursive: true });
      const NODE_OPTIONS = `--import=${new URL("support/die-at-step.mjs", import.meta.url)}`;
      const run = userOf(tempFolder(), { NODE_OPTIONS, DIE_AT_STEP: step, DIE_BELOW: project.root });
      const { code } = await run(project.root, ...args);
      if (code !== null) return expect([code, step > 3]).toEqual([0, true]);
      check(project);
      // Only one recovery waits for the dead process's claim to go stale.
      if (step > 1 || args[0] !== "update") utimesSync(join(project.root, ".skillquay/.busy"), 0, 0);
      yield project;
    }
  }

  async function withFirstRelease() {
    const [source, project] = [folderOf(release("First.")), projectOf()];
    await project.install("deploy", { from: source, agents });
    return { source, project };
  }

  test("at any step of a first install is mended by the same command", async () => {
    const source = folderOf(release("First."));
    for await (const project of killedAtEachStep(projectOf(), ["install", "deploy", "--from", source])) {
      expect(await project.install("deploy", { from: source })).not.toContain("error");
      expect([releasesIn(project), project.list(".claude")]).toEqual([["First."], ["skills"]]);
    }
  });

  test("at any step of an update is mended by the same command", async () => {
    const { source, project: start } = await withFirstRelease();
    writeFiles(source, release("Second."));
    for await (const project of killedAtEachStep(start, ["update"])) {
      expect(await project.update()).toMatch(/^Updated deploy/);
      expect(releasesIn(project)).toEqual(["Second.", "Second."]);
      expect([project.list(".claude"), project.list(".agents")]).toEqual([["skills"], ["skills"]]);
    }
  });

  test("at any step in a plugin folder is mended by the same command", async () => {
    const shared = (body) => ({
      "ops/.claude-plugin/plugin.json": '{"name":"ops"}',
      "ops/skills/deploy/SKILL.md": skillMd("deploy", { body: `${body} [Notes](../../notes.md)` }),
      "ops/notes.md": body,
    });
    const [source, start] = [folderOf(shared("First.")), projectOf()];
    async function expectMended(from, args, body) {
      for await (const project of killedAtEachStep(from, args, () => {})) {
        expect(await project.install("deploy", { from: source })).not.toContain("error");
        expect(project.read(".claude/skills/ops/notes.md")).toBe(body);
        await project.remove("deploy");
        expect([project.list(".claude"), project.list(".claude/skills")]).toEqual([["skills"], []]);
      }
    }
    await expectMended(start, ["install", "deploy", "--from", source], "First.");
    await start.install("deploy", { from: source });
    writeFiles(source, shared("Second."));
    await expectMended(start, ["install", "deploy"], "Second.");
  });

  test("at any step of a removal is undone by a restore", async () => {
    for await (const project of killedAtEachStep((await withFirstRelease()).project, ["remove", "deploy"])) {
      expect(await project.restore()).not.toContain("error");
      expect(releasesIn(project)).toEqual(["First.", "First."]);
    }
  });
});

test("update --check changes nothing, and exits with 1 exactly when something is due", async () => {
  const [run, root, catalog] = [userOf(), repositoryOf(), folderOf({ "deploy/SKILL.md": skillMd("deploy") })];
  const check = async (cwd = root) => {
    const lock = readFileSync(join(cwd, "skillquay.lock"), "utf8");
    const { code, stdout, stderr } = await run(cwd, "update", "--check");
    expect(readFileSync(join(cwd, "skillquay.lock"), "utf8")).toBe(lock);
    return `${code} ${stdout}${stderr}`;
  };
  await run(root, "install", "--all", "--from", catalog);
  const clone = folderOf({ "skillquay.lock": readFileSync(join(root, "skillquay.lock")) });
  expect(await check(clone)).toBe("0 deploy is up to date in the lock\n");
  expect(readdirSync(clone)).toEqual(["skillquay.lock"]);

  writeFiles(catalog, { "audit/SKILL.md": skillMd("audit") });
  expect(await check()).toMatch(/^1 .*Would install audit.*Not up to date: audit\.\n$/s);
  await run(root, "update");
  writeFiles(catalog, { audit: null, "skillquay.yaml": "withdrawn: { deploy: Unsafe }\n" });
  expect(await check()).toMatch(/^1 Kept audit.*Would remove deploy.*Not up to date: audit, deploy\.\n$/s);
  expect(existsSync(join(root, ".agents/skills/deploy"))).toBe(true);
});
