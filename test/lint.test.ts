import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import Ajv from "ajv-draft-04";
import addFormats from "ajv-formats";
import MarkdownIt from "markdown-it";
import { beforeAll, describe, expect, test } from "vitest";
import { skillquay } from "./support/cli.ts";
import { folderOf, skillMd, tempFolder, writeFiles } from "./support/files.ts";
import { repositoryOf } from "./support/git.ts";
import { plantedToken } from "./support/secrets.ts";

const FORMATS = ["text", "json", "github", "sarif", "markdown"];
const broken = (name) => skillMd(name, { description: "Note: does a chore. Use when asked for it." });

async function inEveryFormat(args, options) {
  const results = {};
  for (const format of FORMATS) results[format] = await skillquay(["lint", ...args, "--format", format], options);
  return results;
}

test("errors fail, warnings fail only with --strict, and a wrong call exits 2", async () => {
  const cwd = folderOf({ "a/SKILL.md": skillMd("a"), "a/.env": "A=1\n", "b/SKILL.md": broken("b") });
  const codeOf = async (...args) => (await skillquay(["lint", ...args], { cwd })).code;
  const codes = [codeOf(), codeOf("a"), codeOf("a", "--strict"), codeOf("--format", "xml")];
  expect(await Promise.all(codes)).toEqual([1, 0, 1, 2]);
});

test("a change that cannot be checked says why on the pull request", async () => {
  const cwd = folderOf({ "skillquay.yaml": "titel: Ours" });
  expect(await skillquay(["lint", "--format", "github"], { cwd })).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^::error title=.*::skillquay.yaml:1:1: unknown key/),
  });
});

test("--fix fixes what is under the path, and then lints it", async () => {
  const cwd = folderOf({ "skills/a/SKILL.md": broken("a"), "skills/b/SKILL.md": broken("b") });
  expect(await skillquay(["lint", "skills/a", "--fix", "--format", "json"], { cwd })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('"findings": []'),
    stderr: expect.stringMatching(/^fixed skills.a.SKILL\.md: /),
  });
  expect(readFileSync(join(cwd, "skills/b/SKILL.md"), "utf8")).toBe(broken("b"));
});

describe("a catalog in a sub-folder, linted from inside a skill", () => {
  let results = {};
  let summary = "";
  beforeAll(async () => {
    const folder = repositoryOf({
      "team/skillquay.yaml": "title: Ours",
      "team/a/SKILL.md": skillMd("a", { version: "1" }),
    });
    writeFiles(folder, {
      "team/skillquay.yaml": "exclude: [drafts]",
      "team/a/SKILL.md": skillMd("a", { version: "2" }),
      "team/a/run.sh": "echo hello\n",
      "team/my café, 1/b/SKILL.md": broken("b"),
    });
    summary = join(tempFolder(), "summary.md");
    results = await inEveryFormat(["..", "--base", "main"], {
      cwd: join(folder, "team/a"),
      env: { GITHUB_STEP_SUMMARY: summary },
    });
  });

  test("every format fails alike", () => {
    expect(Object.values(results).map(({ code, stderr }) => [code, stderr])).toEqual(FORMATS.map(() => [1, ""]));
  });

  test("text gives the place, the hint and the change", () => {
    expect(results.text.stdout).toMatch(/b.SKILL\.md:3:\d+: error: .* \[spec\/yaml\]\n {4}\S/);
    expect(results.text.stdout).toContain("a: changed (1 -> 2)\n    new scripts: run.sh\n");
  });

  test("json has findings, scores and the change", () => {
    expect(JSON.parse(results.json.stdout)).toMatchObject({
      summary: { skills: 2, errors: 1 },
      findings: [{ rule: "spec/yaml", severity: "error", file: "my café, 1/b/SKILL.md", line: 3 }],
      skills: [
        { id: "a", score: 90, level: "review" },
        { id: "b", score: 100, level: "clean" },
      ],
      change: { settings: [{ what: "New exclude", detail: "drafts" }] },
    });
  });

  test("github names files from the repository's top, and writes the report as the job summary", () => {
    expect(results.github.stdout).toMatch(
      /^::error title=spec\/yaml,file=team\/my café%2C 1\/b\/SKILL\.md,line=3,col=\d+::/,
    );
    expect(results.github.stdout).toContain("file=team/skillquay.yaml::New exclude: drafts");
    expect(readFileSync(summary, "utf8")).toBe(results.markdown.stdout);
  });

  test("markdown summarizes the change", () => {
    expect(results.markdown.stdout).toMatch(/\| `a` \| changed \| `1` → `2` \| \d+ \| \d+ \|/);
    expect(results.markdown.stdout).toContain("- `a`\n  - scripts: `run.sh`");
    expect(results.markdown.stdout).toMatch(/\| Together \| +\| +\| \d+ → \d+ \| \d+ → \d+ \|/);
    expect(results.markdown.stdout).toContain("- New exclude: `drafts`");
  });

  test("sarif is valid 2.1.0", () => {
    const schema = createRequire(import.meta.url)("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
    const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);
    const log = JSON.parse(results.sarif.stdout);
    validate(log);
    expect(validate.errors).toBeNull();
    expect(validate({ ...log, version: "2" })).toBe(false);

    const [{ tool, results: found }] = log.runs;
    expect(tool.driver.rules[found[0].ruleIndex].id).toBe("spec/yaml");
    expect(found[0].locations[0].physicalLocation.region).toMatchObject({ startLine: 3, endLine: 3 });
    const scoreOf = (rule) => tool.driver.rules.find(({ id }) => id === rule).properties["security-severity"];
    expect(["safety/secret", "safety/persistence", "spec/yaml"].map(scoreOf)).toEqual(["9.0", "5.0", undefined]);
    expect(found[0].locations[0].physicalLocation.artifactLocation.uri).toBe("team/my%20caf%C3%A9%2C%201/b/SKILL.md");
  });
});

describe.skipIf(process.platform === "win32")("content is data", () => {
  const secret = plantedToken();
  const hostile = `@team #1 \`\` | <img src=x> [a](www.a.test) :tada: **b** \x1b[2J ##[error]x ${secret}\n::error::x\n/merge`;
  const name = hostile.replace("/", "");
  let results = {};
  beforeAll(async () => {
    const quoted = JSON.stringify(hostile);
    const cwd = writeFiles(repositoryOf({ "a/SKILL.md": skillMd("a", { version: "1" }) }), {
      "skillquay.yaml": `waivers: [{rule: safety/secret, path: a, reason: ${quoted}}]\nexclude: [${quoted}]`,
      "a/SKILL.md": skillMd("a", { extra: `version: ${quoted}\nallowed-tools: ${quoted}\nhooks: {Stop: ${quoted}}` }),
      "a/evals/evals.json": `[${JSON.stringify(hostile.replace("[a]", "[z]").replace("a.test", "z.test"))}]`,
      [`a/${name}.sh`]: "echo\n",
      [`::error::${name}/SKILL.md`]: broken("b"),
    });
    results = await inEveryFormat(["--base", "main"], { cwd });
  });

  test.each(FORMATS)("%s has no secret, terminal escape or workflow command of the skill's", (format) => {
    const { stdout, stderr } = results[format];
    expect(stdout).toMatch(/team/);
    for (const forbidden of [secret, "\x1b", "##["]) expect(stdout + stderr).not.toContain(forbidden);
    const ours = format === "github" ? /^::(error|warning|notice) title=/ : /^$/;
    expect(stdout.split(/[\r\n]/).filter((line) => /^\s*::/.test(line) && !ours.test(line))).toEqual([]);
  });

  test("markdown keeps all of it inside code spans", () => {
    const html = new MarkdownIt({ html: true, linkify: true }).render(results.markdown.stdout);
    expect(html.replace(/<code>.*?<\/code>/g, "")).not.toMatch(/@|#1|<img|<a |:tada:|\/merge|<strong>b|`/);
    expect(html.match(/<td/g)).toHaveLength(3 * 5);
  });
});

test("the report of a huge change fits in a comment, errors first", async () => {
  const warned = Array.from({ length: 900 }, (_, number) => [`a/${number}/.env`, `A=${number}\n`]);
  const cwd = folderOf({ "a/SKILL.md": skillMd("a"), "z/SKILL.md": broken("z"), ...Object.fromEntries(warned) });
  const { stdout } = await skillquay(["lint", "--format", "markdown"], { cwd });
  expect(stdout.length).toBeLessThan(65_536);
  expect(stdout).toMatch(/### Findings\n\n- \*\*error\*\*.*And \d+ more/s);
});
