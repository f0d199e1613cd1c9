// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the variables that skills write.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { slugOf } from "../../site/paths.ts";
import { skillquay } from "../support/cli.ts";
import { folderOf, tempFolder } from "../support/files.ts";
import { repositoryOf } from "../support/git.ts";
import { open } from "../support/sources.ts";
import { json, marketplace, plugin, skill } from "./support.ts";

const deploy = (version) => skill("ops/skills/deploy", "See [the runbook](../../tools/runbook.md).", { version });
const checkout = repositoryOf(
  { ...plugin("ops"), ...deploy("1.0.0"), "ops/tools/runbook.md": "Old runbook." },
  {
    ...marketplace([{ name: "ops", source: "./ops" }]),
    ...deploy("2.0.0"),
    ...skill("ops/skills/undo", "Undo.", { requires: "deploy@^1" }),
    "ops/tools/runbook.md": "Read [the regions](regions.md).",
    "ops/tools/regions.md": "Brest.",
    "ops/skills/undo/config.md": "Top config.",
    "ops/skills/undo/references/config.md": "Near config.",
    "ops/skills/undo/references/a.md": [
      "[by variable](${CLAUDE_SKILL_DIR}/config.md), [by plugin](${CLAUDE_PLUGIN_ROOT}/skills/undo/config.md)",
      "`config.md`, `{baseDir}/config.md`, `../config.md`, `references/config.md`, `$PROJECT_ROOT/config.md`",
    ].join(" "),
    "ops/hooks/hooks.json": json({ hooks: { "<b>Stop": [{ command: "./stop.sh" }] } }),
    ...skill("ops/skills/wipe"),
    "skillquay.yaml": "history: all\nrepository: https://git.example/acme/skills.git\nwithdrawn: { wipe: It wiped. }",
  },
);
const out = tempFolder();
await skillquay(["build", checkout, "--out", out]);

const html = (page) => readFileSync(join(out, page, "index.html"), "utf8");
const REFERENCE = `skills/undo/-/files/${slugOf("references/a.md")}`;
/** The page that the link with this text leads to. */
const follow = (page, text) => join(page, html(page).split(`">${text}</a>`)[0].split('href="').at(-1));

test("links lead to a shared file, on from it, and from a past release to the file of its time", () => {
  const runbook = follow("skills/deploy", "the runbook");
  expect(html(follow(runbook, "the regions"))).toContain("Brest.");
  expect(html(follow("skills/deploy/-/versions/1.0.0", "the runbook"))).toContain("Old runbook.");
});

test.each([
  ["by variable", "Top config."],
  ["by plugin", "Top config."],
  ["<code>config.md</code>", "Near config."],
  ["<code>{baseDir}/config.md</code>", "Top config."],
  ["<code>../config.md</code>", "Top config."],
  ["<code>references/config.md</code>", "Near config."],
])("%s leads to the file that lint takes it for", (text, content) => {
  expect(html(follow(REFERENCE, text))).toContain(content);
});

test("a path in the user's project is no link", () => {
  expect(html(REFERENCE)).toContain(", <code>$PROJECT_ROOT/config.md</code>");
});

test("requirements are shown both ways", () => {
  expect(follow("skills/undo", "deploy@^1")).toBe(join("skills/deploy/-/versions/1.0.0/"));
  expect(html("skills/deploy")).toMatch(/Required by<\/h2>\s*<p class="chips"><a href="[./]*skills\/undo\/">/);
});

test("a plugin's page has its skills, its other parts and its agent's own commands", () => {
  const page = html("packs/ops");
  for (const text of [
    "skills/undo/",
    "Runs 1 command by itself",
    "&lt;b&gt;Stop: </b>./stop.sh",
    "claude plugin install ops@acme",
  ]) {
    expect(page).toContain(text);
  }
});

test("a plugin's page says that its agent's own commands would install a withdrawn skill", () => {
  expect(html("packs/ops")).toContain("also install what the catalog does not serve: wipe.");
});

test("what a plugin can do is read only from what it runs, and never from what is hidden or private", async () => {
  const fetching = (name) => `curl https://${name}.example.org\n`;
  const commands = ["scripts/a.sh", "scripts/excluded.sh", "skills/inner/b.sh", "src/server.sh"];
  const folder = folderOf({
    ...plugin("", { hooks: { Stop: commands.map((path) => ({ command: `\${CLAUDE_PLUGIN_ROOT}/${path}` })) } }),
    ...skill("skills/deploy"),
    ...skill("skills/inner", "Inner.", { internal: true }),
    "commands/go.md": "Run src/app.sh in your project.",
    "commands/excluded.md": fetching("excluded"),
    "scripts/a.sh": fetching("hook"),
    "scripts/excluded.sh": fetching("excluded"),
    "skills/inner/b.sh": fetching("internal"),
    "src/server.sh": `. app.sh\n${fetching("server")}`,
    "src/app.sh": fetching("private"),
    "skillquay.yaml": "exclude: [excluded.*]",
  });
  const [{ capabilities }] = (await open(folder, { publishing: true })).manifest.plugins;
  expect(capabilities.hooks).toHaveLength(4);
  expect(capabilities).toMatchObject({
    commands: ["commands/go.md"],
    scripts: ["scripts/a.sh", "src/server.sh"],
    hosts: ["hook.example.org", "server.example.org"],
  });
});

test("a plugin's commands are published without their credentials, however those are written", async () => {
  const run = (...args) => ({ command: "npx", args: ["-y", "server@1.2", ...args] });
  const mcpServers = {
    env: { ...run(), env: { DB: "PRIVATE, a=PRIVATE" } },
    headers: { url: "https://mcp.example.org/s/PRIVATE0123456789abcdef/mcp", headers: { "X-Team": "PRIVATE" } },
    bearer: run("--header", "Authorization: Bearer PRIVATE", "--header", "X-Api-Key:PRIVATE"),
    json: run("--config", '{"apiKey": "PRIVATE"}'),
    flags: run("--db-pass", "PRIVATE", "-pPRIVATE", "-u", "bot:PRIVATE", "https://PRIVATE@example.org"),
  };
  const command = 'TOKEN="PRIVATE" ./check.sh -print -H "Authorization: Bearer $TOKEN"';
  const folder = folderOf({ ...plugin("", { mcpServers, hooks: { Stop: [{ command }] } }), ...skill("skills/deploy") });
  const [{ capabilities }] = (await open(folder, { publishing: true })).manifest.plugins;
  expect(JSON.stringify(capabilities)).not.toContain("PRIVATE");
  expect(capabilities.servers).toContain("env: npx -y server@1.2 [env.DB]");
  expect(capabilities.hooks).toEqual([`Stop: ${command.replace("PRIVATE", "[secret]")}`]);
});

test("a plugin at the top of a repository tells nothing of what the application's files hold", async () => {
  const calling = (name) => `curl https://${name}.example.org\n`;
  const folder = folderOf({
    ...plugin("", { hooks: { Stop: [{ command: `\${CLAUDE_PLUGIN_ROOT}/bin/check` }] } }),
    ...skill("skills/deploy"),
    "bin/check": calling("hook"),
    "bin/release": calling("production"),
    "hooks/useBilling.ts": calling("billing"),
    "settings.json": '{ "url": "https://settings.example.org" }',
  });
  const [{ capabilities }] = (await open(folder, { publishing: true })).manifest.plugins;
  expect(capabilities.hosts).toEqual(["hook.example.org"]);
  expect(capabilities.commands).toEqual(["bin/check (on the PATH)", "bin/release (on the PATH)"]);
});
