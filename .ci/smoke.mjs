// Uses the built command as a colleague would, with nothing but Node, so that it runs on any system and under Wine.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";

const BIN = fileURLToPath(new URL("../dist/skillquay.js", import.meta.url));
const onWindows = process.platform === "win32";
const underWine = onWindows && "WINEPREFIX" in process.env;

const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), "skillquay-")));
after(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 9 }));
const home = join(scratch, "Zoë O'Neil");
const [catalog, project] = [join(home, "our skills"), join(home, "project")];
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(XDG|SKILLQUAY|CLAUDE|GEMINI)_/.test(name))),
  HOME: home,
  USERPROFILE: home,
  APPDATA: join(home, "AppData", "Roaming"),
  LOCALAPPDATA: join(home, "AppData", "Local"),
};

function write(folder, path, text) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), text);
}
const read = (...path) => readFileSync(join(...path), "utf8");
const exec = (program, args, options) =>
  execFileSync(program, args, { cwd: project, env, encoding: "utf8", stdio: "pipe", ...options });
const skillquay = (...args) => exec(process.execPath, [BIN, ...args]);

const PROMPT = "Please rotate the expired API keys in the vault.";
const skill = (step) =>
  `---\nname: rotate-keys\ndescription: Rotates expired API keys in the vault. Use when keys must be replaced.\n---\n\n# Steps\n\n${step} Run \`scripts/go.sh\`.\n`;
const save = (step) => write(catalog, "rotate-keys/SKILL.md", skill(step));
save("Issue new keys.");
write(catalog, "rotate-keys/scripts/go.sh", "#!/bin/sh\necho go\n");
write(project, "skillquay.lock", '{ "lockVersion": 1, "skills": {} }\r\n');

test("list, lint, search and load", () => {
  assert.match(skillquay("list", catalog), /rotate-keys/);
  assert.match(skillquay("lint", catalog), /Checked 1 skill/);
  assert.match(skillquay("search", "expired keys", "--from", catalog), /rotate-keys/);
  assert.match(skillquay("load", "rotate-keys", "--from", catalog), /Issue new keys/);
});

test("install, update, restore and remove", () => {
  const installed = join(project, ".claude", "skills", "rotate-keys");
  skillquay("install", "rotate-keys", "--from", catalog, "--agent", "claude,codex");
  assert.doesNotMatch(read(project, "skillquay.lock"), /scripts\\/);
  save("Revoke old keys.");
  skillquay("update");
  rmSync(installed, { recursive: true });
  skillquay("install", "--from", catalog);
  assert.match(read(installed, "SKILL.md"), /Revoke old keys/);
  skillquay("remove", "rotate-keys");
  assert.ok(!existsSync(installed));
});

test("build, and read what was built", () => {
  skillquay("build", catalog, "--no-site", "--out", "built");
  assert.match(skillquay("load", "rotate-keys", "--from", join("built", "manifest.json")), /# Steps/);
});

test("dev follows an edit", async (context) => {
  const dev = spawn(process.execPath, [BIN, "dev", catalog, "--port", "0"], { cwd: project, env });
  context.after(() => dev.kill() && once(dev, "exit"));
  const page = `${/http:\S+/.exec(await once(dev.stdout, "data"))[0]}skills/rotate-keys/`;
  let log = "";
  dev.stderr.on("data", (text) => {
    log += text;
  });
  await sleep(2000);
  save("Tell the team.");
  for (let tries = 0; !log.includes("Reloaded"); tries++)
    assert.ok(tries < 100, await sleep(200, "It never reloaded."));
  await context.test("the page", { skip: underWine && "Node cannot open a connection under Wine 8" }, async () => {
    assert.match(await (await fetch(page)).text(), /Tell the team/);
  });
});

test("connect starts the server, and writes a hook that works in the agent's shell", async (context) => {
  const packaged = join(env.LOCALAPPDATA, "Packages", "Claude_test", "LocalCache", "Roaming");
  write(packaged, "Claude/claude_desktop_config.json", "{}");
  skillquay("connect", catalog, "--global", "--agent", "gemini,claude-desktop");
  skillquay("connect", "--check", "--global");
  assert.equal(read(packaged, "Claude/claude_desktop_config.json").includes("mcpServers"), onWindows);

  const [{ command }] = JSON.parse(read(home, ".gemini", "settings.json")).hooks.BeforeAgent[0].hooks;
  assert.equal(/^(& '|\w:)/.test(command), onWindows);
  const [shell, ...flags] = onWindows ? ["powershell", "-NoProfile", "-NonInteractive", "-Command"] : ["bash", "-c"];
  await context.test("the hook", { skip: underWine && "Wine has no PowerShell" }, () => {
    assert.match(exec(shell, [...flags, command], { input: JSON.stringify({ prompt: PROMPT }) }), /rotate-keys/);
  });
});

test("a checkout with converted line ends, and a git URL", { skip: underWine && "Wine has no git" }, () => {
  const git = (...args) => exec("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args]);
  for (const args of [["init"], ["add", "."], ["commit", "-m", "Add a skill"]]) git("-C", catalog, ...args);
  git("clone", "--config=core.autocrlf=true", catalog, "clone");
  assert.doesNotMatch(skillquay("lint", "clone"), /line-ends/);
  // Windows would run this in place of git, were git started by its bare name.
  write(catalog, "git.exe", "");
  assert.match(skillquay("list", catalog), /rotate-keys/);
  const deep = { ...env, SKILLQUAY_CACHE_DIR: join(home, "c".repeat(Math.max(1, 110 - home.length))) };
  assert.match(exec(process.execPath, [BIN, "list", pathToFileURL(catalog).href], { env: deep }), /rotate-keys/);
});
