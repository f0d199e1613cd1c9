import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { unzipSync } from "fflate";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { digestOf, hexOf } from "../../catalog/base/digest.ts";
import { checkManifest } from "../../catalog/sources/manifest/check.ts";
import { namedSources } from "../../catalog/sources/named-sources.ts";
import { SKILLS } from "../support/connect.ts";
import { newMachine, runConnectLine } from "../support/connect-page.ts";
import { folderOf, tempFolder } from "../support/files.ts";
import { connect } from "../support/mcp.ts";
import { hostedBuild } from "./fixture.ts";

const { TEST_AGENTS } = process.env;
const source = folderOf({ ...SKILLS, "skillquay.yaml": "title: Harbour" });
const site = await hostedBuild(source);
afterAll(site.close);

const download = async (name) => Buffer.from(await (await fetch(site.url + name)).arrayBuffer());
const [tarball, bundle] = [await download("skillquay.tgz"), await download("skillquay.mcpb")];

test("the Connect page gives the tarball's digest", () => {
  expect(site.read("connect/index.html")).toContain(hexOf(digestOf(tarball)));
});

describe.skipIf(process.platform === "win32")("on a machine with only Node", () => {
  test("the Connect page's line connects an agent, with a copy that can build the same site", async () => {
    const user = newMachine();
    await runConnectLine(site, user);
    expect(user.read("~/.claude/skills/rotate-keys/SKILL.md")).toContain("revoke the expired keys");
    const { command, args } = user.entry("~/.claude.json");
    const { call } = await connect("SDK 2.x, modern", new StdioClientTransport({ command, args, env: process.env }));
    expect((await call("load_skill", { id: "rotate-keys" })).text).toContain("revoke the expired keys");

    // The installed copy packs itself, to the same bytes, and a rebuild leaves them alone.
    const out = tempFolder();
    const build = () => {
      execFileSync(join(user.home, ".local/bin/skillquay"), ["build", source, "--out", out, "--url", site.url]);
      return statSync(join(out, "skillquay.tgz")).ino;
    };
    expect(build()).toBe(build());
    const built = ["skillquay.tgz", "skillquay.mcpb"].map((name) => digestOf(readFileSync(join(out, name))));
    expect(built).toEqual([digestOf(tarball), digestOf(bundle)]);
  });
});

test("the bundle serves the catalog when it is started as its manifest says", async () => {
  const files = unzipSync(bundle);
  expect(Object.keys(files).filter((path) => /\.map$|packed|node_modules/.test(path))).toEqual([]);
  const folder = folderOf(files);
  const { server, user_config } = JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8"));
  const filled = JSON.stringify(server.mcp_config)
    .replace(/\$\{__dirname\}/, folder.replaceAll("\\", "/"))
    .replace(/\$\{user_config\.(\w+)\}/g, (_, key) => user_config[key].default);
  const { args, env } = JSON.parse(filled);
  const options = { command: process.execPath, args, env: { ...env, SKILLQUAY_CACHE_DIR: tempFolder() } };
  const { call } = await connect("SDK 2.x, legacy", new StdioClientTransport(options));
  expect((await call("load_skill", { id: "rotate-keys" })).text).toContain("revoke the expired keys");
});

test("a client that is too old for a catalog says where the newer one is", () => {
  const check = () => checkManifest(Buffer.from('{"schemaVersion": 99}'), `${site.url}manifest.json?v=1`, "");
  expect(check).toThrow(expect.objectContaining({ hint: expect.stringContaining(` ${site.url}skillquay.tgz `) }));
});

test("a placeholder that a host leaves in place of the token is not sent as one", () => {
  vi.stubEnv("SKILLQUAY_SOURCE_TOKEN", `\${user_config.token}`);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(namedSources([`${site.url}manifest.json`])[0].token).toBeUndefined();
});

const MCPB = join(TEST_AGENTS ?? "", "@anthropic-ai/mcpb/dist/cli/cli.js");

test.runIf(existsSync(MCPB))("the format's own tool unpacks the bundle, and finds it valid", () => {
  const cwd = folderOf({ "skillquay.mcpb": bundle });
  const mcpb = (...args) => execFileSync(process.execPath, [MCPB, ...args], { cwd, encoding: "utf8" });
  mcpb("unpack", "skillquay.mcpb", "unpacked");
  expect(mcpb("validate", "unpacked/manifest.json")).toContain("passes");
});
