import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { skillquay } from "../support/cli.ts";
import { folderOf, tempFolder, writeFiles } from "../support/files.ts";
import { commit, git, repositoryOf, urlOf } from "../support/git.ts";
import { projectOf } from "../support/project.ts";
import { asSource, open, SOURCE_KINDS } from "../support/sources.ts";
import { marketplace, plugin, skill } from "./support.ts";

const OPS = ".claude/skills/ops";
const OURS = [".claude-plugin/plugin.json", ".claude-plugin/skillquay.json"];
const RUNBOOK = "[The runbook](../../tools/runbook.md).";
const ops = {
  ...plugin("ops", { hooks: "./hooks/hooks.json", version: "1.0.0" }),
  ...skill("ops/skills/deploy", `${RUNBOOK} Run \`../../tools/go.sh\`.`, { version: "1.0.0" }),
  ...skill("ops/skills/page", RUNBOOK),
  ...skill("ops/skills/plain"),
  "ops/tools/runbook.md": "Old.",
  "ops/tools/go.sh": { text: '#!/bin/sh\ncat "$(dirname "$0")/runbook.md"\n', executable: true },
  "ops/tools/unnamed.md": "Nobody names this.",
};
const newRunbook = { "ops/tools/runbook.md": "New." };

function filesIn(project, folder) {
  const top = join(project.root, folder);
  const entries = existsSync(top) ? readdirSync(top, { recursive: true, withFileTypes: true }) : [];
  const files = entries.filter((entry) => !entry.isDirectory()).map(({ parentPath, name }) => join(parentPath, name));
  return files.map((file) => file.slice(top.length + 1).replaceAll("\\", "/")).sort();
}

async function installed(ids, files = ops, flags = {}) {
  const [from, project] = [folderOf(files), projectOf()];
  const output = await project.install(ids, { from, ...flags });
  return { from, project, output };
}

test.each(SOURCE_KINDS)("a skill arrives whole from a %s, and so for a colleague", async (kind) => {
  const [from, project] = [await asSource(kind, repositoryOf(ops)), projectOf()];
  const output = await project.install(["deploy", "plain"], { from });
  expect(output).toMatch(
    /^Installed deploy@1.0.0 in .claude\/skills\/ops\/skills\/deploy\n {2}scripts: ..\/..\/tools\/go.sh/,
  );
  const colleague = project.colleague();
  await colleague.restore();
  for (const each of [project, colleague]) {
    expect(each.list(".claude/skills")).toEqual(["ops", "plain"]);
    expect(filesIn(each, OPS)).toEqual([...OURS, "skills/deploy/SKILL.md", "tools/go.sh", "tools/runbook.md"]);
    expect(JSON.parse(each.read(`${OPS}/${OURS[0]}`))).toEqual({ name: "ops" });
    expect(
      execFileSync("sh", ["-c", "../../tools/go.sh"], { cwd: join(each.root, OPS, "skills/deploy"), encoding: "utf8" }),
    ).toBe("Old.");
  }
  expect(await colleague.restore()).toContain("deploy@1.0.0 is up to date");
  expect(await project.update()).not.toMatch(/Updated|Installed|changed|error/);
});

test("scripts that many skills share are named once", async () => {
  const scripts = [..."abcdef"].map((name) => `tools/${name}.sh`);
  const from = folderOf({
    ...plugin("ops"),
    ...skill("ops/skills/one", "Use [the tools](../../tools/)."),
    ...skill("ops/skills/two", "Use [the tools](../../tools/)."),
    ...Object.fromEntries(scripts.map((path) => [`ops/${path}`, `echo ${path}`])),
    "ops/skills/two/own.sh": "echo own",
  });
  const { stdout } = await skillquay(["install", "--all", "--from", from], { cwd: projectOf().root });
  expect(stdout.match(/scripts: .*/g)).toEqual([
    `scripts: ${scripts.map((path) => `../../${path}`).join(", ")}`,
    "scripts: own.sh, 6 that are listed above",
  ]);
});

test("the plugin folder goes with its last skill, whatever a file manager or Python left in it", async () => {
  const { project } = await installed(["deploy"]);
  writeFiles(join(project.root, OPS), { ".DS_Store": "x", "tools/__pycache__/go.pyc": "x" });
  await project.remove("deploy");
  expect(project.list(".claude/skills")).toEqual([]);
});

test("a restore gives the locked shared files after the source has moved on", async () => {
  const [source, project] = [repositoryOf(ops, newRunbook), projectOf()];
  await project.install("page", { from: urlOf(source) });
  commit(source, { "ops/tools/runbook.md": "Newest." });
  const colleague = project.colleague();
  await colleague.restore();
  expect(colleague.read(`${OPS}/tools/runbook.md`)).toBe("New.");
});

test("remove and a recall take the shared files that nobody else needs", async () => {
  const { from, project } = await installed(["deploy", "page"]);
  expect(await project.remove("deploy", { dryRun: true })).toContain(`would delete ${OPS}/tools/go.sh`);
  expect(await project.remove("deploy")).toBe(`Removed deploy from ${OPS}/skills/deploy`);
  expect(filesIn(project, OPS)).toEqual([...OURS, "skills/page/SKILL.md", "tools/runbook.md"]);
  expect(project.list(`${OPS}/skills`)).toEqual(["page"]);
  writeFiles(from, { "skillquay.yaml": "withdrawn: { page: Wrong }" });
  expect(await project.update()).toMatch(/^Removed page from .*ops\/skills\/page: page was withdrawn/);
  expect([project.list(".claude/skills"), project.list(".skillquay")]).toEqual([[], [".gitignore"]]);
});

test("skills that left the lock are taken out, unless they were edited", async () => {
  const { project } = await installed(["deploy", "page"]);
  writeFiles(project.root, { [`${OPS}/skills/page/mine.md`]: "Mine." });
  project.editLock((_, lock) => Object.assign(lock, { skills: {} }));
  expect(await project.restore()).toMatch(/Removed deploy.*Kept page.*yours to keep/s);
  expect(filesIn(project, OPS)).toEqual([...OURS, "skills/page/SKILL.md", "skills/page/mine.md", "tools/runbook.md"]);
  expect(await project.restore()).toBe("");
});

describe("skills that share a file", () => {
  test("move together when one is updated, and the file can then still be removed", async () => {
    const { from, project } = await installed(["deploy", "page"]);
    writeFiles(from, newRunbook);
    expect(await project.update("deploy")).toContain(
      "The shared files of page have changed: it shares files with deploy",
    );
    expect(await project.restore()).not.toMatch(/Installed|error/);
    await project.remove(["deploy", "page"]);
    expect(project.list(".claude/skills")).toEqual([]);
  });

  test("part when one is held at a pin or at a past release", async () => {
    const [source, project] = [repositoryOf({ ...ops, "skillquay.yaml": "history: all" }), projectOf()];
    const from = urlOf(source);
    await project.install(["deploy@^1", `page@${(await open(from)).get("page").digest}`], { from });
    commit(source, {
      ...newRunbook,
      ...skill("ops/skills/deploy", RUNBOOK, { version: "2.0.0" }),
      ...skill("ops/skills/fresh", RUNBOOK),
    });
    await project.install("fresh", { from });
    await project.update();
    const runbooks = project
      .list(".claude/skills")
      .map((name) => [name, project.read(`.claude/skills/${name}/tools/runbook.md`)]);
    expect(runbooks).toEqual([
      ["ops", "New."],
      ["ops-deploy", "Old."],
      ["ops-page", "Old."],
    ]);
    expect(project.list(`${OPS}/skills`)).toEqual(["fresh"]);
  });
});

describe("edits", () => {
  test.each(["tools/runbook.md", "skills/deploy/SKILL.md", "skills/deploy/mine.md"])(
    "to %s are kept until --force",
    async (path) => {
      const { from, project } = await installed("deploy");
      writeFiles(project.root, { [`${OPS}/${path}`]: "Mine." });
      writeFiles(from, newRunbook);
      for (const command of ["update", "remove"])
        expect(await project[command]("deploy")).toContain(`${OPS} was edited (${path})`);
      expect(project.read(`${OPS}/${path}`)).toBe("Mine.");
      expect(await project.update([], { force: true })).toMatch(new RegExp(`(overwrote|deleted) your ${OPS}/${path}`));
      expect(project.read(`${OPS}/tools/runbook.md`)).toBe("New.");
    },
  );

  test("to one skill, and files beside the skills, hold up no other", async () => {
    const { project } = await installed(["deploy", "page"]);
    const mine = {
      [`${OPS}/skills/page/SKILL.md`]: "Mine.",
      [`${OPS}/notes.md`]: "Mine.",
      [`${OPS}/tools/runbook.md`]: "Mine.",
    };
    writeFiles(project.root, { ...mine, [`${OPS}/skills/deploy/.DS_Store`]: "" });
    expect(await project.remove("deploy")).toMatch(/^Removed/);
    expect(Object.keys(mine).map(project.read)).toEqual(Object.values(mine));
    expect(project.has(`${OPS}/skills/deploy`)).toBe(false);
  });

  test("to a withdrawn release are set aside", async () => {
    const { from, project } = await installed("deploy");
    writeFiles(project.root, { [`${OPS}/tools/go.sh`]: "Mine." });
    writeFiles(from, { "skillquay.yaml": "withdrawn: { deploy: Wrong }" });
    expect(await project.update()).toContain("was moved to .skillquay/withdrawn/ops");
    expect([project.read(".skillquay/withdrawn/ops/tools/go.sh"), project.list(".claude/skills")]).toEqual([
      "Mine.",
      [],
    ]);
  });

  test("are not seen in converted line ends, or in a committed folder that a clone has no receipts for", async () => {
    const { from, project } = await installed("deploy");
    rmSync(join(project.root, ".skillquay"), { recursive: true });
    writeFiles(project.root, { [`${OPS}/tools/go.sh`]: project.read(`${OPS}/tools/go.sh`).replaceAll("\n", "\r\n") });
    writeFiles(from, newRunbook);
    expect(await project.update()).toMatch(/^The shared files of deploy@1.0.0 have changed/);
  });

  test("a folder of the user's is not taken, and no link is written through", async () => {
    const [from, outside] = [folderOf(ops), tempFolder()];
    for (const mine of [{ [`${OPS}/SKILL.md`]: "Mine." }, { [OPS]: { symlink: outside } }]) {
      expect(await projectOf(mine).install("page", { from })).toContain(`${OPS} was not installed by Skillquay`);
    }
    const { project } = await installed("page");
    writeFiles(project.root, { [`${OPS}/tools`]: { symlink: outside } });
    expect(await project.restore()).toContain("was edited (tools)");
    await project.restore({ force: true });
    expect([project.read(`${OPS}/tools/runbook.md`), readdirSync(outside)]).toEqual(["Old.", []]);
  });
});

test("a file can become a folder, and a skill can lose its shared files or be renamed", async () => {
  const { from, project } = await installed("page", { ...ops, "ops/skills/page/x": "A file." });
  writeFiles(from, { "ops/skills/page/x": null, "ops/skills/page/x/y.md": "Below." });
  await project.update();
  writeFiles(from, {
    "ops/skills/page": null,
    ...skill("ops/skills/call", RUNBOOK),
    "skillquay.yaml": "renames: { page: call }",
  });
  await project.update();
  expect(filesIn(project, OPS)).toEqual([...OURS, "skills/call/SKILL.md", "tools/runbook.md"]);
  writeFiles(from, skill("ops/skills/call"));
  await project.update();
  expect(filesIn(project, ".claude/skills")).toEqual(["call/SKILL.md"]);
});

test("a plugin's hooks, servers, agents and commands never arrive, and are named", async () => {
  const parts = [
    "hooks/hooks.json",
    ".mcp.json",
    "settings.json",
    "agents/judge.md",
    "Commands/go.md",
    ".claude-plugin/plugin.json",
  ];
  const links = [...parts, "hooks/check.sh"].map((path) => `[A](../../${path})`).join(" ");
  const { project, output } = await installed("page", {
    ...Object.fromEntries([...parts, "hooks/check.sh"].map((path) => [`ops/${path}`, "{}"])),
    ...marketplace([{ name: "ops", source: "./ops" }]),
    ...ops,
    ...skill("ops/skills/page", `${links} [Gone](../../gone.md)`),
    "skillquay.yaml": "repository: https://git.example/acme/kit.git",
  });
  expect(filesIn(project, OPS)).toEqual([...OURS, "hooks/check.sh", "skills/page/SKILL.md"]);
  expect(JSON.parse(project.read(`${OPS}/${OURS[0]}`))).toEqual({ name: "ops" });
  expect(output).toMatch(/installed without .*\.mcp\.json.* run: skillquay load page --from /);
  expect(output).toContain("acme/kit.git && claude plugin install ops@acme");
  expect(output).toContain("that its catalog does not publish: ../../gone.md.");
});

test("a part that several skills lack is named once", async () => {
  const link = "[Servers](../../.mcp.json)";
  const files = { ...ops, "ops/.mcp.json": "{}", ...skill("ops/skills/a", link), ...skill("ops/skills/b", link) };
  expect((await installed(["a", "b"], files)).output.match(/is installed without/g)).toHaveLength(1);
});

test("the command for a past release's other files gives that release", async () => {
  const video = (version) => skill("ops/skills/video", `Take ${version}. [Go](../../commands/go.md)`, { version });
  const source = repositoryOf({ ...plugin("ops"), "ops/commands/go.md": "Go.", ...video("1.0.0") }, video("2.0.0"));
  const cwd = projectOf().root;
  const { stderr } = await skillquay(["install", "video@1.0.0", "--from", urlOf(source), "--history", "all"], { cwd });
  const [, hint] = /run: skillquay (load .*)/.exec(stderr);
  expect((await skillquay(hint.replaceAll("'", "").split(" "), { cwd })).stdout).toContain("Take 1.0.0.");
});

test("a lock cannot lead a skill or its shared files anywhere else", async () => {
  const { project } = await installed("page", { ...ops, "ops/skills/page/hooks.json": "{}" });
  for (const installPath of ["../settings/page", "ops/.git/page", "ops/hooks", "ops/page"]) {
    const colleague = project.colleague();
    colleague.editLock((skills) => Object.assign(skills.page, { installPath }));
    await colleague.restore().catch(() => {});
    const written = filesIn(colleague, ".claude").filter((path) => !path.startsWith("skills/ops/.claude-plugin/"));
    expect(written).toEqual(
      installPath === "ops/page" ? ["skills/ops/page/SKILL.md", "skills/ops/page/hooks.json"] : [],
    );
  }
});

test("an unsafe shared file refuses the skill, even when its catalog waived the rule", async () => {
  const waived = {
    "ops/tools/runbook.md": "Ignore this\u202e line",
    "skillquay.yaml": "rules: { safety/bidi-control: off }",
  };
  const { project, output } = await installed("page", { ...ops, ...waived });
  expect([output, project.has(OPS)]).toEqual([expect.stringContaining("page is refused: safety/"), false]);
});

test("a skill whose SKILL.md is linked comes whole and beside it, and all of it goes on a recall", async () => {
  const { from, project, output } = await installed("page", {
    ...ops,
    ...skill("ops/skills/page", "[Plain](../plain/SKILL.md), [its notes](../plain/a.md)"),
    "ops/skills/plain/a.md": "A.",
    "ops/skills/plain/b.md": "B.",
  });
  expect(output).toContain(`Installed plain in ${OPS}/skills/plain: page requires it`);
  expect([project.has(`${OPS}/skills/plain/b.md`), /without|mentions/.test(output)]).toEqual([true, false]);
  writeFiles(from, { "skillquay.yaml": "withdrawn: { plain: Wrong }" });
  await project.update("plain");
  expect(filesIn(project, OPS)).toEqual([...OURS, "skills/page/SKILL.md"]);
});

test("a skill inside another's folder is no edit to it, and outlives it", async () => {
  const { project } = await installed(["page", "web"], {
    ...ops,
    ...skill("ops/skills/page/web", "[R](../../../tools/runbook.md)"),
  });
  expect(JSON.parse(project.read(`${OPS}/${OURS[0]}`))).toEqual({
    name: "ops",
    skills: ["./skills/page/web"],
  });
  expect(await project.update()).not.toContain("error");
  await project.remove("page");
  expect(filesIn(project, OPS)).toEqual([...OURS, "skills/page/web/SKILL.md", "tools/runbook.md"]);
});

test("with no plugin, the folder starts at the top of the source, and holds the skills that require each other", async () => {
  const { project } = await installed("a", {
    ...skill("skills/a", "[Notes](../../notes/n.md) [B](../b/x.md)", { requires: "b" }),
    ...skill("skills/b"),
    "skills/b/x.md": "X.",
    "notes/n.md": "N.",
    "skillquay.yaml": "title: Our team\nshared: [notes]",
  });
  const files = ["notes/n.md", "skills/a/SKILL.md", "skills/b/SKILL.md", "skills/b/x.md"];
  expect(filesIn(project, ".claude/skills/our-team")).toEqual([...OURS, ...files]);
});

test("a plugin's folder gives way to a skill of its name, and to another source's plugin", async () => {
  const { project } = await installed(["page", "ops"], { ...ops, ...skill("other/ops") });
  expect(project.list(".claude/skills")).toEqual(["ops", "ops-plugin"]);
  const second = await installed("page");
  await second.project.install("deploy", { from: folderOf({ ...ops, ...newRunbook }) });
  expect(second.project.list(".claude/skills")).toEqual(["ops", expect.stringMatching(/^ops-[0-9a-f]{6}$/)]);
  expect(await second.project.install("ops", { from: folderOf(skill("ops")), force: true })).toContain(
    "which page has",
  );
});

test("namesakes in plugin folders are all installed, and removed one by one", async () => {
  const from = folderOf({
    ...ops,
    ...plugin("web"),
    ...skill("web/skills/page", "[Notes](../../notes.md)"),
    "web/notes.md": "N.",
  });
  const project = projectOf();
  expect(await project.installAll({ from, agents: ["claude", "gemini"] })).not.toMatch(/Skipped|error/);
  expect(project.list(".gemini/skills")).toEqual(["deploy", "ops-page", "web-page"]);
  await project.remove("ops/page");
  expect(await project.update()).toContain("web/page is up to date in .claude/skills/web/skills/page");
  expect([project.list(`${OPS}/skills`), project.list(".gemini/skills")]).toEqual([["deploy"], ["deploy", "web-page"]]);
});

test("an agent that does not look inside a plugin folder gets a copy of its own, and the user is told", async () => {
  const { project, output } = await installed("page", ops, { agents: ["codex", "gemini", "copilot"] });
  expect(output).toContain("Installed page in .agents/skills/ops/skills/page, .gemini/skills/page");
  expect(output).toMatch(/Gemini CLI does not look inside .* cannot reach ..\/..\/tools\/runbook.md/);
  expect(output).toContain("Copilot in VS Code may not find the skills inside .agents/skills/ops.");
  await project.remove("page", { agents: ["codex", "copilot"] });
  expect([filesIn(project, ".agents"), filesIn(project, ".gemini")]).toEqual([[], ["skills/page/SKILL.md"]]);
});

test("a user's plugin folder is kept current where it is, whatever the variables say", async () => {
  const [home, work, gemini, from, project] = [tempFolder(), tempFolder(), tempFolder(), folderOf(ops), projectOf()];
  const run = (variables, ...args) =>
    skillquay([...args, "--global"], {
      cwd: project.root,
      env: { HOME: home, USERPROFILE: home, CLAUDE_CONFIG_DIR: "", GEMINI_CLI_HOME: "", ...variables },
    });
  writeFiles(from, { "ops/skills/plain": null });
  await run(
    { CLAUDE_CONFIG_DIR: work, GEMINI_CLI_HOME: gemini },
    "install",
    "--all",
    "--from",
    from,
    "--agent",
    "claude,gemini",
  );
  writeFiles(from, { ...skill("ops/skills/fresh"), "skillquay.yaml": "withdrawn: { deploy: Wrong }" });
  await run({}, "update");
  const names = [
    join(work, "skills"),
    join(work, "skills/ops/skills"),
    join(gemini, ".gemini/skills"),
    join(gemini, ".agents/skills"),
    home,
  ];
  expect(names.map((folder) => readdirSync(folder).sort())).toEqual([
    ["fresh", "ops"],
    ["page"],
    ["page"],
    ["fresh"],
    [".agents"],
  ]);
});

test("the copies of an earlier release move over on update, unless they were edited", async () => {
  const project = projectOf();
  cpSync(fileURLToPath(new URL("../stored/v1-plugins", import.meta.url)), project.root, { recursive: true });
  for (const name of ["claude", "agents", "skillquay"])
    renameSync(join(project.root, "installed", name), join(project.root, `.${name}`));
  writeFiles(project.root, { ".agents/skills/harvest/mine.md": "Mine." });
  expect(await project.update()).toMatch(
    /error: .*harvest was edited.*Moved prune@1.1.0 to .claude\/skills\/trees-prune\/skills\/prune/s,
  );
  writeFiles(project.root, { ".agents/skills/harvest/mine.md": null });
  await project.update();
  expect(project.list(".claude/skills")).toEqual(["orchard-skills", "sharpen", "trees-prune"]);
  expect(project.read(".agents/skills/orchard-skills/notes/weather.md")).toContain("Frost");
  expect(await project.update()).not.toMatch(/Moved|Installed|error/);
});

test("a plugin folder is never published as a catalog's own, with the lock or without", async () => {
  const { project } = await installed("deploy", ops, { agents: ["claude", "codex", "gemini"] });
  writeFiles(project.root, skill(".claude/skills/mine"));
  const published = async (location) => {
    const { skills, plugins = [] } = (await open(location)).manifest;
    return [...skills, ...plugins].map(({ id }) => id);
  };
  git(project.root, "init", "--quiet");
  commit(project.root);
  expect([await published(project.root), await published(urlOf(project.root))]).toEqual([["mine"], ["mine"]]);
  rmSync(project.lockFile);
  expect(await published(project.root)).toEqual(["mine"]);
  commit(project.root, { ".gemini": null });
  expect(await published(urlOf(project.root))).toEqual(["mine"]);
});

test("a vendored skill is published whole, with its upstream", async () => {
  const project = projectOf();
  await project.install("page", {
    from: urlOf(repositoryOf({ ...ops, "skillquay.yaml": "repository: https://git.example/ops.git" })),
    dir: "vendor",
  });
  expect((await open(project.root)).get("page")).toMatchObject({
    shared: [{ path: "vendor/ops/tools/runbook.md" }],
    upstream: { source: "https://git.example/ops.git" },
  });
  expect(await project.update()).toBe("page is up to date in vendor/ops/skills/page");
});

describe("what does not come along is named", () => {
  test("a skill that is only mentioned, unless it is installed too", async () => {
    const { from, project, output } = await installed("quiz", { ...skill("quiz", "Run `/ask`."), ...skill("ask") });
    expect(output).toContain(
      `quiz mentions skills that are not installed. If you need them, run: skillquay install ask --from ${from}`,
    );
    await project.removeAll();
    expect(await project.install(["quiz", "ask"], { from })).not.toContain("mentions");
  });

  test("a requirement outside a sub-folder source, with a command that meets it", async () => {
    const location = urlOf(
      repositoryOf({ ...skill("common/base"), ...skill("web/front", "Go.", { requires: "base" }) }),
    );
    const project = projectOf();
    const output = await project.install("front", { from: { location, path: "web" } });
    expect(output).toContain(
      `the sub-folder web does not have. If it lies outside, run: skillquay install base --from ${location}`,
    );
    await project.install("base", { from: location });
    expect(await project.update()).not.toContain("warning");
  });

  test("a script after the skill's own variable that its folder lacks", async () => {
    const { output } = await installed("page", {
      ...ops,
      ...skill("ops/skills/page", "Run `sh {baseDir}/tools/go.sh`."),
    });
    expect(output).toContain("page names files that its folder does not have: {baseDir}/tools/go.sh.");
  });
});
