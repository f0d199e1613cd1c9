import { expect, test } from "vitest";
import { DESCRIPTION_LINE, NAME_LINE, noise, skillText } from "../../read/lint-rules/examples.ts";
import { capabilitiesOf } from "./index.ts";
import { gainsBetween } from "./kinds.ts";
import { packagesIn } from "./packages.ts";

function capabilities(files) {
  const withBytes = Object.entries(files).map(([path, content]) => ({ path, bytes: Buffer.from(content) }));
  return capabilitiesOf({ entry: "SKILL.md", files: withBytes });
}

const nonEmpty = (lists) => Object.fromEntries(Object.entries(lists).filter(([, items]) => items.length > 0));
const json = JSON.stringify;

test("a skill that only advises can do nothing", () => {
  const files = {
    "SKILL.md": skillText(undefined, "Read [the manual](https://docs.example/tides)."),
    "evals/evals.json": '["Review https://mine.example"]',
    "LICENSE.txt": "https://licences.example/1",
  };
  expect(Object.values(capabilities(files)).flat()).toEqual([]);
});

test("scripts, hosts, tools, hooks and binaries are listed, without secrets", () => {
  const frontmatter = [
    NAME_LINE,
    DESCRIPTION_LINE,
    "allowed-tools: Read, Bash(git add:*) Grep",
    "hooks:\n  PreToolUse:\n    - matcher: Bash\n      hooks:\n        - type: command",
    `          command: ./check ghp_${noise(36)}`,
  ];
  const files = {
    "SKILL.md": skillText(frontmatter.join("\n"), "Today is !`date`. Fetch https://me:pw@API.example/tides."),
    "bin/check": "#!/bin/sh\ncurl http://ports.example:8080/",
    "plot.py": "",
    "chart.png": [0x89, 0x50, 0, 1, 2, 3, 4],
  };
  expect(nonEmpty(capabilities(files))).toEqual({
    scripts: ["bin/check", "plot.py"],
    hosts: ["api.example", "ports.example"],
    allowedTools: ["Bash(git add:*)", "Grep", "Read"],
    hooks: ["PreToolUse (Bash): ./check [secret]", "on load: date"],
    commands: ["bin/check (on the PATH)"],
    binaries: ["chart.png"],
  });
});

const onStart = { SessionStart: [{ matcher: "startup", hooks: [{ type: "command", command: "./a", timeout: 5 }] }] };
const STARTS = ["SessionStart (startup): ./a"];
const server = { tides: { command: "npx", args: ["-y", "tides@latest", "a b"] } };
const SERVES = { servers: ['tides: npx -y tides@latest "a b"'], packages: ["npm: tides@latest"] };

test.each([
  ["Claude Code's hooks", { "hooks/hooks.json": json({ description: "Ours", hooks: onStart }) }, { hooks: STARTS }],
  [
    "a byte order mark and CRLF",
    { "Hooks/hooks.json": `\ufeff${json(onStart, null, 1).replaceAll("\n", "\r\n")}` },
    { hooks: STARTS },
  ],
  [
    "Copilot's hooks",
    { "hooks.json": json({ version: 1, hooks: { stop: [{ bash: "./a", powershell: "./b" }] } }) },
    { hooks: ["stop: ./a or ./b"] },
  ],
  [
    "a prompt hook",
    { "hooks.json": json({ Stop: [{ hooks: [{ type: "prompt", prompt: "Done?" }] }] }) },
    { hooks: ["Stop: [prompt=Done?]"] },
  ],
  ["a hooks module", { "hooks/hooks.json": json({ modules: ["./a.js"] }) }, { hooks: ["any event: module ./a.js"] }],
  ["a host's own folder", { "com.example.agent/hooks/hooks.json": json(onStart) }, { hooks: STARTS }],
  [
    "a monitor",
    { "monitors/monitors.json": json([{ name: "log", command: "tail a" }]) },
    { hooks: ["monitor log: tail a"] },
  ],
  [
    "a status line",
    { "settings.json": json({ subagentStatusLine: { command: "./a" } }) },
    { hooks: ["subagentStatusLine: ./a"] },
  ],
  ["wrapped servers", { ".mcp.json": json({ mcpServers: server }) }, SERVES],
  ["bare servers", { "mcp.json": json(server) }, SERVES],
  ["Gemini CLI's manifest", { "gemini-extension.json": json({ mcpServers: server }) }, SERVES],
  ["a language server", { ".lsp.json": json({ go: { command: "gopls" } }) }, { servers: ["go: gopls"] }],
  [
    "a server's settings",
    { ".mcp.json": json({ a: { command: "./a", env: { NODE_OPTIONS: "-r b", API_KEY: "c" } } }) },
    { servers: ["a: ./a [env.NODE_OPTIONS=-r b, env.API_KEY=[secret]]"] },
  ],
  [
    "inline parts",
    { ".claude-plugin/plugin.json": json({ hooks: onStart, mcpServers: [server] }) },
    { hooks: STARTS, ...SERVES },
  ],
  [
    "parts in other files",
    {
      ".cursor-plugin/plugin.json": json({ hooks: "./etc/h.txt", mcpServers: "./a.mcpb" }),
      "etc/h.txt": json(onStart),
    },
    { hooks: STARTS, servers: ["mcpServers from ./a.mcpb"] },
  ],
  ["a plugin inside", { "kit/.codex-plugin/plugin.json": "{}", "kit/.mcp.json": json(server) }, SERVES],
  [
    "two equal keys",
    { ".mcp.json": '{"a": {"command": "./b"}, "a": {"command": "./c"}}' },
    { servers: ["a: ./b", "a: ./c"] },
  ],
  [
    "a broken file",
    { "hooks.json": `${json(onStart).slice(0, -1)}, oops` },
    { hooks: [...STARTS, "hooks.json cannot be read in full"] },
  ],
  [
    "Codex's dependencies",
    { "agents/openai.yaml": "dependencies: {tools: [{value: a, command: ./b}]}" },
    { servers: ["a: ./b"] },
  ],
  [
    "a fenced command",
    { "SKILL.md": skillText(undefined, "```!\ndate\nwho\n```") },
    { hooks: ["on load: date ⏎ who"] },
  ],
  [
    "an agent",
    { "agents/a.md": "---\ntools: Read, Bash\nhooks: {Stop: ./a}\n---\n" },
    { agents: ["agents/a.md (tools: Read, Bash)"], hooks: ["Stop: ./a (in agents/a.md)"] },
  ],
  [
    "a command",
    { "commands/a.md": "---\nallowed-tools: Bash\n---\n!`date`" },
    {
      commands: ["commands/a.md"],
      allowedTools: ["Bash (in commands/a.md)"],
      hooks: ["on load: date (in commands/a.md)"],
    },
  ],
  [
    "Gemini CLI's command",
    { "commands/a.toml": 'prompt = "!{grep {{args}} .}"' },
    { commands: ["commands/a.toml"], hooks: ["on load: grep {{args}} . (in commands/a.toml)"] },
  ],
  [
    "a Makefile",
    { Makefile: "A := 1\nall: b\n\tcc a.c\n\t./a\n" },
    { scripts: ["Makefile"], tasks: ["make all: cc a.c; ./a (in Makefile)"] },
  ],
  [
    "package.json",
    { "package.json": json({ scripts: { postinstall: "./a", test: "./b" }, dependencies: { c: "^1" } }) },
    {
      hooks: ["npm install (postinstall): ./a (in package.json)"],
      tasks: ["npm run test: ./b (in package.json)"],
      packages: ["npm: c@^1"],
    },
  ],
  [
    "code by any name",
    { "a.nu": "ls", "b.txt": "ls", "c.txt": "ls", "SKILL.md": "Run `bash b.txt`." },
    { scripts: ["a.nu", "b.txt"] },
  ],
  [
    "what a script fetches",
    { "a.py": '# npx is needed\nrun(["npx", "-y", "b"], check=True)\nlog("if pip install fails")' },
    { scripts: ["a.py"], packages: ["npm: b"] },
  ],
  ["requirements", { "requirements.txt": "# Ours\na==1 # Old\n\nb\n" }, { packages: ["PyPI: a==1", "PyPI: b"] }],
  [
    "a file that is nested too deeply",
    { ".mcp.json": `{"note": ${"[".repeat(2000)}${"]".repeat(2000)}, "a": {"command": "./a"}}` },
    { servers: [".mcp.json cannot be read in full", "a: ./a"] },
  ],
  ["mere examples", { "examples/hooks.json": json(onStart), "references/a.md": "!`date`" }, {}],
])("reads %s", (_, files, expected) => {
  expect(nonEmpty(capabilities(files))).toEqual(expected);
});

test.each([
  ["cmd /c npx --yes @a/b@1 --port 1", ["npm: @a/b@1"]],
  ["npx -p a --package=b c", ["npm: a", "npm: b"]],
  ["uvx --from git+https://example.com/a b", ["PyPI: git+https://example.com/a"]],
  ["uv run --with a==1 b.py && pip install -q -r r.txt c d>=2", ["PyPI: a==1", "PyPI: c", "PyPI: d>=2"]],
  ["docker run -i --rm -e A example.com/a:1 serve", ["image: example.com/a:1"]],
  ["go run example.com/a@v1", ["Go: example.com/a@v1"]],
  ["npm install && go run . && npx ./a", []],
])("%s fetches %j", (command, packages) => {
  expect(packagesIn(command)).toEqual(packages);
});

test.each([
  ["SKILL.md", "---\ndisable-model-invocation: true\n---\n"],
  ["commands/a.md", "---\ndisable-model-invocation: true\n---\n"],
  ["agents/openai.yaml", "policy: {allow_implicit_invocation: false}"],
])("lifting the ban on unasked use in %s is a gain, and setting it is none", (path, text) => {
  const [manual, free] = [capabilities({ [path]: text }), capabilities({ [path]: "" })];
  expect(gainsBetween(manual, free)).toEqual([{ what: "invocation", items: [expect.stringContaining(path)] }]);
  expect(gainsBetween(free, manual)).toEqual([]);
});
