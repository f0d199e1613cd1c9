import { readFileSync } from "node:fs";
import { join } from "node:path";
import sirv from "sirv";
import { expect, test } from "vitest";
import { skillquay } from "./support/cli.ts";
import { folderOf, skillMd } from "./support/files.ts";
import { listen } from "./support/http.ts";
import { connectStdio, hitsIn } from "./support/mcp.ts";
import { publish } from "./support/sources.ts";

const source = folderOf({
  "tides/SKILL.md": skillMd("tides", { description: "Predict the tides in a harbour.", extra: "tags: [sea]" }),
  "mooring/SKILL.md": skillMd("mooring", { description: "Book a berth in a harbour.", version: "1.10" }),
});
const search = (...args) => skillquay(["search", ...args, "--from", source]);

test("prints what an agent gets, taking its words as one query", async () => {
  const { call } = await connectStdio([source]);
  const { text } = await call("search_skills", { query: "harbour tides" });
  expect(hitsIn(text)).toEqual(["tides", "mooring"]);
  expect(await search("harbour", "tides")).toEqual({ code: 0, stdout: `${text}\n`, stderr: "" });
});

test("prints hits with scores as JSON", async () => {
  const { stdout } = await search("berth", "--format", "json", "--limit", "500");
  expect(JSON.parse(stdout)).toEqual({
    hits: [
      {
        id: "mooring",
        score: expect.any(Number),
        description: "Book a berth in a harbour.",
        version: "1.10",
        copies: [],
      },
    ],
    notes: [expect.stringContaining("clamped to 100")],
  });
});

test("filters, and fails on a value that no skill has", async () => {
  expect(hitsIn((await search("--tag", "sea")).stdout)).toEqual(["tides"]);
  expect(await search("--tag", "see")).toMatchObject({ code: 1, stderr: expect.stringContaining("Did you mean sea?") });
  expect(await search("tides", "--limit", "many")).toMatchObject({ code: 2, stdout: "" });
});

test("finding nothing is not a failure", async () => {
  expect(await search("qwxzv")).toMatchObject({ code: 0, stdout: expect.stringContaining("Skills: mooring, tides.") });
});

test("reads the manifest again when a deploy has replaced its index", async () => {
  const before = await publish(folderOf({ "knots/SKILL.md": skillMd("knots") }));
  const deployed = sirv(await publish(source), { dev: true });
  // Opening a manifest already asks twice.
  const stale = Array(2).fill(readFileSync(join(before, "manifest.json")));
  const { url } = await listen((request, response) =>
    request.url === "/manifest.json" && stale.length > 0 ? response.end(stale.pop()) : deployed(request, response),
  );
  const { stdout } = await skillquay(["search", "berth", "--from", `${url}/manifest.json`]);
  expect(hitsIn(stdout)).toEqual(["mooring"]);
});
