import { execSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { FITTING_PROMPT, machineOf, SKILLS } from "./support/connect.ts";
import { folderOf } from "./support/files.ts";

test("connect turns on one log for the server and a command hook, moves it, and keeps it", async () => {
  const source = folderOf(SKILLS);
  const user = machineOf({ project: { "src/a.txt": "" } });
  const connect = async (...args) =>
    expect(await user.connect([source, "--agent", "cursor,vscode", ...args])).toMatchObject({ code: 0 });
  await connect("--usage-log", "old.jsonl");
  await connect("--usage-log", "logs/my usage.jsonl");
  await connect();

  const log = ["$", "{workspaceFolder}/logs/my usage.jsonl"].join("");
  expect(user.entry(".vscode/mcp.json").args).toEqual(["serve", source, "--usage-log", log]);
  const [{ command }] = user.hooks(".cursor/hooks.json");
  const input = JSON.stringify({ prompt: FITTING_PROMPT });
  execSync(command, { cwd: join(user.project, "src"), env: { ...process.env, ...user.env }, input });
  expect(JSON.parse(user.read("logs/my usage.jsonl"))).toEqual({
    v: 1,
    time: expect.any(String),
    event: "suggestion",
    ids: ["rotate-keys"],
  });
});
