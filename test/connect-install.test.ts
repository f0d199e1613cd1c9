import { execFile } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { takeNews } from "../catalog/connect/news.ts";
import { plugin, skill } from "./plugins/support.ts";
import { skillquay } from "./support/cli.ts";
import { FITTING_PROMPT, machineOf, OTHER_SKILLS, SKILLS, snapshotOf } from "./support/connect.ts";
import { folderOf, skillMd, writeFiles } from "./support/files.ts";
import { commit, git, repositoryOf, urlOf } from "./support/git.ts";
import { listen } from "./support/http.ts";
import { connectStdio } from "./support/mcp.ts";
import { publish } from "./support/sources.ts";

const withKeys = (name, extra, more) => ({ [`skills/${name}/SKILL.md`]: skillMd(name, { extra, ...more }) });
const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));
const GUARD = "hooks: { PreToolUse: [{ hooks: [{ type: command, command: exit 2 }] }] }";
const CATALOG = {
  ...SKILLS,
  ...withKeys("query-db", GUARD),
  ...withKeys("wipe", "disable-model-invocation: true"),
  ...plugin("ops"),
  ...skill("ops/skills/roll-out", "Follow [the runbook](../../tools/runbook.md)."),
  "ops/tools/runbook.md": "Drain the blue pool first.",
};
const RECALL = { "skillquay.yaml": "withdrawn: { write-postmortem: It names people }" };

function userOf(options) {
  const machine = machineOf({ project: {}, ...options });
  const env = { ...process.env, ...machine.env };
  const pathOf = (path) => (path.startsWith("~/") ? join(machine.home, path.slice(2)) : join(machine.project, path));
  const hookIn = (file) => machine.json(file).hooks.SessionStart[0].hooks[0].command;
  const shell = async (command) =>
    (await promisify(execFile)("sh", ["-c", command], { cwd: machine.project, env })).stdout;
  const news = () => {
    const folder = pathOf("~/.local/share/skillquay/news");
    return readdirSync(folder).map((name) => takeNews(join(folder, name)))[0];
  };
  return {
    ...machine,
    news,
    list: (path) => (existsSync(pathOf(path)) ? readdirSync(pathOf(path)).sort() : []),
    run: (...args) => skillquay(args, { cwd: machine.project, env: machine.env }),
    /** The hook's answer. */
    start: async (file) => JSON.parse(await shell(hookIn(file))),
    /** What the hook starts, run to its end however busy the machine is. Gives the news. */
    async update(file) {
      await shell(hookIn(file).replace("; exit 0", " --background"));
      return news();
    },
  };
}

describe("for a user", () => {
  const SETTINGS = "~/.claude/settings.json";
  const checkout = repositoryOf(CATALOG);
  const source = urlOf(checkout);
  const user = userOf({ home: { ".claude/skills/rotate-keys/SKILL.md": "Mine", ".codex/config.toml": "" } });

  test("each agent gets the skills whose restrictions it enforces, and the user's own folder stays", async () => {
    const before = snapshotOf(user.home);
    expect((await user.connect([source, "--install", "--global", "--dry-run"])).stdout).toContain(
      "Would install 5 skills for Claude Code, Codex.",
    );
    expect(snapshotOf(user.home)).toEqual(before);

    await user.run("install", "roll-out", "--from", source, "--global", "--agent", "codex");
    const { code, stdout } = await user.connect([source, "--install", "--global"]);
    expect(code).toBe(0);
    expect(stdout).toContain(
      "Installed query-db in ~/.claude/skills/query-db: Codex would not enforce its restrictions.",
    );
    expect(user.list("~/.claude/skills")).toEqual(["ops", "query-db", "rotate-keys", "wipe", "write-postmortem"]);
    expect(user.list("~/.agents/skills")).toEqual(["ops", "rotate-keys", "write-postmortem"]);
    expect(user.read("~/.claude/skills/rotate-keys/SKILL.md")).toBe("Mine");
    expect(await user.update(SETTINGS)).toBe("");
  });

  test("the server lists only what an agent lacks, and points to the rest", async () => {
    const log = join(folderOf({}), "usage.jsonl");
    const agentNamed = (name) =>
      connectStdio([source, "--usage-log", log], { name, cwd: user.project, env: { HOME: user.home } });
    const [claude, codex] = await Promise.all(["claude-code", "codex-mcp-client"].map(agentNamed));
    const listed = async ({ client }) => JSON.stringify(await client.listTools()).match(/(?<=\\n- )[\w-]+/g);
    expect(await listed(claude)).toEqual(["rotate-keys"]);
    expect(await listed(codex)).toEqual(["query-db"]);
    const suggest = async ({ call }, prompt) => (await call("search_skills", { prompt })).text;
    expect(await suggest(claude, "Use the roll-out skill")).toContain('call the Skill tool with "ops:roll-out"');
    expect(await suggest(codex, FITTING_PROMPT)).toContain(`read ${user.home}/.agents/skills/rotate-keys/SKILL.md`);
    expect(await suggest(claude, "/wipe now")).toBe("");
    expect((await claude.call("load_skill", { id: "query-db" })).text).toMatch(
      /^query-db is installed: call the Skill/,
    );
    const command = claude.client.getPrompt({ name: "skill", arguments: { task: "/Query-DB" } });
    await expect(command).rejects.toThrow("query-db is installed");
    // The log would never see these loaded.
    expect(readFileSync(log, "utf8")).toBe("");

    // Codex has no copy of it, so there it is served for as long as the user's last prompt asks for it.
    await suggest(codex, "$wipe now");
    expect((await codex.call("load_skill", { id: "wipe" })).isError).toBe(false);
    await suggest(codex, "Thanks");
    expect((await codex.call("load_skill", { id: "wipe" })).isError).toBe(true);
  });

  test("a session's start brings what was merged, takes what was withdrawn, and says what can newly run", async () => {
    const script = { "ops/skills/roll-out/go.sh": "echo go" };
    commit(checkout, { ...OTHER_SKILLS, ...RECALL, ...script, ...withKeys("rotate-keys", GUARD), "skills/wipe": null });
    const { stdout } = await user.connect(["--check", "--global", "--agent", "claude"]);
    expect(stdout).toMatch(/Installed and up to date: 1 skill\. The next session updates roll-out, /);

    expect((await user.update(SETTINGS)).split("\n")).toEqual([
      `Skills from ${source}:`,
      "Removed rotate-keys: Codex would not enforce its restrictions.",
      "Removed wipe: it has left its catalog.",
      "Removed write-postmortem: write-postmortem was withdrawn: It names people.",
      "roll-out now has scripts: go.sh",
      "Installed predict-tides.",
    ]);
    expect(user.list("~/.agents/skills")).toEqual(["ops", "predict-tides"]);
  });

  test("a skill that the user removes stays out, and an edited one is reported once", async () => {
    await user.run("remove", "predict-tides", "--global");
    writeFiles(user.home, { ".claude/skills/query-db/notes.md": "Mine" });
    expect(await user.update(SETTINGS)).toMatch(/query-db was edited/);
    expect(await user.update(SETTINGS)).toBe("");
    expect(user.list("~/.agents/skills")).toEqual(["ops"]);
    writeFiles(user.home, { ".claude/skills/query-db/notes.md": null });
  });

  test("--remove takes back only what connect put there", async () => {
    expect((await user.connect(["--remove", "--global"])).code).toBe(0);
    expect(user.list("~/.claude")).toEqual(["skills"]);
    expect(user.list("~/.claude/skills")).toEqual(["rotate-keys"]);
    expect(user.list("~/.agents/skills/ops/skills")).toEqual(["roll-out"]);
    const { catalogs, skills } = user.json("~/.agents/skillquay.lock");
    expect([catalogs, Object.keys(skills), skills["roll-out"].agents]).toEqual([undefined, ["roll-out"], ["codex"]]);
  });
});

describe("in a project", () => {
  const SETTINGS = ".claude/settings.json";
  const checkout = repositoryOf(CATALOG);
  const source = urlOf(checkout);
  const [author, colleague] = [userOf({ project: OTHER_SKILLS }), userOf()];
  const status = ({ project }) => git(project, "status", "--porcelain", "--untracked-files=all");

  test("only the settings are left to commit, and the copies are not the project's to publish", async () => {
    commit(author.project);
    const before = [snapshotOf(author.project), author.read(".git/info/exclude")];
    expect((await author.connect([source, "--install", "--agent", "claude,gemini"])).code).toBe(0);
    expect(status(author).split("\n")).toEqual([`?? ${SETTINGS}`, "?? .gemini/settings.json", "?? .mcp.json"]);
    cpSync(join(author.project, SETTINGS), join(writeFiles(colleague.project, { [SETTINGS]: "" }), SETTINGS));
    const exported = folderOf({});
    cpSync(author.project, exported, { recursive: true, filter: (path) => !path.endsWith(".git") });
    const listed = JSON.parse((await author.run("list", exported, "--format", "json")).stdout);
    expect(listed.map(({ id }) => id)).toEqual(["predict-tides"]);

    await author.connect(["--remove"]);
    expect([snapshotOf(author.project), author.read(".git/info/exclude")]).toEqual(before);
  });

  test("a colleague's sessions that start together install the skills once", async () => {
    commit(colleague.project);
    const news = await Promise.all([1, 2, 3].map(() => colleague.update(SETTINGS)));
    expect(news.join("").match(/^Installed .*|Nothing.*|problem/gm)).toEqual([
      "Installed query-db, roll-out, rotate-keys, wipe, write-postmortem.",
    ]);
    expect(status(colleague)).toBe("");
  });

  test("what the project has committed or locked is never changed, and its withdrawal is reported", async () => {
    expect((await colleague.run("install", "write-postmortem", "--from", source, "--agent", "claude")).code).toBe(0);
    git(colleague.project, "add", "--force", ".claude/skills/rotate-keys");
    commit(colleague.project);
    commit(checkout, { ...RECALL, ...withKeys("rotate-keys"), ...OTHER_SKILLS });
    const news = await colleague.update(SETTINGS);
    expect(news).toContain("Kept rotate-keys as it is: the project has committed or locked it");
    expect(news).toContain("was withdrawn: It names people. Run skillquay update write-postmortem");
    expect(colleague.list(".claude/skills")).toEqual(expect.arrayContaining(["predict-tides", "write-postmortem"]));
    expect(status(colleague)).toBe("");
    expect((await colleague.run("remove", "predict-tides")).stdout).toContain("Removed predict-tides");
  });
});

test("a session starts while its source has not answered, and the next one has the news", async () => {
  const checkout = repositoryOf(SKILLS);
  let [site, answer] = [await publish(checkout), Promise.resolve()];
  const host = await listen(async (request, response) => {
    await answer;
    response.end(readFileSync(join(site, request.url)));
  });
  const user = userOf();
  await user.connect([`${host.url}/manifest.json`, "--install", "--global", "--agent", "claude"]);
  commit(checkout, RECALL);
  site = await publish(checkout);
  const released = new EventEmitter();
  answer = once(released, "now");
  const start = () => user.start("~/.claude/settings.json");
  expect(await start()).toEqual({ hookSpecificOutput: { hookEventName: "SessionStart", reloadSkills: true } });
  released.emit("now");
  await expect.poll(async () => (await start()).systemMessage, { timeout: 60_000 }).toContain("It names people");
  expect(user.list("~/.claude/skills")).toEqual(["rotate-keys"]);
  await user.connect(["--remove", "--global"]);
  await host.close();
});

test("--remove leaves an agent's folder that was there, though empty", async () => {
  const user = userOf();
  mkdirSync(join(user.home, ".codex"));
  await user.connect([folderOf(SKILLS), "--install", "--global"]);
  await user.connect(["--remove", "--global"]);
  expect(user.list("~/")).toEqual([".codex", ".local"]);
});

test("connecting another ref moves the copies to it", async () => {
  const checkout = repositoryOf(SKILLS);
  git(checkout, "tag", "v1");
  commit(checkout, withKeys("rotate-keys", "", { body: "Newer" }));
  const user = userOf();
  await user.connect([urlOf(checkout), "--ref", "v1", "--install", "--global", "--agent", "claude"]);
  expect(user.read("~/.claude/skills/rotate-keys/SKILL.md")).not.toContain("Newer");
  await user.connect([urlOf(checkout), "--global", "--agent", "claude"]);
  await user.update("~/.claude/settings.json");
  expect(user.read("~/.claude/skills/rotate-keys/SKILL.md")).toContain("Newer");
});

const GLOBAL = ["--install", "--global", "--agent", "claude"];

test("a recall arrives after the catalog was connected again by another spelling", async () => {
  const checkout = repositoryOf(SKILLS);
  const user = userOf();
  await user.connect([urlOf(checkout), ...GLOBAL]);
  expect((await user.connect([checkout, ...GLOBAL])).stdout).not.toContain("Skipped");
  await user.connect([`git+${urlOf(checkout)}`, "--global", "--agent", "claude"]);
  commit(checkout, RECALL);
  expect(await user.update("~/.claude/settings.json")).toContain("It names people");
  expect(user.list("~/.claude/skills")).toEqual(["rotate-keys"]);
  expect(user.json("~/.agents/skillquay.lock").catalogs).toHaveLength(1);
});

test("the copies of an additional source go once it is no longer connected", async () => {
  const [user, source] = [userOf(), folderOf(SKILLS)];
  await user.connect([source, `sea=${folderOf(OTHER_SKILLS)}`, ...GLOBAL]);
  expect(await user.update("~/.claude/settings.json")).toBe("");
  expect(user.list("~/.claude/skills")).toHaveLength(3);
  await user.connect([source, ...GLOBAL]);
  expect(user.list("~/.claude/skills")).toEqual(["rotate-keys", "write-postmortem"]);
});

test.each([
  ["through a link", "claude", { ".agents/skills/.keep": "", ".claude/skills": { symlink: "../.agents/skills" } }],
  ["without being connected", "cursor", {}],
])("no restricted skill is put where Codex reads it %s", async (_, agent, home) => {
  const user = userOf({ home: { ...home, ".codex/config.toml": "" } });
  const { stdout } = await user.connect([folderOf(CATALOG), "--install", "--global", "--agent", agent]);
  expect(stdout).toContain("Skipped wipe: Codex would not enforce");
  expect(user.list("~/.agents/skills").join()).toMatch(/ops,rotate-keys,write-postmortem$/);
});

test("--check says when no session can update the copies, and which skills have none", async () => {
  const home = { ".claude/settings.json": '{"disableAllHooks":true}', ".claude/skills/rotate-keys/SKILL.md": "Mine" };
  const user = userOf({ home });
  expect((await user.connect([folderOf(SKILLS), ...GLOBAL])).stdout).toContain("Next: Switch hooks on.");
  const { code, stdout } = await user.connect(["--check", "--global"]);
  expect([code, stdout]).toEqual([1, expect.stringMatching(/disableAllHooks: true.*Skipped rotate-keys: /s)]);
});

test("--remove leaves the copies of an agent whose hook it cannot take out", async () => {
  const user = userOf();
  await user.connect([folderOf(SKILLS), ...GLOBAL]);
  writeFiles(user.home, { ".claude.json": "{" });
  expect((await user.connect(["--remove", "--global"])).code).toBe(1);
  expect(user.list("~/.claude/skills")).toHaveLength(2);
});

test("hooks that outlived their entries are used again, each for its own catalog", async () => {
  const [user, served] = [userOf(), folderOf(OTHER_SKILLS)];
  const installed = [SKILLS, withKeys("chore")].map((files) => join(folderOf(under("team", files)), "team"));
  async function connectAll(sources) {
    for (const source of sources) await user.connect([source, ...GLOBAL.slice(source === served ? 1 : 0)]);
    return [user.servers("~/.claude.json"), user.read("~/.claude/settings.json")];
  }
  const before = await connectAll([...installed, served]);
  writeFiles(user.home, { ".claude.json": "{}" });
  expect(await connectAll([served, ...installed.toReversed()])).toEqual(before);
});

test("a project that was moved has git ignore nothing after --remove", async () => {
  const user = userOf();
  const before = user.read(".git/info/exclude");
  await user.connect([folderOf(SKILLS), "--install", "--agent", "claude"]);
  const moved = join(folderOf({}), "moved");
  renameSync(user.project, moved);
  await user.connect(["--remove"], { cwd: moved });
  expect(readFileSync(join(moved, ".git/info/exclude"), "utf8")).toBe(before);
});

test("of more than 100 skills, the featured ones are installed, and those that need the agent's loader", async () => {
  const plain = Array.from({ length: 100 }, (_, at) => withKeys(`chore-${at}`));
  const needy = { ...withKeys("fix", "", { body: "Fix $ARGUMENTS." }), ...withKeys("query-db", GUARD) };
  const source = folderOf(Object.assign({ "skillquay.yaml": "featured: [chore-7]" }, needy, ...plain));
  const user = userOf();
  await user.connect([source, "--install", "--global", "--agent", "claude"]);
  expect(user.list("~/.claude/skills")).toEqual(["chore-7", "fix", "query-db"]);
});
