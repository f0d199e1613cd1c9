import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { skillquay } from "./support/cli.ts";
import { folderOf, skillMd, tempFolder } from "./support/files.ts";
import { connectStdio } from "./support/mcp.ts";
import { open } from "./support/sources.ts";

const DAY_MS = 24 * 60 * 60 * 1000;
const line = (daysAgo, event) =>
  `${JSON.stringify({ v: 1, time: new Date(Date.UTC(2030, 0, 31) - daysAgo * DAY_MS).toISOString(), ...event })}\n`;
const loads = (id, ...days) => days.map((day) => line(day, { event: "load", id, via: "tool" })).join("");
const miss = (query) => line(1, { event: "miss", query });
const outcome = (id, outcome, reason, rating) => line(1, { event: "outcome", id, outcome, reason, rating });

const logs = folderOf({
  "a.jsonl": [
    loads("deploy", 20, 9, 8, 8, 1),
    loads("old-review", 2),
    loads("private-experiment", 30),
    '{"v":1,"time":"2030-01-30T0',
    loads("review", 0),
    miss("Terraform drift detection"),
    miss("create invoice"),
    line(1, { event: "search", query: "confidential merger", hits: ["deploy", "lint"] }),
    '{"v":2,"event":"later"}\n',
  ].join(""),
  "b.jsonl.gz": gzipSync(
    [
      loads("review", 3),
      miss("terraform drift detection"),
      miss("create poster \x1b[2J"),
      line(1, { event: "need", need: "Detect drift in our Terraform state", sketch: "Run a plan.\n::error::x" }),
      outcome("deploy", "rejected", "Only covers AWS"),
      outcome("deploy", "failed", "Script is broken", 1),
      outcome("deploy", "worked", "Fine", 4),
    ].join(""),
  ),
  "empty.jsonl": "",
  "broken.gz": "not gzip",
});
const LOGS = ["a.jsonl", "b.jsonl.gz", "a.jsonl"].map((name) => join(logs, name));

const catalog = () =>
  folderOf({
    ...Object.fromEntries(["deploy", "review", "docs", "lint"].map((id) => [`${id}/SKILL.md`, skillMd(id)])),
    "skillquay.yaml": "renames: {old-review: review}",
  });

test("insights merges logs, survives a torn line, and reports", async () => {
  const { code, stdout, stderr } = await skillquay(["insights", ...LOGS, "--from", catalog()]);
  expect(code).toBe(0);
  expect(stderr).toMatch(/skipped 1 line cut short.*\n.*skipped 1 line in a newer format/);
  expect(stdout).toMatchInlineSnapshot(`
    "2030-01-01 to 2030-01-31: 5 searches (4 misses), 9 loads, 4 reports

    Most used
      deploy              5 loads, 1 worked, rated 2.5
      review              3 loads
      private-experiment  1 load

    Rising: loads in the last 7 days, against the 7 before
      review  3 against 0

    Most rejected
      deploy  1 rejected, 1 failed
          Only covers AWS
          Script is broken

    Never used
      lint  a hit in 1 search
      docs  a hit in 0 searches

    Unmet needs
      terraform drift detection  3 times
          "terraform drift detection"
          "detect drift in our terraform state"
          Sketch: Run a plan. ::error::x
      invoice                    1 time
          "create invoice"
      poster u001b 2j            1 time
          "create poster \\u001b[2j"
    "
  `);
});

test("a server's and a command hook's log shows what is suggested in vain, what the hook misses, and unmet needs", async () => {
  const source = folderOf({
    "tides/SKILL.md": skillMd("tides", { description: "Predict the tides in a harbour." }),
    "mooring/SKILL.md": skillMd("mooring", { description: "Book a berth for a yacht." }),
    "knots/SKILL.md": skillMd("knots", { description: "Tie a bowline.", body: "Check the rope before a release." }),
    "bilge/SKILL.md": skillMd("bilge", { extra: "disallowed-tools: Write" }),
  });
  const log = join(tempFolder(), "usage.jsonl");
  const { call } = await connectStdio([source, "--usage-log", log]);
  const prompt = "book a berth in Zanzibar";
  for (const session of ["a", "a", "b"]) await call("search_skills", { prompt, session });
  await skillquay(["hook", source, "--usage-log", log], { input: JSON.stringify({ prompt }) });
  await call("search_skills", { prompt: "predict the tides" });
  for (const session of ["a", "b", "c"]) await call("search_skills", { prompt: "/bilge", session });
  for (const id of ["tides", "knots"]) await call("load_skill", { id });
  await call("search_skills", { query: "check the terraform state before an upgrade" });
  // Its one hit is listed under the first query, which makes the second no miss.
  await call("search_skills", { queries: ["berth", "yacht"] });

  expect(readFileSync(log, "utf8")).not.toMatch(/zanzibar|predict/i);
  const { stdout } = await skillquay(["insights", log, "--from", source]);
  expect(stdout).toContain("3 searches (1 miss), 7 suggestions, 2 loads");
  expect(stdout).toMatch(/Suggested, never loaded.*\n {2}mooring {2}suggested 3 times\n\n/);
  expect(stdout).toMatch(/Loaded, never suggested.*\n {2}knots {2}1 load\n\n/);
  expect(stdout).toMatch(/Unmet needs\n.*terraform/);
});

test("usage.json holds counts of the catalog's ids, and nothing else", async () => {
  const cwd = catalog();
  await skillquay(["insights", ...LOGS, "--write-usage"], { cwd });
  const skills = [
    { id: "deploy", loads: 5, recentLoads: 1, earlierLoads: 3 },
    { id: "review", loads: 3, recentLoads: 3, earlierLoads: 0 },
  ];
  expect(JSON.parse(readFileSync(join(cwd, "usage.json"), "utf8"))).toEqual({ schemaVersion: 1, skills });
  expect((await open(cwd)).manifest.usage).toEqual(skills);
});

test("without a catalog, all but the never used is reported", async () => {
  const { stdout, stderr } = await skillquay(["insights", ...LOGS, "--format", "json"], { cwd: tempFolder() });
  const { neverUsed, mostUsed } = JSON.parse(stdout);
  expect(neverUsed).toBeNull();
  expect(mostUsed[0]).toMatchObject({ id: "deploy", loads: 5, rating: 2.5 });
  expect(stderr).toContain("Pass --from SOURCE");
});

test.each([
  ["missing.jsonl", "There is no file"],
  [".", "is a folder"],
  ["broken.gz", "cannot be read"],
  ["empty.jsonl", "the logs hold no load"],
])("%s writes no usage.json, and says why", async (name, message) => {
  const cwd = catalog();
  const result = await skillquay(["insights", join(logs, name), "--write-usage"], { cwd });
  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  expect(existsSync(join(cwd, "usage.json"))).toBe(false);
});

describe("with sign-in", () => {
  const [OLD, NEW] = ["a", "b"].map((letter) => `sha256:${letter.repeat(64)}`);
  const load = (day, subject, id, version, digest) =>
    line(day, { subject, event: "load", id, version, digest, via: "tool" });
  const text = [
    load(3, "ada", "review", "1.0.0", OLD),
    load(9, "ada", "old-review", "1.0.0", OLD),
    load(1, "ada", "review", "2.0.0", NEW),
    load(2, "bo\x1b[2J", "review", "v1.0.0", OLD),
    load(20, undefined, "review", "1.0.0"),
    load(1, "cy", "deploy", "1.0.0", NEW),
    line(1, { subject: "di", event: "miss", query: "zither" }),
  ].join("");
  const log = join(folderOf({ "usage.jsonl": text }), "usage.jsonl");
  const insights = async (...args) => (await skillquay(["insights", log, ...args], { cwd: catalog() })).stdout;

  test("distinct users are counted, and the published counts name nobody", async () => {
    const cwd = catalog();
    const { stdout } = await skillquay(["insights", log, "--write-usage"], { cwd });
    expect(stdout).toMatch(/, 4 users\n\nMost used\n {2}review {2}5 loads by 2 users\n/);
    expect(JSON.parse(readFileSync(join(cwd, "usage.json"), "utf8")).skills).toEqual([
      { id: "deploy", loads: 1, recentLoads: 1, earlierLoads: 0 },
      { id: "review", loads: 5, recentLoads: 3, earlierLoads: 1 },
    ]);
  });

  test("--who lists everyone who loaded a version, under any of its ids", async () => {
    expect((await insights("--who", "review@1.0.0", "--top", "1")).split("\n")).toEqual([
      "review@1.0.0: 4 loads, 2 signed-in users",
      String.raw`  bo\u001b[2J      v1.0.0 sha256:aaaaaaaaaaaa, 1 load, last at 2030-01-29T00:00:00Z`,
      "  ada              1.0.0 sha256:aaaaaaaaaaaa, 2 loads, last at 2030-01-28T00:00:00Z",
      "  (not signed in)  1.0.0, 1 load, last at 2030-01-11T00:00:00Z",
      "",
    ]);
  });

  test.each([
    ["old-review@>=2", ["ada"], 0],
    ["review@sha256:bbbb", ["ada"], 1],
    ["Deploy", ["cy"], 0],
    ["lint", [], 0],
  ])("--who %s", async (reference, subjects, uncertainLoads) => {
    const answer = JSON.parse(await insights("--who", reference, "--format", "json"));
    expect([answer.users.map(({ subject }) => subject), answer.uncertainLoads]).toEqual([subjects, uncertainLoads]);
  });
});
