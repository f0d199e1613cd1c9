// What differs on Windows and macOS, as far as any system can show it. .ci/wine runs Windows' own Node.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { mcpAgentsNamed } from "../catalog/connect/agents.ts";
import { programFor } from "../catalog/connect/launch.ts";
import { addressOf } from "../catalog/connect/locations.ts";
import { promptHookFor, serverOfHook } from "../catalog/connect/settings.ts";
import { skillquay } from "./support/cli.ts";
import { folderOf, skillMd, tempFolder, writeFiles } from "./support/files.ts";
import { git, repositoryOf } from "./support/git.ts";

function stubEnv(name, value) {
  vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

function pretendWindows() {
  const platform = vi.spyOn(process, "platform", "get").mockReturnValue("win32");
  onTestFinished(() => platform.mockRestore());
}

test("a checkout with the defaults of Git for Windows gives the same skills and findings", async () => {
  const original = repositoryOf({
    "common/run.sh": { text: "#!/bin/sh\necho go\n", executable: true },
    "skills/zip/SKILL.md": skillMd("zip", { body: "Run `scripts/run.sh`.\n" }),
    "skills/zip/scripts": { symlink: "../../common" },
    ".claude/skills/zip/SKILL.md": { symlink: "../../../skills/zip/SKILL.md" },
  });
  const clone = tempFolder();
  git(clone, "clone", "--config=core.autocrlf=true", "--config=core.symlinks=false", original, ".");
  expect(readFileSync(join(clone, "skills/zip/scripts"), "utf8")).toBe("../../common");
  for (const command of [
    ["lint", "--strict"],
    ["load", "zip"],
  ]) {
    const [expected, got] = await Promise.all([original, clone].map((cwd) => skillquay(command, { cwd })));
    expect(got).toEqual({ ...expected, code: 0 });
  }
  const project = tempFolder();
  await skillquay(["install", "zip", "--from", clone, "--agent", "claude"], { cwd: project });
  expect(readFileSync(join(project, ".claude/skills/zip/scripts/run.sh"), "utf8")).toBe("#!/bin/sh\necho go\n");
});

test("a usage log's times count in any zone, and a line that cannot be read names its field", async () => {
  const load = (time, more) => JSON.stringify({ v: 1, time, event: "load", id: "zip", via: "tool", ...more });
  const lines = [
    load("2030-01-31T09:30:00+09:00"),
    load("2030-01-31T08:00:00Z"),
    load("31/01/2030"),
    load("2030-01-31T08:00:00Z", { id: 1 }),
  ];
  const cwd = folderOf({ "zip/SKILL.md": skillMd("zip"), "usage.jsonl": lines.join("\r\n") });
  const { stdout, stderr } = await skillquay(["insights", "usage.jsonl", "--who", "zip", "--format=json"], { cwd });
  expect(stdout).toMatch(/"first": "2030-01-31T00:30:00.000Z",\s*"last": "2030-01-31T08:00:00.000Z"/);
  expect(stderr).toMatch(/1 line whose "time" .*\n.*1 line whose "id"/);
});

test.skipIf(process.platform === "win32")("Node is named by its link on the PATH, which outlives an upgrade", () => {
  const link = { symlink: process.execPath };
  const root = folderOf({
    "brew/node": link,
    "fnm_multishells/1/node": link,
    "other/node": { text: "", executable: true },
  });
  const nodeWith = (folder) => {
    stubEnv("PATH", join(root, folder));
    return programFor({ global: true }, "/skillquay.js").fullPaths[0];
  };
  expect(["brew", "fnm_multishells/1", "other"].map(nodeWith)).toEqual([
    join(root, "brew/node"),
    process.execPath,
    process.execPath,
  ]);
});

describe("connect on Windows", () => {
  const hookOf = (agent, program, args) =>
    promptHookFor(mcpAgentsNamed(agent)[0], { program, args }, "skills-ab12", false);

  test("a hook with full paths is written for PowerShell", () => {
    pretendWindows();
    const program = ["C:\\Program Files\\nodejs\\node.exe", "C:\\Users\\O'Neil\\skillquay.js"];
    const command =
      "& 'C:\\Program Files\\nodejs\\node.exe' 'C:\\Users\\O''Neil\\skillquay.js' hook 'a,b' --server skills-ab12; exit 0";
    expect(hookOf("gemini", program, ["a,b"]).command).toBe(command);
    expect(hookOf("claude", program, ["a,b"])).toMatchObject({ command, shell: "powershell" });
    expect(serverOfHook({ command })).toBe("skills-ab12");
  });

  test("a project's hook is the one that a colleague on another system gets", () => {
    const hook = () => hookOf("claude", ["skillquay"], ["--project", "./our skills"]);
    const elsewhere = hook();
    pretendWindows();
    expect(hook()).toEqual(elsewhere);
  });

  test("Claude Desktop gets the file that the app reads", () => {
    const root = folderOf({});
    const [usual, own] = ["Roaming", "Local/Packages/Claude_abc/LocalCache/Roaming"].map(
      (folder) => `${folder}/Claude/claude_desktop_config.json`,
    );
    stubEnv("APPDATA", join(root, "Roaming"));
    stubEnv("LOCALAPPDATA", join(root, "Local"));
    pretendWindows();
    const fileWith = (files) =>
      addressOf(mcpAgentsNamed("claude-desktop")[0].servers, { root: writeFiles(root, files), global: true }).path;
    expect(fileWith({})).toBe(join(root, usual));
    expect(fileWith({ "Local/Packages/Claude_abc/Settings/settings.dat": "" })).toBe(join(root, own));
    expect(fileWith({ [usual]: "{}" })).toBe(join(root, usual));
    expect(fileWith({ [own]: "{}" })).toBe(join(root, own));
  });
});
