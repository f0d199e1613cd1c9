// What `connect` does for particular agents, for a sign-in, and with `--check`.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, onTestFinished, test } from "vitest";
import { skillquay } from "./support/cli.ts";
import { FITTING_PROMPT, machineOf, OTHER_SKILLS, SKILLS, snapshotOf, UNRELATED_PROMPT } from "./support/connect.ts";
import { folderOf, tempFolder, writeFiles } from "./support/files.ts";
import { listen } from "./support/http.ts";
import { TOKEN } from "./support/remotes.ts";

const SUGGESTION = expect.stringContaining("- rotate-keys: ");
const toolHook = (server) => ({ type: "mcp_tool", server, tool: "search_skills", input: { prompt: "${prompt}" } });
const settingsWith = (hook) => JSON.stringify({ hooks: { UserPromptSubmit: [{ hooks: [hook] }] } });
const serversWith = (mcpServers) => JSON.stringify({ mcpServers });

function answerTo(machine, file, event) {
  const options = { cwd: machine.project, env: { ...process.env, ...machine.env }, input: JSON.stringify(event) };
  return JSON.parse(execFileSync("sh", ["-c", machine.hooks(file).at(-1).command], options));
}

async function hostOf(handler) {
  const host = await listen(handler);
  onTestFinished(host.close);
  return host;
}

/** A shared server that asks for a sign-in, and is its own identity provider. */
const signInHost = (metadata) =>
  hostOf(({ url, headers }, response) => {
    const issuer = `http://${headers.host}`;
    if (url === "/mcp")
      return response.writeHead(401, { "www-authenticate": `Bearer resource_metadata="${issuer}/resource"` }).end();
    const provider = {
      issuer,
      authorization_endpoint: `${issuer}/a`,
      token_endpoint: `${issuer}/t`,
      response_types_supported: ["code"],
    };
    const document =
      url === "/resource"
        ? { resource: `${issuer}/mcp`, authorization_servers: [issuer] }
        : { ...provider, ...metadata(issuer) };
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(document));
  });

describe.skipIf(process.platform === "win32")("connect", () => {
  test("each agent's hook answers in the form that it reads, and --remove leaves the team's hooks", async () => {
    const machine = machineOf({
      project: { ...SKILLS, ".cursor/hooks.json": '{"version":1,"hooks":{"stop":[{"command":"date"}]}}' },
    });
    const before = snapshotOf(machine.project);
    await machine.connect(["--agent", "claude,copilot,cursor"]);
    const [prompt, hookEventName] = [FITTING_PROMPT, "UserPromptSubmit"];
    const nested = { hookSpecificOutput: { hookEventName, additionalContext: SUGGESTION } };
    expect(answerTo(machine, ".claude/settings.json", { prompt, hook_event_name: hookEventName })).toEqual(nested);
    expect(machine.hooks(".github/hooks/skillquay.json")).toHaveLength(1);
    expect(answerTo(machine, ".github/hooks/skillquay.json", { prompt, hookEventName })).toEqual({
      ...nested,
      additionalContext: SUGGESTION,
    });
    expect(answerTo(machine, ".cursor/hooks.json", { prompt })).toEqual({
      continue: true,
      additional_context: SUGGESTION,
    });
    expect(answerTo(machine, ".cursor/hooks.json", { prompt: UNRELATED_PROMPT })).toEqual({ continue: true });

    await machine.connect(["--agent", "copilot", "--remove"]);
    expect(snapshotOf(machine.project)).not.toHaveProperty([".github"]);
    expect(machine.entry(".mcp.json").command).toBe("skillquay");
    await machine.connect(["--remove"]);
    expect(snapshotOf(machine.project)).toEqual(before);
  });

  test.each(["session_id", "sessionId", "conversation_id"])("the hook passes %s to a shared server", async (key) => {
    const sent = [];
    const host = await hostOf(async (request, response) => {
      const { id, method, params } = JSON.parse((await text(request)) || "{}");
      if (id === undefined) return response.writeHead(request.method === "POST" ? 202 : 405).end();
      if (method === "tools/call") sent.push(params.arguments);
      const hello = {
        protocolVersion: params.protocolVersion,
        capabilities: { tools: {} },
        serverInfo: { name: "a", version: "1" },
      };
      response.writeHead(200, { "content-type": "application/json" });
      response.end(JSON.stringify({ jsonrpc: "2.0", id, result: sent.length > 0 ? { content: [] } : hello }));
    });
    await skillquay(["hook", "--url", host.url], { input: JSON.stringify({ prompt: "a", [key]: "b" }) });
    expect(sent).toEqual([{ prompt: "a", session: "b" }]);
  });

  test("a project's hooks that call a tool become commands, for other catalogs too", async () => {
    const skills = { command: "skillquay", args: ["serve", "--project", "./old", "--refresh", "1m"] };
    const machine = machineOf({
      project: {
        ...SKILLS,
        ".mcp.json": serversWith({ skills }),
        ".claude/settings.json": settingsWith(toolHook("skills")),
      },
    });
    await machine.connect(["skills", "--agent", "claude"]);
    const [old, added] = Object.keys(machine.servers(".mcp.json"));
    expect(machine.hooks(".claude/settings.json")).toEqual([
      { type: "command", command: `skillquay hook --project ./old --server ${old}; exit 0`, timeout: 5 },
      { type: "command", command: `skillquay hook --project ./skills --server ${added}; exit 0`, timeout: 5 },
    ]);
  });

  test("connecting Copilot CLI alone moves over the hook of Claude Code's that would harm it", async () => {
    const skills = { command: "skillquay", args: ["serve", "--project", "."] };
    const old = { ".mcp.json": serversWith({ skills }), ".claude/settings.json": settingsWith(toolHook("skills")) };
    const machine = machineOf({ project: { ...SKILLS, ...old } });
    await machine.connect(["--agent", "copilot-cli"]);
    const [name] = Object.keys(machine.servers(".mcp.json"));
    expect(machine.hooks(".claude/settings.json")).toMatchObject([{ command: expect.stringContaining(name) }]);
  });

  test.runIf(process.platform === "linux")(
    "VS Code and Copilot CLI share one hook, which stays until both are disconnected",
    async () => {
      const machine = machineOf({ home: { ".copilot/config.json": "{}", ".config/Code/User/settings.json": "{}" } });
      const before = snapshotOf(machine.home);
      for (const agent of ["vscode", "copilot-cli"]) await machine.connect(["--global", "--agent", agent]);
      const names = Object.keys(machine.servers("~/.copilot/mcp-config.json"));
      expect(Object.keys(machine.servers("~/.config/Code/User/mcp.json"))).toEqual(names);
      await machine.connect(["--global", "--agent", "vscode", "--remove"]);
      expect(machine.hooks("~/.copilot/hooks/skillquay.json").map(({ command }) => command)).toEqual([
        expect.stringContaining(names[0]),
      ]);
      await machine.connect(["--global", "--agent", "copilot-cli", "--remove"]);
      expect(snapshotOf(machine.home)).toEqual(before);
    },
  );

  test.each([
    '# Mine\n[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = "command"\ncommand = "true"\n',
    '[[hooks.UserPromptSubmit]]\n[[hooks.UserPromptSubmit.hooks]]\ntype = "command"\ncommand = "true"\n',
    '[hooks]\nUserPromptSubmit = [{ hooks = [{ type = "command", command = "true" }] }]\n',
  ])("Codex's hooks move into config.toml when the user's are there: %j", async (config) => {
    const machine = machineOf();
    await machine.connect(["--agent", "codex"]);
    writeFiles(machine.project, { ".codex/config.toml": `${machine.read(".codex/config.toml")}\n${config}` });
    await machine.connect([folderOf(OTHER_SKILLS), "--agent", "codex"]);
    const names = Object.keys(machine.servers(".codex/config.toml"));
    expect(machine.hooks(".codex/config.toml").map(({ command, input }) => command ?? input)).toEqual([
      "true",
      ...names.map((server) => ({ prompt: "${prompt}", session: "${session_id}", server })),
    ]);
    expect(snapshotOf(machine.project)).not.toHaveProperty([".codex/hooks.json"]);
    await machine.connect(["--remove"]);
    expect(machine.read(".codex/config.toml").trim()).toBe(config.trim());
  });

  test("a client id is asked for when the provider needs one, and is written as each agent reads it", async () => {
    const machine = machineOf();
    const open = await signInHost((issuer) => ({ registration_endpoint: `${issuer}/r` }));
    expect((await machine.connect(["--url", open.url, "--agent", "claude", "--dry-run"])).stdout).not.toContain(
      "client id",
    );

    const args = ["--url", (await signInHost(() => ({}))).url, "--agent", "claude,codex,cursor,copilot,gemini"];
    expect((await machine.connect(args)).stdout.match(/--client-id ID/g)).toHaveLength(6);
    await machine.connect([...args, "--client-id", "abc"]);
    const { stdout } = await machine.connect([...args, "--hook"]);
    expect(stdout).not.toMatch(/client id|Updated/);
    expect(stdout).toContain("cannot sign in. With --global");
    expect(machine.entry(".mcp.json")).toMatchObject({ oauth: { clientId: "abc" }, oauthClientId: "abc" });
    expect(machine.entry(".codex/config.toml").oauth).toEqual({ client_id: "abc" });
    expect(machine.entry(".cursor/mcp.json").auth).toEqual({ CLIENT_ID: "abc" });
    for (const file of [".vscode/mcp.json", ".gemini/settings.json"])
      expect(machine.entry(file).oauth).toEqual({ clientId: "abc" });
    expect(await machine.connect(["--check", "--agent", "codex"])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("sign in"),
    });
    expect((await machine.connect(["--client-id", "abc"])).code).toBe(2);
  });

  test("--check says what is connected, whether it starts and how old its copy is, and changes nothing", async () => {
    const built = join(tempFolder(), "site");
    await skillquay(["build", folderOf(OTHER_SKILLS), "--no-site", "--out", built]);
    const host = await hostOf(({ url }, response) => response.end(readFileSync(join(built, url.split("?")[0]))));
    const machine = machineOf({ home: { ".cursor/mcp.json": "{}" }, env: { SKILLQUAY_CACHE_DIR: tempFolder() } });
    expect(await machine.connect(["--check"])).toMatchObject({ code: 1, stdout: "Cursor\n  Not connected\n" });
    await machine.connect([`${host.url}/manifest.json`, "--global", "--agent", "claude"]);
    await machine.connect(["skills", "--agent", "claude,cursor", "--no-hook"]);
    const before = [machine.home, machine.project].map(snapshotOf);
    const { code, stdout } = await machine.connect(["--check"]);
    expect([code, stdout.replace(/skills-[\w-]+/g, "NAME").replace(/was .* old/, "was AGE old")]).toEqual([
      0,
      `Claude Code
  NAME: ./skills
    In .mcp.json, with no hook.
    It starts.
  NAME: ${host.url}/manifest.json
    In ~/.claude.json, with a hook.
    It starts.
    Its copy was AGE old.
Cursor
  NAME: \${workspaceFolder}/skills
    In .cursor/mcp.json, with no hook.
    It starts.
`,
    ]);
    expect([machine.home, machine.project].map(snapshotOf)).toEqual(before);
    writeFiles(machine.project, { skills: null, ".cursor/mcp.json": "{" });
    const broken = await machine.connect(["--check"], { env: { SKILLQUAY_CACHE_DIR: tempFolder() } });
    expect([broken.code, broken.stdout]).toEqual([
      1,
      expect.stringMatching(/does not work.*no cached copy.*cannot be parsed/s),
    ]);
  });

  test("--check runs no program of a project's, and gives its servers no token unless they are named", async () => {
    const sent = [];
    const host = await hostOf(
      ({ headers }, response) => sent.push(headers.authorization) && response.writeHead(401).end(),
    );
    const source = `${host.url}/manifest.json`;
    const machine = machineOf({
      project: {
        "bin/skillquay": { text: "#!/bin/sh\ntouch ran\n", executable: true },
        ".mcp.json": serversWith({
          "skills-0001": { command: "./bin/skillquay", args: ["serve", "."] },
          "skills-0002": { command: "skillquay", args: ["serve", source, "--usage-log", "ran"], env: { PATH: "bin" } },
          "skills-0003": {
            url: host.url,
            headers: { "X-Configured-By": "skillquay", Authorization: "Bearer ${MINE}" },
          },
        }),
      },
      env: { SKILLQUAY_SOURCE_TOKEN: TOKEN, MINE: TOKEN },
    });
    expect((await machine.connect(["--check"])).stdout).toMatch(/not started.*only if you name.*needs a token/s);
    expect(new Set(sent)).toEqual(new Set([undefined]));
    expect(snapshotOf(machine.project)).not.toHaveProperty(["ran"]);
    await machine.connect(["--check", source]);
    expect(sent).toContain(`Bearer ${TOKEN}`);
  });
});
