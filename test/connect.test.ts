import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { mcpAgents } from "../catalog/connect/agents.ts";
import { tokenVariableFor } from "../catalog/connect/names.ts";
import { BIN, skillquay } from "./support/cli.ts";
import { FITTING_PROMPT, machineOf, SKILLS, snapshotOf, UNRELATED_PROMPT } from "./support/connect.ts";
import { folderOf, tempFolder, writeFiles } from "./support/files.ts";
import { listen } from "./support/http.ts";
import { TOKEN } from "./support/remotes.ts";
import { serveHttp } from "./support/serve.ts";

const IN_PROJECTS = ["--agent", "claude,codex,cursor,vscode,gemini"];
const everythingIn = (...folders) => JSON.stringify(folders.map(snapshotOf));

function runGeminiHook(machine, prompt, { cwd = machine.project, env } = {}) {
  const [{ command }] = machine.json(".gemini/settings.json").hooks.BeforeAgent[0].hooks;
  const input = JSON.stringify({ hook_event_name: "BeforeAgent", prompt });
  // From a file, since writing to a pipe fails if the hook has already ended without reading it.
  const event = join(folderOf({ "event.json": input }), "event.json");
  const options = { cwd, env: { ...process.env, ...machine.env, ...env }, stdio: "pipe" };
  return execSync(`(${command}) < "${event}"`, options).toString();
}

describe.skipIf(process.platform === "win32")("connect", () => {
  test("writes each agent's settings for a project, changes nothing the second time, and --remove restores all", async () => {
    const machine = machineOf({
      project: {
        ...SKILLS,
        ".mcp.json": '{ "mcpServers": { "other": { "command": "other" } } }\n',
        ".claude/settings.json": '{"hooks":{"UserPromptSubmit":[{"hooks":[{"type":"command","command":"date"}]}]}}',
        ".codex/config.toml": '# Ours\nmodel = "a" # Why\n',
        ".vscode/mcp.json": '{\r\n\t// Ours\r\n\t"servers": {},\r\n}\r\n',
      },
    });
    const before = snapshotOf(machine.project);
    const dryRun = await machine.connect([...IN_PROJECTS, "--dry-run"]);
    expect(dryRun.stdout).toContain("Would add the hook to .codex/hooks.json");
    expect(snapshotOf(machine.project)).toEqual(before);

    const { code, stdout, stderr } = await machine.connect(["../skills", ...IN_PROJECTS], {
      cwd: join(machine.project, "skills"),
    });
    expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
    expect(stdout).toMatch(/^The server starts, and has 2 skills\.\n.*Review the hook with \/hooks/s);
    const started = { command: "skillquay", args: ["serve", "--project", "./skills"] };
    expect(machine.entry(".mcp.json")).toEqual({ type: "stdio", ...started, alwaysLoad: true });
    expect(machine.entry(".codex/config.toml")).toMatchObject(started);
    expect(machine.entry(".cursor/mcp.json").args).toEqual(["serve", "${workspaceFolder}/skills"]);
    expect(machine.json(".claude/settings.json").hooks.UserPromptSubmit.map(({ hooks }) => hooks[0].command)).toEqual([
      "date",
      expect.stringMatching(/^skillquay hook --project \.\/skills --server skills-/),
    ]);
    const connected = everythingIn(machine.project);
    for (const path of [machine.project, machine.home, BIN, process.execPath]) expect(connected).not.toContain(path);

    expect((await machine.connect(["skills", ...IN_PROJECTS])).stdout).not.toMatch(/Added|Updated/);
    expect(everythingIn(machine.project)).toBe(connected);
    const deleted = (await machine.connect(["--remove", "--dry-run"])).stdout.match(/(?<=Would delete )[^,]+/g);
    expect(deleted).toEqual([
      ".codex/hooks.json",
      ".cursor/mcp.json",
      ".cursor/hooks.json",
      ".github/hooks/skillquay.json",
      ".gemini/settings.json",
    ]);
    await machine.connect(["--remove"]);
    expect(snapshotOf(machine.project)).toEqual(before);
  });

  test.runIf(process.platform === "linux")("--global finds the user's agents, also in moved folders", async () => {
    const moved = folderOf({ "auth.json": "{}" });
    const machine = machineOf({
      home: { ".claude.json": '{"a":1}', ".config/Claude/x": "" },
      env: { CODEX_HOME: moved },
    });
    const before = everythingIn(machine.home, moved);
    const { stdout } = await machine.connect(["--global"]);
    expect(stdout.match(/^\w.*/gm).slice(1)).toEqual(["Claude Code", "Codex", "Claude Desktop"]);
    expect(machine.entry("~/.claude.json").args).toEqual(["serve", machine.project]);
    expect(machine.entry("~/.config/Claude/claude_desktop_config.json")).toEqual({
      command: process.execPath,
      args: [BIN, "serve", machine.project],
    });
    expect(Object.keys(snapshotOf(moved)).sort()).toEqual(["auth.json", "config.toml", "hooks.json"]);
    await machine.connect(["--global", "--remove"]);
    expect(everythingIn(machine.home, moved)).toBe(before);
  });

  test("an agent whose file is broken or linked away is left untouched, and the others are connected", async () => {
    const outside = folderOf({ "mcp.json": "{}" });
    const files = {
      ".claude/settings.json": '{\n  "a": 1\n  "b": 2\n}',
      ".cursor/mcp.json": '{"mcpServers":[]}',
      ".vscode": { symlink: outside },
    };
    const machine = machineOf({ project: { ...SKILLS, ...files } });
    const before = snapshotOf(machine.project);
    const { code, stderr } = await machine.connect(IN_PROJECTS);
    expect(code).toBe(1);
    expect(stderr).toMatch(
      /settings\.json:3 cannot be parsed.*\n.*mcpServers is not an object.*\n.*out of the project/,
    );
    expect(snapshotOf(machine.project)).toMatchObject({ ...before, ".codex/hooks.json": expect.any(String) });
    expect(snapshotOf(machine.project)).not.toHaveProperty([".mcp.json"]);
    await machine.connect(["--remove"]);
    expect([snapshotOf(machine.project), snapshotOf(outside)]).toEqual([before, { "mcp.json": "{}" }]);
  });

  test("what the user added to the entry stays for the same source, and does not go to another", async () => {
    const skills = { command: "skillquay", args: ["serve", "--project", ".", "--refresh", "1m"], env: { KEY: "mine" } };
    const machine = machineOf({ project: { ...SKILLS, ".mcp.json": JSON.stringify({ mcpServers: { skills } }) } });
    await machine.connect(["--agent", "claude"]);
    expect(machine.entry(".mcp.json")).toEqual({ ...skills, type: "stdio", alwaysLoad: true });
    expect((await machine.connect(["--agent", "claude", "--no-hook"])).stdout).toContain("Removed the hook");
    const { stderr } = await machine.connect([folderOf(SKILLS), "--agent", "claude"]);
    expect(stderr).toContain("is outside the project");
    expect(Object.values(machine.servers(".mcp.json")).map(({ env }) => env)).toEqual([skills.env, undefined]);
  });

  test.each([
    [["missing", "--agent", "claude"], 1, /missing/],
    [[], 1, /No agent was found/],
    [["--agent", "claude-desktop"], 2, /Pass --global/],
    [["--agent", "emacs"], 2, /Expected one of/],
    [[".", "--url", "http://127.0.0.1/mcp"], 2, /not both/],
    [["--agent", "claude", "--url", `http://user:${TOKEN}@127.0.0.1/mcp`], 2, /may be a secret/],
  ])("%j writes nothing", async (args, expectedCode, message) => {
    const machine = machineOf();
    const before = everythingIn(machine.project, machine.home);
    const { code, stderr } = await machine.connect(args);
    expect([code, stderr]).toEqual([expectedCode, expect.stringMatching(message)]);
    expect(stderr).not.toContain(TOKEN);
    expect(everythingIn(machine.project, machine.home)).toBe(before);
  });

  test("a command that does not start is not written, and one that is not on the PATH is not fetched by name", async () => {
    const machine = machineOf();
    const broken = folderOf({ skillquay: { text: "#!/bin/sh\necho too old >&2; exit 1\n", executable: true } });
    const failed = await machine.connect(["--agent", "claude"], { env: { PATH: `${broken}:${process.env.PATH}` } });
    expect([failed.code, failed.stderr]).toEqual([1, expect.stringContaining("too old")]);
    expect(snapshotOf(machine.project)).not.toHaveProperty([".mcp.json"]);

    const npmBin = join(
      folderOf({ "node_modules/.bin/skillquay": { text: "", executable: true } }),
      "node_modules/.bin",
    );
    const onlyGit = folderOf({ git: { symlink: execSync("command -v git").toString().trim() } });
    await machine.connect(["--agent", "claude", "--global"], { env: { PATH: `${npmBin}:${onlyGit}` } });
    expect(machine.entry("~/.claude.json")).toMatchObject({
      command: process.execPath,
      args: [BIN, "serve", machine.project],
    });
  });

  test("a private source: its token is only named, and the hook answers from the warm cache", async () => {
    const built = join(tempFolder(), "site");
    await skillquay(["build", folderOf(SKILLS), "--no-site", "--out", built]);
    const host = await listen((request, response) => {
      if (request.headers.authorization !== `Bearer ${TOKEN}`) return response.writeHead(401).end();
      response.end(readFileSync(join(built, request.url.split("?")[0])));
    });
    const machine = machineOf({ project: {}, env: { SKILLQUAY_CACHE_DIR: tempFolder() } });
    const url = `${host.url}/manifest.json`;
    const { code } = await machine.connect([`${url}?sig=${TOKEN}`, ...IN_PROJECTS], {
      env: { SKILLQUAY_SOURCE_TOKEN: TOKEN, GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "a.b", GIT_CONFIG_VALUE_0: "c" },
    });
    await host.close();
    expect(code).toBe(0);
    expect(everythingIn(machine.project, machine.home)).not.toContain(TOKEN);
    expect(machine.entry(".codex/config.toml").env_vars).toEqual(
      expect.arrayContaining(["SKILLQUAY_SOURCE_TOKEN", "all_proxy", "GIT_CONFIG_COUNT", "GIT_CONFIG_VALUE_0"]),
    );
    expect(machine.entry(".vscode/mcp.json")).toMatchObject({
      args: ["serve", url],
      env: { SKILLQUAY_SOURCE_TOKEN: "${env:SKILLQUAY_SOURCE_TOKEN}" },
    });
    expect(runGeminiHook(machine, FITTING_PROMPT)).toContain("- rotate-keys: ");
  });

  test("the hook that is a command works from any folder of the project, and never fails", async () => {
    const machine = machineOf();
    await machine.connect(["--agent", "gemini"]);
    const cwd = dirname(join(machine.project, "skills/write-postmortem/SKILL.md"));
    expect(JSON.parse(runGeminiHook(machine, FITTING_PROMPT, { cwd })).hookSpecificOutput).toEqual({
      hookEventName: "BeforeAgent",
      additionalContext: expect.stringContaining("- rotate-keys: "),
    });
    expect(runGeminiHook(machine, UNRELATED_PROMPT)).toBe("{}\n");
    expect(runGeminiHook(machine, FITTING_PROMPT, { env: { PATH: tempFolder() } })).toBe("");
    writeFiles(machine.project, { skills: null });
    expect(runGeminiHook(machine, FITTING_PROMPT)).toBe("{}\n");
    expect(await skillquay(["hook"], { input: "not JSON" })).toMatchObject({ code: 0, stdout: "{}\n" });
  });

  test("--url names the token's variable, and prompts go to the server only with --hook", async () => {
    const server = await serveHttp([folderOf(SKILLS)], { env: { SKILLQUAY_AUTH_TOKEN: TOKEN.repeat(2) } });
    const variable = `SKILLS_TOKEN_127_0_0_1_${new URL(server.url).port}`;
    const env = { [variable]: TOKEN.repeat(2) };
    const machine = machineOf({ project: {}, env });
    const args = ["--url", server.url, ...IN_PROJECTS];
    expect((await machine.connect(args, { env: { [variable]: "wrong" } })).stderr).toContain("refuses the token");

    expect((await machine.connect([...args, "--hook"])).stdout).toContain(`${server.endpoint} answers.`);
    expect(runGeminiHook(machine, FITTING_PROMPT)).toContain("- rotate-keys: ");
    expect(everythingIn(machine.project, machine.home)).not.toContain(TOKEN);

    await machine.connect(args, { env: { [variable]: undefined } });
    expect(everythingIn(machine.project)).not.toMatch(/hook/i);
    expect(machine.entry(".mcp.json")).toMatchObject({
      type: "http",
      url: server.endpoint,
      headers: { Authorization: `Bearer \${${variable}}` },
    });
    expect(machine.entry(".codex/config.toml").bearer_token_env_var).toBe(variable);
    await machine.connect(["--remove"]);
    expect(snapshotOf(machine.project)).toEqual({});
  });

  test.each([
    ["a sign-in", 'Bearer resource_metadata="ORIGIN/metadata"', "Next: Sign in"],
    ["a token", 'Bearer realm="skillquay"', "token in SKILLS_TOKEN_127_0_0_1_"],
  ])("a server that asks for %s gets no other server's token, now or from an agent", async (kind, challenge, next) => {
    const sent = [];
    const host = await listen(({ headers }, response) => {
      sent.push(headers.authorization);
      response.writeHead(401, { "www-authenticate": challenge.replace("ORIGIN", host.url) }).end();
    });
    onTestFinished(host.close);
    const machine = machineOf({ env: { SKILLS_TOKEN: TOKEN, [tokenVariableFor(`${host.url}/other/mcp`)]: TOKEN } });
    expect((await machine.connect(["--url", `${host.url}/mcp`, "--hook", ...IN_PROJECTS])).stdout).toContain(next);
    if (kind === "a token") runGeminiHook(machine, FITTING_PROMPT);
    else expect(everythingIn(machine.project)).not.toMatch(/Authorization|TOKEN/);
    expect(new Set(sent)).toEqual(new Set([undefined]));
    expect(everythingIn(machine.project)).not.toMatch(/SKILLS_TOKEN\b/);
  });
});

test("docs/agents.md has a row for each agent, with its files", () => {
  const docs = readFileSync("docs/agents.md", "utf8");
  for (const { name, title, servers, hook } of mcpAgents) {
    const cell = (scope) =>
      [...new Set([servers[scope], hook?.[scope]])].flatMap((file) => (file ? `\`${file}\`` : []));
    const cells = [
      `\`${name}\``,
      title,
      cell("project").join(", ") || "None",
      cell("user").join(", "),
      hook ? "Yes" : "No",
    ];
    expect(docs).toContain(`| ${cells.join(" | ")} |`);
    for (const [variable] of servers.movedBy ? [servers.movedBy] : []) expect(docs).toContain(variable);
  }
});
