import { execFile } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { skillquay } from "./support/cli.ts";
import { skillMd, tempFolder, writeFiles } from "./support/files.ts";
import { commit, git, repositoryOf } from "./support/git.ts";

const NAMES = ["anthropic", "cc-plugin-a", "claude-api", "my-official-claude", "outer", "skill-anthropic"];
const catalog = repositoryOf({
  ...Object.fromEntries(NAMES.map((name) => [`${name}/SKILL.md`, skillMd(name)])),
  "outer/skills/inner/SKILL.md": skillMd("inner"),
});
git(catalog, "remote", "add", "origin", "https://example.com/acme/skills.git");

async function build(url, source = catalog) {
  const out = tempFolder();
  await skillquay(["build", source, "--no-site", "--out", out, "--url", url]);
  const file = join(out, "marketplace.json");
  return { file, ...JSON.parse(readFileSync(file, "utf8")) };
}
const [secure, plain] = await Promise.all([build("https://example.com/skills"), build("http://example.com/skills")]);

test("a name that Claude Code reserves gets another, which no other skill has", () => {
  expect(secure.plugins.map(({ name }) => name)).toEqual([
    expect.stringMatching(/^skill-anthropic-\w{8}$/),
    "skill-cc-plugin-a",
    "skill-claude-api",
    "inner",
    "my-official-skill-claude",
    "outer",
    "skill-anthropic",
  ]);
});

test("plugins come from git when the site's address is http://", () => {
  const kinds = ({ plugins }) => [...new Set(plugins.map(({ source }) => source.source))];
  expect([kinds(secure), kinds(plain)]).toEqual([["archive"], ["git-subdir"]]);
});

test("from git, a skill whose present release is withdrawn comes from the commit of the one that is served", async () => {
  const source = repositoryOf({ "tides/SKILL.md": skillMd("tides", { version: "1" }) });
  const served = git(source, "rev-parse", "HEAD");
  commit(source, {
    "tides/SKILL.md": skillMd("tides", { version: "2" }),
    "skillquay.yaml": "repository: https://example.com/a.git\nhistory: all\nwithdrawn: { tides@2: Wrong. }",
  });
  expect((await build("http://example.com/", source)).plugins[0].source.sha).toBe(served);
});

// Run by .ci/agents/run, which installs it.
describe.skipIf(!process.env.TEST_AGENTS)("the real Claude Code", () => {
  const quiet = { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1", DISABLE_TELEMETRY: "1", DISABLE_AUTOUPDATER: "1" };
  const env = { PATH: process.env.PATH, HOME: tempFolder(), ...quiet };
  async function plugin(...words) {
    const program = join(process.env.TEST_AGENTS, "@anthropic-ai/claude-code/cli-wrapper.cjs");
    return (await promisify(execFile)(process.execPath, [program, "plugin", ...words], { env })).stdout;
  }

  test("validates both marketplaces", async () => {
    for (const { file } of [secure, plain]) expect(await plugin("validate", file)).toContain("Validation passed");
  });

  test("loads a skill that has a skills folder of its own", async () => {
    const entry = { ...secure.plugins.find(({ name }) => name === "outer"), source: "./outer" };
    const marketplace = JSON.stringify({ name: secure.name, owner: secure.owner, plugins: [entry] });
    const folder = writeFiles(tempFolder(), { ".claude-plugin/marketplace.json": marketplace });
    cpSync(join(catalog, "outer"), join(folder, "outer"), { recursive: true });
    await plugin("marketplace", "add", folder);
    await plugin("install", `outer@${secure.name}`);
    expect(await plugin("details", "outer")).toMatch(/Skills \(2\) +inner, outer/);
  });
});
