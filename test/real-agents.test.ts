// Run by .ci/agents/run, which installs the agents.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { afterAll, describe, expect, test } from "vitest";
import { tokenVariableFor } from "../catalog/connect/names.ts";
import { plugin, skill } from "./plugins/support.ts";
import { hostedBuild } from "./site/fixture.ts";
import { skillquay } from "./support/cli.ts";
import {
  FITTING_PROMPT,
  machineOf,
  OTHER_PROMPT,
  OTHER_SKILLS,
  SKILLS,
  snapshotOf,
  UNRELATED_PROMPT,
} from "./support/connect.ts";
import { newMachine, runConnectLine } from "./support/connect-page.ts";
import { folderOf, skillMd, tempFolder, writeFiles } from "./support/files.ts";
import { catalogOf, idsOf } from "./support/many-skills.ts";
import { TOKEN } from "./support/remotes.ts";
import { serveHttp } from "./support/serve.ts";
import { standInModel } from "./support/stand-in-model.ts";

const { TEST_AGENTS: INSTALLED } = process.env;
/** How a suggestion starts. The server's instructions name the skill too, but not like this. */
/** With its heading, since the list of skills has the same line. */
const SUGGESTION = /These skills may fit[^\\]*\\n- rotate-keys: Rotates/;

const model = await standInModel();
afterAll(model.close);

/** Copilot CLI unpacks itself here, once. */
const copilotPackage = tempFolder();

/** Each with its telemetry and update checks off, and the project trusted. */
const AGENTS = {
  claude: {
    home: (project) => ({
      ".claude.json": `${JSON.stringify({ projects: { [project]: { hasTrustDialogAccepted: true } } }, null, 2)}\n`,
    }),
    run: (prompt, url) => ({
      words: [process.execPath, join(INSTALLED, "@anthropic-ai/claude-code/cli-wrapper.cjs"), "-p", prompt],
      env: {
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: "none",
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
        DISABLE_TELEMETRY: "1",
        DISABLE_AUTOUPDATER: "1",
      },
    }),
  },
  codex: {
    home: (project) => ({
      ".codex/config.toml": `# A bundled model, for which Codex hides MCP tools unless it is told not to.
model = "gpt-5.5"
model_provider = "stand-in"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
features = { plugins = false, apps = false }

[projects."${project}"]
trust_level = "trusted"
`,
    }),
    run: (prompt, url) => ({
      words: [
        ...[process.execPath, join(INSTALLED, ".bin/codex"), "exec", "--dangerously-bypass-hook-trust"],
        ...["--config", `model_providers.stand-in={name="Stand-in",base_url="${url}",wire_api="responses"}`, prompt],
      ],
    }),
  },
  "copilot-cli": {
    home: () => ({}),
    run: (prompt, url) => ({
      words: [process.execPath, join(INSTALLED, ".bin/copilot"), "--prompt", prompt],
      env: {
        COPILOT_OFFLINE: "true",
        COPILOT_AUTO_UPDATE: "false",
        COPILOT_ALLOW_ALL: "true",
        COPILOT_MODEL: "gpt-4.1",
        COPILOT_PROVIDER_BASE_URL: url,
        // Each run has a cache of its own, or Copilot CLI would offer the tools that it saw last time.
        XDG_CACHE_HOME: folderOf({ "copilot/pkg": { symlink: copilotPackage } }),
      },
    }),
  },
  gemini: {
    home: () => ({
      ".gemini/settings.json": JSON.stringify({
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        security: { auth: { selectedType: "gemini-api-key" } },
      }),
    }),
    run: (prompt, url, servers) => ({
      words: [
        ...[process.execPath, join(INSTALLED, ".bin/gemini"), "--model", "gemini-2.5-pro"],
        // With nobody to approve a call, it offers only the tools that are allowed beforehand.
        ...["--allowed-mcp-server-names", servers.join(","), "--prompt", prompt],
      ],
      env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "none", GEMINI_CLI_TRUST_WORKSPACE: "true" },
    }),
  },
};

describe.skipIf(!INSTALLED).each(Object.keys(AGENTS))("%s", (name) => {
  const agent = AGENTS[name];
  const servers = new Set(["skills"]);

  function userOf(options) {
    const machine = machineOf(options);
    writeFiles(machine.home, agent.home(machine.project));
    return machine;
  }

  async function connect(machine, ...args) {
    const result = await machine.connect(["--agent", name, ...args]);
    expect(result).toMatchObject({ code: 0, stderr: "" });
    const server = /the server (skills-\S+)/.exec(result.stdout)[1];
    servers.add(server);
    return server;
  }

  /** What the model gets, turn by turn, when the user starts the agent with this prompt. */
  async function requestsOf(machine, prompt, { folder = ".", env: more, calls } = {}) {
    const { url, requests } = model.newRun(calls);
    const { words, env } = agent.run(prompt, url, [...servers]);
    const { SKILLQUAY_CACHE_DIR } = process.env;
    const base = { SKILLQUAY_CACHE_DIR, TMPDIR: tempFolder(), DO_NOT_TRACK: "1" };
    const options = { cwd: join(machine.project, folder), env: { ...base, ...machine.env, ...env, ...more } };
    const output = await new Promise((resolve) => {
      const done = (_, stdout, stderr) => resolve(stdout + stderr);
      execFile(words[0], words.slice(1), { ...options, timeout: 90_000 }, done).stdin.end();
    });
    expect(requests[0], output).toContain(prompt);
    return requests;
  }

  const firstBody = async (...args) => (await requestsOf(...args))[0];

  async function firstRequest(...args) {
    const body = await firstBody(...args);
    const tools = JSON.stringify(JSON.parse(body).tools).match(
      /(?<="name":"[\w-]*)(search_skills|load_skill|read_skill_file)"/g,
    );
    return { tools: tools?.length ?? 0, suggests: SUGGESTION.test(body) };
  }

  test.runIf(name === "claude")("a built site's line takes an empty home to an agent that has the skills", async () => {
    const [site, user] = [await hostedBuild(folderOf(SKILLS)), newMachine()];
    await runConnectLine(site, user);
    const body = await firstBody(user, UNRELATED_PROMPT).finally(site.close);
    expect(body).toContain("write-postmortem: Writes a blameless postmortem");
    expect(body).toContain("__search_skills");
  });

  test("a colleague's first request has our tools and the skill that fits, and an unrelated prompt brings none", async () => {
    const author = userOf();
    await connect(author);
    const colleague = userOf({ project: {} });
    cpSync(author.project, colleague.project, { recursive: true });
    await connect(author, "--remove");
    expect(snapshotOf(author.project)).toEqual(snapshotOf(folderOf(SKILLS)));
    writeFiles(author.project, { skills: null });

    expect(await firstRequest(colleague, FITTING_PROMPT)).toEqual({ tools: 3, suggests: true });
    expect(await firstRequest(colleague, UNRELATED_PROMPT)).toEqual({ tools: 3, suggests: false });
    // A colleague who has not installed Skillquay can still work.
    const env = { PATH: "/usr/bin:/bin" };
    expect(await firstRequest(colleague, FITTING_PROMPT, { env })).toEqual({ tools: 0, suggests: false });
  });

  test("the same holds for a user's own settings and a shared server, and --remove restores them", async () => {
    const token = TOKEN.repeat(2);
    const server = await serveHttp([folderOf(SKILLS)], { env: { SKILLQUAY_AUTH_TOKEN: token } });
    const user = userOf({ project: { "src/a.txt": "" }, env: { [tokenVariableFor(server.endpoint)]: token } });
    const before = snapshotOf(user.home);
    const args = ["--global", "--url", server.endpoint, "--hook"];
    await connect(user, ...args);
    await connect(user, "--global", "--remove");
    expect(snapshotOf(user.home)).toEqual(before);

    await connect(user, ...args);
    expect(await firstRequest(user, FITTING_PROMPT, { folder: "src" })).toEqual({ tools: 3, suggests: true });
    server.child.kill("SIGKILL");
    await server.exited;
    expect(await firstRequest(user, FITTING_PROMPT)).toEqual({ tools: 0, suggests: false });
  });

  test.runIf(["claude", "copilot-cli"].includes(name))(
    "a team's own hook still runs, with every agent connected",
    async () => {
      const command = `echo '{"additionalContext":"TEAM","hookSpecificOutput":{"hookEventName":"UserPromptSubmit","additionalContext":"TEAM"}}'`;
      const settings = JSON.stringify({ hooks: { UserPromptSubmit: [{ hooks: [{ type: "command", command }] }] } });
      const user = userOf({ project: { ...SKILLS, ".claude/settings.json": settings } });
      await connect(user, "--agent", "claude,copilot");
      expect(await firstBody(user, FITTING_PROMPT)).toContain("TEAM");
    },
  );

  test.runIf(name === "codex")("a hook that is in config.toml beside the user's own is run", async () => {
    const user = userOf();
    const own = '[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = "command"\ncommand = "true"\n';
    writeFiles(user.home, { ".codex/config.toml": user.read("~/.codex/config.toml") + own });
    await connect(user, "--global");
    expect((await codexHooks(user)).warnings).toEqual([]);
    expect(await firstRequest(user, FITTING_PROMPT)).toEqual({ tools: 3, suggests: true });
  });

  test.runIf(["claude", "codex"].includes(name)).each([
    [414, "names", (id) => new RegExp(`(?:\\\\n| )${id}\\b`)],
    [46, "describes", (id) => `- ${id}: Helps to ${id.replaceAll("-", " the ")}`],
  ])("of %i skills, the first request %s every one, in at most 3,700 tokens", async (count, _, entryOf) => {
    const user = userOf({ project: catalogOf(count) });
    const without = await firstBody(user, UNRELATED_PROMPT);
    await connect(user);
    const body = await firstBody(user, UNRELATED_PROMPT);
    for (const id of idsOf(count)) expect(body).toMatch(entryOf(id));
    expect(countTokens(body) - countTokens(without)).toBeLessThanOrEqual(3700);
  });

  test("with --install, a recall and a new skill take effect with no command from the user", async () => {
    const manual = skillMd("wipe-all", { extra: "disable-model-invocation: true" });
    const [user, source] = [userOf({ project: {} }), folderOf({ ...SKILLS, "skills/wipe-all/SKILL.md": manual })];
    await connect(user, source, "--install", "--global");
    writeFiles(source, { ...OTHER_SKILLS, "skillquay.yaml": "withdrawn: { write-postmortem: It names people }" });
    // A busy machine may need more than the two seconds that a session waits.
    const bodies = [];
    const isTold = (body) => body.includes("was withdrawn: It names people");
    while (!bodies.some(isTold) && bodies.length < 5) bodies.push(await firstBody(user, UNRELATED_PROMPT));
    expect(bodies.filter(isTold)).toHaveLength(1);
    // Only Claude Code reads its skills again in the same session.
    const body = name === "claude" ? bodies.at(-1) : await firstBody(user, UNRELATED_PROMPT);
    const listed = body.replace(/Skills from .*?was removed\./g, "");
    const ids = ["rotate-keys", "predict-tides", "write-postmortem", "wipe-all"];
    expect(ids.filter((id) => listed.includes(id))).toEqual(["rotate-keys", "predict-tides"]);
    const ours = JSON.stringify(JSON.parse(body).tools).match(/load the skill below that fits it.*?"/)?.[0] ?? "";
    expect(ours).not.toContain("rotate-keys");
    await user.connect(["--remove", "--global"]);
  });

  test.runIf(name === "claude")("a guard blocks once it is installed, and its skill is not served before", async () => {
    const guard = "hooks: { PreToolUse: [{ matcher: Bash, hooks: [{ type: command, command: exit 2 }] }] }";
    const source = folderOf({ "query-db/SKILL.md": skillMd("query-db", { extra: guard }) });
    const user = userOf({ project: {} });
    const server = await connect(user, source, "--global");
    const settings = user.json("~/.claude/settings.json");
    const permissions = { allow: ["Bash", "Skill", `mcp__${server}`] };
    writeFiles(user.home, { ".claude/settings.json": JSON.stringify({ ...settings, permissions }) });
    const load = () => [`mcp__${server}__load_skill`, { id: "query-db" }];
    expect((await requestsOf(user, UNRELATED_PROMPT, { calls: [load] })).at(-1)).toContain("query-db needs installing");

    await connect(user, source, "--global", "--install");
    const touch = (file) => () => ["Bash", { command: `touch ${file}` }];
    const calls = [touch("before"), () => ["Skill", { skill: "query-db" }], touch("after")];
    expect((await requestsOf(user, UNRELATED_PROMPT, { calls })).at(-1)).toContain("PreToolUse:Bash hook");
    expect(["before", "after"].filter((file) => existsSync(join(user.project, file)))).toEqual(["before"]);
    await user.connect(["--remove", "--global"]);
  });

  test("installed skills are listed, and one reaches its shared file", async () => {
    const user = userOf({ project: {} });
    const from = folderOf({
      ...plugin("ops"),
      ...skill("ops/skills/roll-out", "Follow [the runbook](../../tools/runbook.md)."),
      ...skill("ops/skills/stand-alone"),
      ...skill("ops/skills/more/far-down", "Follow [the runbook](../../../tools/runbook.md)."),
      "ops/tools/runbook.md": "Drain the blue pool first.",
    });
    const args = ["install", "--all", "--from", from, "--agent", name.replace("-cli", "")];
    expect(await skillquay(args, { cwd: user.project, env: user.env })).toMatchObject({ code: 0 });
    const folderIn = (body) => /Base directory for this skill: ([^\\]+)/.exec(body)?.[1];
    const calls = [
      () => ["Skill", { skill: "ops:roll-out" }],
      (body) => ["Read", { file_path: `${folderIn(body)}/../../tools/runbook.md` }],
    ];
    const requests = await requestsOf(user, UNRELATED_PROMPT, name === "claude" ? { calls } : {});
    const ids = ["roll-out", "stand-alone", "far-down"];
    expect(ids.filter((id) => requests[0].includes(id))).toEqual(ids);
    if (name === "claude") expect(requests.at(-1)).toContain("Drain the blue pool first.");
  });

  test("a project's catalog works beside the user's own, and each suggestion names its server", async () => {
    const user = userOf({ project: OTHER_SKILLS });
    const company = await connect(user, folderOf(SKILLS), "--global");
    const project = await connect(user, ".");
    const suggestion = (server, skill) => new RegExp(`on the server ${server} [^-]*- ${skill}:`);
    const body = await firstBody(user, FITTING_PROMPT);
    expect(body).toMatch(suggestion(company, "rotate-keys"));
    expect(JSON.stringify(JSON.parse(body).tools).match(/(?<="name":"[\w-]*)load_skill"/g)).toHaveLength(2);
    expect(await firstBody(user, OTHER_PROMPT)).toMatch(suggestion(project, "predict-tides"));
  });
});

test.skipIf(!INSTALLED).each([
  ["a group of its own", (groups, hook) => groups.push({ hooks: [hook] })],
  ["our group", (groups, hook) => groups[0].hooks.push(hook)],
])("Codex still trusts the user's hook in %s when ours has gone", async (_, add) => {
  const user = machineOf();
  writeFiles(user.home, AGENTS.codex.home(user.project));
  await user.connect(["--global", "--agent", "codex"]);
  const settings = user.json("~/.codex/hooks.json");
  add(settings.hooks.UserPromptSubmit, { type: "command", command: "true" });
  writeFiles(user.home, { ".codex/hooks.json": JSON.stringify(settings) });
  const records = (await codexHooks(user)).hooks.map(
    ({ key, currentHash }) => `[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`,
  );
  writeFiles(user.home, { ".codex/config.toml": user.read("~/.codex/config.toml") + records.join("") });

  await user.connect(["--global", "--remove"]);
  expect(await codexHooks(user)).toMatchObject({ hooks: [{ command: "true", trustStatus: "trusted" }], warnings: [] });
});

/** What Codex's /hooks screen shows. */
async function codexHooks({ project, env }) {
  const words = [
    join(INSTALLED, ".bin/codex"),
    "--config",
    `model_providers.stand-in={name="Stand-in",base_url="${model.url}"}`,
    "app-server",
  ];
  const codex = spawn(process.execPath, words, { cwd: project, env, stdio: ["pipe", "pipe", "ignore"] });
  const send = (id, method, params) => codex.stdin.write(`${JSON.stringify({ id, method, params })}\n`);
  send(1, "initialize", { clientInfo: { name: "test", version: "1" } });
  for await (const line of createInterface(codex.stdout)) {
    const { id, result } = JSON.parse(line);
    if (id === 1) send(2, "hooks/list", { cwds: [project] });
    if (id !== 2) continue;
    codex.stdin.end();
    await once(codex, "exit");
    return result.data[0];
  }
}
