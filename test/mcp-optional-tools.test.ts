import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
import { usageLineSchema } from "../schema/usage-log.ts";
import { skillquay } from "./support/cli.ts";
import { folderOf, skillMd, tempFolder } from "./support/files.ts";
import { connectHttp, connectStdio, readPages, serveInProcess } from "./support/mcp.ts";
import { SKILLS } from "./support/mcp-skills.ts";

const source = folderOf(SKILLS);

const overHttp = async (mcp) => connectHttp((await serveInProcess(source, { mcp })).url);

function eventsIn(log) {
  const lines = readFileSync(log, "utf8").split("\n").filter(Boolean);
  return lines.map((line) => usageLineSchema.parse(JSON.parse(line))).map(({ v, time, ...event }) => event);
}

test.each([
  [["--tools", "lnit"], "Did you mean lint?"],
  [["--tools", "feedback"], "add --usage-log FILE"],
  [["--tools", "install", "--http", "--port", "0"], "only on stdio"],
])("serve %j is a wrong call", async (args, message) => {
  expect(await skillquay(["serve", source, ...args])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});

test("opt-in tools follow the default three, and only lint_skill is read-only", async () => {
  const log = join(tempFolder(), "usage.jsonl");
  const { client } = await connectStdio([source, "--tools", "install,feedback,lint", "--usage-log", log]);
  const { tools } = await client.listTools();
  expect(tools.slice(0, 3)).toEqual((await (await overHttp()).client.listTools()).tools);
  expect(tools.slice(3).map(({ name, annotations }) => [name, annotations.readOnlyHint])).toEqual([
    ["lint_skill", true],
    ["report_outcome", false],
    ["install_skill", false],
  ]);
});

test("lint_skill checks a draft or a served skill", async () => {
  const { call } = await overHttp({ tools: ["lint"] });
  expect((await call("lint_skill", { id: "pdf-merge" })).text).toMatch(
    /^0 errors, .* Safety score: 100\/100 \(clean\)\./,
  );
  const { text } = await call("lint_skill", { text: skillMd("draft", { body: "Do \u202eit.\n" }) });
  expect(text).toMatch(/^1 error, .* Safety score: 0\/100 \(blocked\)\.\nSKILL\.md:6:4 error safety\//);
  expect(await call("lint_skill")).toMatchObject({ isError: true, text: "Give either text or id." });
});

describe("install_skill", () => {
  async function installer(project, ...args) {
    const home = tempFolder();
    const env = { HOME: home, USERPROFILE: home, CLAUDE_CONFIG_DIR: "" };
    const { call } = await connectStdio([source, "--tools", "install", ...args], { cwd: project, env });
    return { home, install: (input) => call("install_skill", input) };
  }

  test("writes into an agent's folder, and never over the user's own", async () => {
    const project = folderOf({ ".claude/skills/audit/SKILL.md": "Mine." });
    const { home, install } = await installer(project);
    expect((await install({ id: "pdf-forms" })).text).toContain("Installed pdf-forms@1.10 in .claude/skills/pdf-forms");
    expect(readFileSync(join(project, "skillquay.lock"), "utf8")).toContain(basename(source));
    await install({ id: "pdf-merge", agent: "codex", global: true });
    expect(existsSync(join(home, ".agents/skills/pdf-merge/notes.md"))).toBe(true);

    for (const input of [
      { id: "audit" },
      { id: "audit", force: true },
      { id: "audit", dir: home },
      { id: "audit", agent: "../x" },
    ]) {
      expect((await install(input)).isError).toBe(true);
    }
    expect(readFileSync(join(project, ".claude/skills/audit/SKILL.md"), "utf8")).toBe("Mine.");
  });

  test("keeps to the folder that the operator named", async () => {
    const [project, dir] = [tempFolder(), tempFolder()];
    const { install } = await installer(project, "--install-dir", dir);
    await install({ id: "audit" });
    expect(await install({ id: "pdf-forms", global: true })).toMatchObject({ isError: true });
    expect(readdirSync(dir)).toContain("audit");
    expect(readdirSync(project)).toEqual([]);
  });
});

describe("the usage log", () => {
  test("does not exist by default", async () => {
    const cwd = tempFolder();
    const { call } = await connectStdio([source], { cwd });
    await call("search_skills", { query: "confidential" });
    expect(readdirSync(cwd)).toEqual([]);
  });

  test("holds searches, misses, loads and outcomes, for its owner alone", async () => {
    const usageLog = join(tempFolder(), "logs", "usage.jsonl");
    const { client, call } = await overHttp({ tools: ["feedback"], usageLog });
    await call("search_skills", { queries: ["ledger", "xylophone\nzither"] });
    await readPages(call, "load_skill", { id: "audit" });
    await client.readResource({ uri: "skill://pdf-forms/SKILL.md" });
    const outcomes = [{ id: "pdf-forms", outcome: "worked", reason: "Filled it.", rating: "5" }];
    expect((await call("report_outcome", { outcomes, need: "Tune a zither", sketch: "Steps" })).text).toBe("Recorded.");
    const digest = expect.stringMatching(/^sha256:[0-9a-f]{64}$/);
    expect(eventsIn(usageLog)).toEqual([
      { event: "search", query: "ledger", hits: ["audit"] },
      { event: "miss", query: "xylophone\nzither" },
      { event: "load", id: "audit", digest, via: "tool" },
      { event: "load", id: "pdf-forms", version: "1.10", digest, via: "resource" },
      { event: "outcome", id: "pdf-forms", version: "1.10", outcome: "worked", reason: "Filled it.", rating: 5 },
      { event: "need", need: "Tune a zither", sketch: "Steps" },
    ]);
    if (process.platform !== "win32") expect(statSync(usageLog).mode & 0o777).toBe(0o600);
  });

  const good = { id: "audit", outcome: "read", reason: "Useful." };
  test.each([
    [{}, "Give outcomes, a need, or both."],
    [{ sketch: "Steps" }, "A sketch goes with a need"],
    [{ outcomes: [good, { ...good, id: "audti" }] }, "Did you mean audit?"],
    [{ outcomes: [good, { ...good, outcome: "great" }] }, "outcomes[1].outcome must be one of installed, read,"],
    [{ outcomes: [{ ...good, rating: 9 }] }, "outcomes[0].rating: give 1 to 5."],
    [{ outcomes: [{ id: "audit", outcome: "read" }] }, "outcomes[0].reason is required."],
  ])("gets nothing of the report %j", async (report, fix) => {
    const usageLog = join(tempFolder(), "usage.jsonl");
    const { call } = await overHttp({ tools: ["feedback"], usageLog });
    expect((await call("report_outcome", report)).text).toContain(fix);
    expect(eventsIn(usageLog)).toEqual([]);
  });

  test("fails no task when it cannot be written, and warns once", async () => {
    const warnings = [];
    const { call } = await overHttp({
      tools: ["feedback"],
      usageLog: tempFolder(),
      onWarning: (text) => warnings.push(text),
    });
    expect((await call("load_skill", { id: "audit" })).isError).toBe(false);
    expect(await call("report_outcome", { outcomes: [good] })).toMatchObject({
      isError: false,
      text: expect.stringContaining("could not keep"),
    });
    expect(warnings).toEqual([expect.stringContaining("Usage is not being recorded")]);
  });

  test("has whole lines when servers share it", async () => {
    const log = join(tempFolder(), "usage.jsonl");
    const servers = await Promise.all([1, 2].map(() => connectStdio([source, "--usage-log", log])));
    const query = "ledger ".repeat(1000);
    await Promise.all(
      servers.flatMap(({ call }) => Array.from({ length: 10 }, () => call("search_skills", { query }))),
    );
    expect(eventsIn(log).map((event) => event.query.length)).toEqual(Array(20).fill(2001));
  });
});
