import { afterAll, expect, test } from "vitest";
import { skillquay } from "../support/cli.ts";
import { folderOf, skillMd, tempFolder, writeFiles } from "../support/files.ts";
import { connectHttp } from "../support/mcp.ts";
import { eventually } from "../support/serve.ts";
import { startDev } from "./fixture.ts";

const folder = folderOf({ "tides/SKILL.md": skillMd("tides"), "tides/page.html": "<script></script>" });
const { site, endpoint, stop } = await startDev(folder);
afterAll(stop);

test("the site and MCP share one port, and both follow edits", async () => {
  expect(endpoint).toBe(`${site}mcp`);
  expect((await fetch(`${site}skills/knots/`)).status).toBe(404);
  writeFiles(folder, { "knots/SKILL.md": skillMd("knots") });
  await eventually(async () => expect(await (await fetch(`${site}skills/knots`)).text()).toContain("the knots chore"));
  const { call } = await connectHttp(endpoint);
  expect((await call("load_skill", { id: "knots" })).text).toContain("Do the knots chore.");
});

test("a skill's downloads and its install command work", async () => {
  const page = await (await fetch(`${site}skills/tides/`)).text();
  const downloads = [...page.matchAll(/href="([^"]+)" download/g)].map(([, href]) => fetch(new URL(href, site)));
  const types = (await Promise.all(downloads)).map(({ headers }) => headers.get("content-type"));
  expect(types).toEqual(["application/zip", "application/octet-stream"]);
  const [, command] = /<code>skillquay (install[^<]+)/.exec(page);
  expect(await skillquay(command.split(" "), { cwd: tempFolder() })).toMatchObject({ code: 0 });
});

test("a port in use gets one sentence", async () => {
  const { code, stderr } = await skillquay(["dev", folder, "--port", new URL(site).port]);
  expect(code).toBe(1);
  expect(stderr).toMatch(/^error: Port \d+ .* is in use; .*\n$/);
});
