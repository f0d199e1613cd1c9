import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import satisfies from "semver/functions/satisfies.js";
import { afterAll, describe, expect, test } from "vitest";
import { digestOf } from "../../catalog/base/digest.ts";
import { marketplaceOf } from "../../catalog/publish/channels/marketplace.ts";
import { folderOf, skillMd, tempFolder } from "../support/files.ts";
import { git, repositoryOf } from "../support/git.ts";
import { hostedBuild } from "./fixture.ts";

const FILES = {
  "tides/SKILL.md": skillMd("tides", { description: '"Reads [tables](x).\\n# Not a heading"' }),
  "tides/references/ports é.md": "Brest\n",
  "billing/deploy/SKILL.md": skillMd("deploy", { body: "Billing." }),
  "ops/deploy/SKILL.md": skillMd("deploy", { body: "Ops." }),
  "ops-deploy/SKILL.md": skillMd("ops-deploy"),
  "loud/SKILL.md": skillMd("Loud Name"),
  "lower/skill.md": skillMd("lower"),
  "colon/SKILL.md": skillMd("colon", { description: "Use when: asked" }),
  "nameless/SKILL.md": "---\ndescription: Has no name. Use never.\n---\nText.\n",
  "listed/SKILL.md": skillMd("[listed]"),
  "windows/SKILL.md": `\ufeff${skillMd("windows").replaceAll("\n", "\r\n")}`,
  "wordy/SKILL.md": skillMd("wordy", { description: "🌊".repeat(513) }),
};
const INDEX = ".well-known/agent-skills/index.json";

const site = await hostedBuild(folderOf(FILES), { args: ["--no-site"] });
afterAll(site.close);
const json = (path) => JSON.parse(site.read(path));
const names = json(INDEX).skills.map(({ name }) => name);

test("--no-site writes what programs read, and no page", () => {
  expect(site.paths).toEqual(expect.arrayContaining([INDEX, "marketplace.json", "llms.txt", ".nojekyll"]));
  expect(site.paths.filter((path) => /\.(html|js)$/.test(path))).toEqual([]);
});

test("the index names each skill once, and lint has a finding for each that it leaves out", () => {
  const marked = expect.stringMatching(/^ops-deploy-\w{8}$/);
  expect(names).toEqual(["billing-deploy", "loud", "ops-deploy", marked, "tides", "windows"]);
  const leftOut = json("manifest.json").skills.filter(({ id }) => !site.paths.includes(`skills/${id}/${INDEX}`));
  const rules = leftOut.map(({ id, findings = [] }) => [id, findings.map(({ rule }) => rule)]);
  expect(Object.fromEntries(rules)).toEqual({
    colon: ["spec/yaml"],
    listed: ["spec/name"],
    lower: ["portability/skill-file-case"],
    nameless: ["spec/name"],
    wordy: ["portability/installer-limit"],
  });
});

test("each plugin of the marketplace is an archive with its digest", async () => {
  const url = "https://example.com/skills/";
  const { plugins } = marketplaceOf({ ...json("manifest.json"), url });
  expect(plugins).toHaveLength(10);
  for (const { source } of plugins) {
    const bytes = new Uint8Array(await (await fetch(source.url.replace(url, site.url))).arrayBuffer());
    expect(digestOf(bytes)).toBe(`sha256:${source.sha256}`);
  }
});

test("with no URL, the marketplace points into git, or the build says what is missing", async () => {
  const checkout = repositoryOf({ "skills/tides/SKILL.md": skillMd("tides") });
  const build = () => hostedBuild(checkout, { knowsUrl: false, args: ["--no-site"] });
  const local = await build();
  expect(local.stderr).toMatch(/marketplace\.json.*--url/);
  git(checkout, "remote", "add", "origin", "https://example.com/acme/skills.git");
  const pushed = await build();
  const { name, plugins } = JSON.parse(pushed.read("marketplace.json"));
  expect(name).toBe("acme-skills-catalog");
  expect(plugins[0].source).toEqual({
    source: "git-subdir",
    url: "https://example.com/acme/skills.git",
    path: "skills/tides",
    sha: git(checkout, "rev-parse", "HEAD"),
  });
  await Promise.all([local.close(), pushed.close()]);
});

test("llms.txt gives each skill one line, which links to its instructions", async () => {
  const [, url, description] = /^- \[tides\]\((\S+)\): (.*)$/m.exec(site.read("llms.txt"));
  expect(description).toBe(String.raw`Reads \[tables\](x). # Not a heading`);
  expect(await (await fetch(url)).text()).toBe(FILES["tides/SKILL.md"]);
});

const node = process.env.TEST_NODE24 || (satisfies(process.version, ">=22.20") ? process.execPath : undefined);
if (!node) process.stderr.write("The skills installer is skipped: it needs Node 22.20, which TEST_NODE24 can name.\n");

describe.skipIf(!node)("the real skills installer", () => {
  async function add(url) {
    const [cwd, home] = [tempFolder(), tempFolder()];
    const installer = fileURLToPath(new URL("../../node_modules/skills/bin/cli.mjs", import.meta.url));
    const env = { PATH: process.env.PATH, HOME: home, USERPROFILE: home, DISABLE_TELEMETRY: "1", DO_NOT_TRACK: "1" };
    await promisify(execFile)(node, [installer, "add", url, "--agent", "codex", "--yes"], { cwd, env });
    return join(cwd, ".agents/skills");
  }

  test("installs one skill from its page's URL, and downloads no other", async () => {
    site.requests.length = 0;
    const folder = await add(`${site.url}skills/ops/deploy/`);
    expect(readFileSync(join(folder, "deploy/SKILL.md"), "utf8")).toBe(FILES["ops/deploy/SKILL.md"]);
    expect(site.requests.filter((path) => path.endsWith(".zip"))).toHaveLength(1);
  });

  test("installs all that the catalog's index lists", async () => {
    const folder = await add(site.url);
    expect(readdirSync(folder).sort()).toEqual(names);
    expect(readFileSync(join(folder, "tides/references/ports é.md"), "utf8")).toBe("Brest\n");
  });
});
