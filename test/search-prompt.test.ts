import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { contentUrl } from "../schema/content-url.ts";
import { skillquay } from "./support/cli.ts";
import { folderOf, skillMd, tempFolder } from "./support/files.ts";
import { connectHttp, connectStdio, hitsIn, serveInProcess } from "./support/mcp.ts";
import { publish } from "./support/sources.ts";

const source = folderOf({
  "tides/SKILL.md": skillMd("tides", { description: "Predict the tides in a harbour." }),
  "mooring/SKILL.md": skillMd("mooring", { description: "Book a berth for a yacht." }),
});
const usageLog = join(tempFolder(), "usage.jsonl");
const { call, stderr } = await connectStdio([source, "--usage-log", usageLog]);
const NOTHING = { content: [], isError: false };

test("a fitting prompt gets its skill under one line, from the tool and from the command", async () => {
  const prompt = "- book a berth for my yacht?";
  const { text } = await call("search_skills", { prompt });
  expect(text).toMatch(/^[^\n]*call load_skill[^\n]*\n- mooring: Book a berth for a yacht\.$/);
  const printed = { code: 0, stdout: `${text}\n`, stderr: "" };
  expect(await skillquay(["search", "--prompt", prompt, "--from", source])).toEqual(printed);
  expect(await skillquay(["search", "--prompt", "--from", source], { input: prompt })).toEqual(printed);
  expect(await skillquay(["search", "--prompt", "yes", "--from", source])).toEqual({ ...printed, stdout: "" });
});

test.each([
  { prompt: "What is the capital of Australia?" },
  { prompt: "" },
  { prompt: " ", toolCallId: "1" },
  { prompt: "é".repeat(1_000_000) },
  { prompt: { text: "book a berth" } },
  { prompt: "book a berth", tag: "no-such-tag" },
])("prompt %# gets no text and no error", async (input) => {
  expect(await call("search_skills", input)).toMatchObject(NOTHING);
});

test("a host that fills in every argument gets the answer to the one that it was given", async () => {
  const blank = { query: "", queries: [], prompt: "", category: "", tag: "", author: "", limit: 0 };
  const answer = async (input) => (await call("search_skills", { ...blank, ...input })).text;
  expect(await answer({})).toMatch(/^Catalog: 2 skills/);
  expect(hitsIn(await answer({ query: "tides" }))).toEqual(["tides"]);
  expect(hitsIn(await answer({ prompt: "predict the tides" }))).toEqual(["tides"]);
});

test("a skill is suggested once in a session, and each time without one", async () => {
  const answers = [];
  for (const input of [{ session: "a" }, { session: "a" }, { session: "b" }, { session: "" }, { session_id: "a" }]) {
    answers.push(hitsIn((await call("search_skills", { prompt: "book a berth", ...input })).text).join());
  }
  expect(answers).toEqual(["mooring", "", "mooring", "mooring", "mooring"]);
});

test("over HTTP a session lasts across connections, and belongs to its caller", async () => {
  const [ann, bob] = ["a", "b"].map((letter) => letter.repeat(32));
  const { url } = await serveInProcess(source, { tokens: [ann, bob] });
  const answers = [];
  for (const token of [ann, ann, bob]) {
    const { call } = await connectHttp(url, { token });
    answers.push(hitsIn((await call("search_skills", { prompt: "book a berth", session: "1" })).text).join());
  }
  expect(answers).toEqual(["mooring", "", "mooring"]);
});

test("the command hook remembers a session from one run to the next", async () => {
  const env = { SKILLQUAY_CACHE_DIR: tempFolder() };
  const answers = [];
  for (const session_id of ["a", "a", "b"]) {
    const input = JSON.stringify({ prompt: "book a berth", session_id, hook_event_name: "UserPromptSubmit" });
    answers.push((await skillquay(["hook", source], { input, env })).stdout.includes("- mooring"));
  }
  expect(answers).toEqual([true, false, true]);
});

test("a prompt is in no log", async () => {
  await call("search_skills", { prompt: "book a berth for Zanzibar" });
  await call("search_skills", { prompt: "Zanzibar", limt: 1 });
  await call("search_skills", { prompt: "Zanzibar", query: "last search" });
  await expect.poll(() => existsSync(usageLog) && readFileSync(usageLog, "utf8")).toContain("last search");
  expect(readFileSync(usageLog, "utf8") + stderr()).not.toMatch(/zanzibar|berth|australia/i);
});

test("without its search index, a server answers a prompt with nothing, and tells its operator", async () => {
  const site = await publish(source);
  const manifest = JSON.parse(readFileSync(join(site, "manifest.json"), "utf8"));
  rmSync(join(site, contentUrl(manifest, manifest.search)));
  const server = await connectStdio([join(site, "manifest.json")], { env: { SKILLQUAY_CACHE_DIR: tempFolder() } });
  expect(await server.call("search_skills", { prompt: "book a berth" })).toMatchObject(NOTHING);
  await expect.poll(server.stderr).toContain("search_skills failed");
});
