// `connect` beside what is already in the settings: other catalogs, an older release's entries, and the user's own.
import { linkSync, mkdirSync, rmdirSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { tokenVariableFor } from "../catalog/connect/names.ts";
import { skillquay } from "./support/cli.ts";
import { FITTING_PROMPT, machineOf, OTHER_SKILLS, SKILLS, snapshotOf } from "./support/connect.ts";
import { folderOf, writeFiles } from "./support/files.ts";
import { listen } from "./support/http.ts";
import { connectStdio } from "./support/mcp.ts";
import { hostCopyOf } from "./support/remotes.ts";
import { publish } from "./support/sources.ts";

const SERVER_FILES = [
  ".mcp.json",
  ".codex/config.toml",
  ".cursor/mcp.json",
  ".vscode/mcp.json",
  ".gemini/settings.json",
];
const IN_PROJECTS = ["--agent", "claude,codex,cursor,vscode,gemini"];
const [company, vendor] = [folderOf(SKILLS), folderOf(OTHER_SKILLS)];

const namesIn = (machine, path) => Object.keys(machine.servers(path));

const OLD_HOOK = {
  type: "mcp_tool",
  server: "skills",
  tool: "search_skills",
  input: { prompt: "${prompt}" },
  timeout: 5,
};
const settingsWith = (...hooks) =>
  JSON.stringify({ hooks: { UserPromptSubmit: hooks.map((hook) => ({ hooks: [hook] })) } });

/** What Skillquay 0.1 wrote. */
function oldHome(source) {
  const entry = { command: "skillquay", args: ["serve", source] };
  const command = { name: "skillquay", type: "command", command: `skillquay hook ${source}; exit 0`, timeout: 5000 };
  return {
    ".claude.json": JSON.stringify({ mcpServers: { skills: { type: "stdio", ...entry, alwaysLoad: true } } }),
    ".claude/settings.json": settingsWith(OLD_HOOK),
    ".codex/config.toml": `mcp_optional_startup_grace_ms = 7500\n\n[mcp_servers.skills]\ncommand = "skillquay"\nargs = ["serve", "${source}"]\n`,
    ".codex/hooks.json": settingsWith(OLD_HOOK),
    ".gemini/settings.json": JSON.stringify({
      mcpServers: { skills: entry },
      hooks: { BeforeAgent: [{ hooks: [command] }] },
    }),
  };
}

describe.skipIf(process.platform === "win32")("connect", () => {
  test("two catalogs stand side by side, another spelling adds none, and --remove takes out the one named", async () => {
    const machine = machineOf({ project: { ...SKILLS, link: { symlink: vendor } } });
    await machine.connect([".", ...IN_PROJECTS]);
    const first = snapshotOf(machine.project);
    await machine.connect([vendor, ...IN_PROJECTS]);
    await machine.connect(["link/", ...IN_PROJECTS]);
    const names = namesIn(machine, ".mcp.json");
    expect(names).toHaveLength(2);
    for (const file of SERVER_FILES) expect(namesIn(machine, file)).toEqual(names);
    expect(machine.hooks(".codex/hooks.json").map(({ server, input }) => [server, input.server])).toEqual(
      names.map((name) => [name, name]),
    );
    for (const file of [
      ".claude/settings.json",
      ".gemini/settings.json",
      ".cursor/hooks.json",
      ".github/hooks/skillquay.json",
    ]) {
      expect(machine.hooks(file).map(({ command }) => /--server ([\w-]+)/.exec(command)[1])).toEqual(names);
    }

    expect((await machine.connect([company, "--remove"])).stdout).toContain("Nothing to remove");
    await machine.connect([pathToFileURL(vendor).href, "--remove"]);
    expect(snapshotOf(machine.project)).toEqual(first);
    await machine.connect([names[0], "--remove"]);
    expect(snapshotOf(machine.project)).not.toHaveProperty([".mcp.json"]);
  });

  test("a suggestion names its server, and an empty prompt from a hook still gets nothing", async () => {
    const { call } = await connectStdio([company]);
    const reply = async (prompt, server) => (await call("search_skills", { prompt, server })).text;
    expect(await reply(FITTING_PROMPT, "skills-a-1234")).toContain("load_skill on the server skills-a-1234 ");
    expect(await reply(FITTING_PROMPT, "a\nb")).toContain("call load_skill with its id");
    expect(await reply("", "skills-a-1234")).toBe("");
    const input = JSON.stringify({ prompt: FITTING_PROMPT });
    expect((await skillquay(["hook", company, "--server", "skills-b"], { input })).stdout).toContain(
      "server skills-b ",
    );
  });

  test("the user's hook calls a name that no project and no other user has, even for the same catalog", async () => {
    const [user, other] = [machineOf(), machineOf()];
    await user.connect([company, "--agent", "claude"]);
    // As if copied from the site's Connect page.
    writeFiles(other.home, { ".claude.json": user.read(".mcp.json") });
    await Promise.all([user, other].map((each) => each.connect([company, "--agent", "claude", "--global"])));
    const names = [
      ...namesIn(user, "~/.claude.json"),
      ...namesIn(other, "~/.claude.json"),
      ...namesIn(user, ".mcp.json"),
    ];
    expect([names.length, new Set(names).size]).toEqual([3, 3]);
    expect([user, other].map((each) => each.hooks("~/.claude/settings.json")[0].server)).toEqual(names.slice(0, 2));
  });

  test.each([
    ["the same catalog", company, 1],
    ["another catalog", vendor, 2],
  ])("what 0.1 wrote is moved over when %s is connected", async (_, source, count) => {
    const machine = machineOf({ home: oldHome(company) });
    expect((await machine.connect([source, "--global"])).stdout).toContain("Renamed the server skills to skills-");
    const names = namesIn(machine, "~/.claude.json");
    expect(names).toEqual(Array(count).fill(expect.stringMatching(/^skills-.*[0-9a-f]{6}$/)));
    for (const file of ["~/.claude.json", "~/.codex/config.toml", "~/.gemini/settings.json"]) {
      expect([namesIn(machine, file), machine.servers(file)[names[0]].args]).toEqual([names, ["serve", company]]);
    }
    for (const file of ["~/.claude/settings.json", "~/.codex/hooks.json"]) {
      expect(machine.hooks(file).map(({ server }) => server)).toEqual(names);
    }
    const commands = machine.hooks("~/.gemini/settings.json").map(({ command }) => command);
    expect([commands.length, commands[0]]).toEqual([count, `skillquay hook ${company} --server ${names[0]}; exit 0`]);
  });

  test("what 0.1 wrote is taken out by --remove", async () => {
    const machine = machineOf({ home: oldHome(company) });
    await machine.connect(["--global", "--remove"]);
    expect(snapshotOf(machine.home)).toEqual({});
  });

  test("an entry keeps SKILLS_TOKEN until its server's own variable is set, and connect sends it nowhere", async () => {
    const sent = [];
    const host = await listen(
      ({ headers }, response) => sent.push(headers.authorization) && response.writeHead(401).end(),
    );
    onTestFinished(host.close);
    const skills = { type: "http", url: `${host.url}/mcp`, headers: { Authorization: "Bearer ${SKILLS_TOKEN}" } };
    const machine = machineOf({
      project: { ".mcp.json": JSON.stringify({ mcpServers: { skills } }) },
      env: { SKILLS_TOKEN: "old" },
    });
    const { stdout } = await machine.connect(["--url", host.url, "--agent", "claude,cursor"]);
    expect(stdout.match(/SKILLS_TOKEN\w*/g)).toEqual(["SKILLS_TOKEN", tokenVariableFor(host.url)]);
    expect(machine.entry(".mcp.json")).toMatchObject(skills);
    expect(new Set(sent)).toEqual(new Set([undefined]));
  });

  test("a source's token that names no origin is not sent to a second catalog", async () => {
    const sent = [];
    const host = await listen(
      ({ headers }, response) => sent.push(headers.authorization) && response.writeHead(404).end(),
    );
    onTestFinished(host.close);
    const home = oldHome("https://skills.example.com/manifest.json");
    const connect = (env) => machineOf({ home, env }).connect([`${host.url}/manifest.json`, "--agent", "claude"]);
    const refused = await connect({ SKILLQUAY_SOURCE_TOKEN: "company" });
    expect(refused.stderr).toContain(`would go to both ${host.url} and https://skills.example.com`);
    expect(sent).toEqual([]);
    await connect({ SKILLQUAY_SOURCE_TOKEN: "company", SKILLQUAY_SOURCE: "https://skills.example.com/manifest.json" });
    expect(new Set(sent)).toEqual(new Set([undefined]));
  });

  test("a connected token is not sent to the catalog that some project's settings name", async () => {
    const built = await publish(vendor);
    const [own, other] = [await hostCopyOf(built), await hostCopyOf(built)];
    const machine = machineOf({ env: { SKILLQUAY_SOURCE_TOKEN: "company" } });
    async function sentTo(host) {
      await skillquay(["list", host.url], { cwd: machine.project, env: machine.env });
      return [...new Set(host.requests.splice(0).map(({ request }) => request.headers.authorization))];
    }
    await machine.connect([own.url, "--global", "--agent", "claude"]);
    expect([await sentTo(own), await sentTo(other)]).toEqual([["Bearer company"], [undefined]]);
    machine.env.SKILLQUAY_SOURCE_TOKEN = "rotated";
    expect([await sentTo(own), await sentTo(other)]).toEqual([["Bearer rotated"], [undefined]]);
    await machine.connect(["--remove", "--global"]);
    machine.env.SKILLQUAY_SOURCE_TOKEN = "company";
    expect(await sentTo(other)).toEqual(["Bearer company"]);
  });

  test("servers, hooks and settings that are not ours stay, whatever they are called", async () => {
    const mine = { command: "skillquay", args: ["serve", vendor] };
    const machine = machineOf({
      project: {
        ...SKILLS,
        ".mcp.json": JSON.stringify({ mcpServers: { skills: { command: "other" }, "skills-mine": mine } }),
        ".claude/settings.json": settingsWith(OLD_HOOK, { ...OLD_HOOK, server: "skills-mine" }),
        ".codex/config.toml": "mcp_optional_startup_grace_ms = 7500\n",
        ".codex/hooks.json": settingsWith({ type: "command", command: "other hook run --server skills" }),
      },
    });
    const before = snapshotOf(machine.project);
    expect((await machine.connect(["--agent", "claude,codex"])).code).toBe(0);
    expect(machine.hooks(".claude/settings.json")).toHaveLength(3);
    await machine.connect(["--remove"]);
    expect(snapshotOf(machine.project)).toEqual(before);
  });

  test("the user's Codex hooks keep their positions, by which they are trusted", async () => {
    const mine = { type: "command", command: "guard" };
    const machine = machineOf({ project: { ...SKILLS, ".codex/hooks.json": settingsWith(OLD_HOOK, mine) } });
    const groups = () => machine.json(".codex/hooks.json").hooks.UserPromptSubmit.map(({ hooks }) => hooks[0]?.type);
    await machine.connect(["--agent", "codex"]);
    expect(groups()).toEqual(["mcp_tool", "command"]);
    await machine.connect(["--agent", "codex", "--no-hook"]);
    expect(groups()).toEqual([undefined, "command"]);
  });

  test.each(["to Claude Code's", "from Claude Code's", "hard"])(
    "agents whose files are one link (%s) get an entry that suits both",
    async (kind) => {
      const [file, link] = kind.startsWith("from")
        ? [".cursor/mcp.json", ".mcp.json"]
        : [".mcp.json", ".cursor/mcp.json"];
      const machine = machineOf({ project: { ...SKILLS, ".cursor/keep": "", [file]: '{"mcpServers":{}}' } });
      const [path, linkPath] = [file, link].map((name) => join(machine.project, name));
      if (kind === "hard") linkSync(path, linkPath);
      else writeFiles(machine.project, { [link]: { symlink: path } });
      const before = snapshotOf(machine.project);
      for (const agent of ["claude", "cursor"]) {
        expect((await machine.connect(["--agent", agent])).code).toBe(0);
        expect(machine.entry(link)).toMatchObject({ args: ["serve", "--project", "."], alwaysLoad: true });
      }
      expect(statSync(linkPath).ino).toBe(statSync(path).ino);
      expect((await machine.connect(["--agent", "cursor", "--remove"])).stdout).toContain("which Claude Code uses too");
      await machine.connect(["--agent", "claude", "--remove"]);
      expect(snapshotOf(machine.project)).toEqual(before);
    },
  );

  test("it waits while Claude Code holds the lock on its file, and keeps what that wrote", async () => {
    const machine = machineOf({ home: { ".claude.json": '{"n":1}' } });
    const lock = join(machine.home, ".claude.json.lock");
    mkdirSync(lock);
    const fresh = setInterval(() => utimesSync(lock, new Date(), new Date()), 500);
    const { mtimeMs } = statSync(machine.home);
    const connecting = machine.connect(["--global", "--agent", "claude"]);
    // An attempt stages its files in the home folder.
    await vi.waitFor(() => expect(statSync(machine.home).mtimeMs).not.toBe(mtimeMs), { timeout: 30_000 });
    expect(machine.read("~/.claude.json")).toBe('{"n":1}');
    writeFiles(machine.home, { ".claude.json": '{"n":2}' });
    clearInterval(fresh);
    rmdirSync(lock);
    expect((await connecting).code).toBe(0);
    expect([machine.json("~/.claude.json").n, machine.entry("~/.claude.json").command]).toEqual([2, "skillquay"]);
  });
});
