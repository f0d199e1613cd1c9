import { expect, test } from "vitest";
import { lintExample } from "../../../test/support/lint.ts";
import {
  DESCRIPTION_LINE,
  NAME_LINE,
  noise,
  skillText,
  withConfig,
  withFiles,
  withFrontmatter,
  withKeys,
} from "./examples.ts";

const places = async (example) => (await lintExample(example)).map((f) => `${f.rule} ${f.file}:${f.line}:${f.column}`);

test.each([
  ["LF", (text) => text],
  ["CRLF and a byte order mark", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
])("findings have the true line and column, with %s", async (_, save) => {
  const keys = ["name:  Tides", "description: Posts to #sea", "alowed-tools: Read", "metadata:", "  a/b: 1", "  tags:"];
  const text = skillText([...keys, "    - d"].join("\n"), "é [a](gone.md)\n\nThen  rm -rf ~ it.");
  expect(await places({ "tides/SKILL.md": save(text) })).toEqual([
    "spec/name tides/SKILL.md:2:8",
    "quality/cut-description tides/SKILL.md:3:23",
    "quality/mistyped-key tides/SKILL.md:4:1",
    "spec/metadata tides/SKILL.md:6:8",
    "spec/metadata tides/SKILL.md:7:3",
    "quality/broken-link tides/SKILL.md:11:7",
    "safety/destructive-command tides/SKILL.md:13:7",
  ]);
});

test("findings about the config point into it", async () => {
  expect(await places(withConfig("title: Sea\nfeatured:\n  - tides\n  - tide\nrules:\n  spec/nam: off\n"))).toEqual([
    "quality/unknown-skill skillquay.yaml:4:5",
    "quality/unknown-rule skillquay.yaml:6:3",
  ]);
});

test.each([
  ["no frontmatter", { "tides/SKILL.md": "Find the port." }, "spec/frontmatter"],
  ["invalid YAML", withFrontmatter(NAME_LINE, "description: Use when: sailing"), "spec/yaml"],
  ["a bad name", withFrontmatter("name: Sea Tides", DESCRIPTION_LINE), "spec/name"],
  ["a long description", withFrontmatter(NAME_LINE, `description: ${"a".repeat(1025)}`), "spec/description"],
  ["a bad item among tools", withKeys("allowed-tools: [Read, [Grep]]"), "spec/optional-field"],
  ["a token", `API_TOKEN=ghp_${noise(36)}`, "safety/secret"],
  ["UTF-16", { "tides/SKILL.md": Buffer.from(`\ufeff${skillText()}`, "utf16le") }, "spec/encoding"],
  ["a side-car alone", { "tides/skill.yml": DESCRIPTION_LINE, "tides/README.md": "Go." }, "portability/sidecar-only"],
])("%s is one finding", async (_, example, rule) => {
  expect((await lintExample(example)).map((finding) => finding.rule)).toEqual([rule]);
});

test("a rule reports ten findings for a file, and counts the rest", async () => {
  const findings = await lintExample(withFiles({ "a.sh": "rm -rf ~\n".repeat(1500), "b.sh": "rm -rf ~\n" }));
  expect(findings.map(({ file }) => file)).toEqual([...Array(10).fill("tides/a.sh"), "tides/b.sh"]);
  expect(findings[9].message).toMatch(/ This file has 1,490 more like it\.$/);
});

test("severities and waivers apply to every kind of check", async () => {
  const config = [
    "featured: [knots]",
    "rules: { quality/broken-link: error, quality/unknown-skill: off }",
    "waivers: [{ rule: safety/destructive-command, path: a.sh, reason: A sample }]",
  ];
  const files = withFiles({ "a.sh": "rm -rf ~", "b.sh": "rm -rf ~" }, "[a](gone.md)");
  expect(await lintExample({ ...files, "skillquay.yaml": config.join("\n") })).toMatchObject([
    { rule: "quality/broken-link", severity: "error" },
    { rule: "safety/destructive-command", severity: "warning", file: "tides/b.sh" },
  ]);
});

// A pattern whose time grew with the square of a line would take hours over these, and so time out.
const MiB = 1024 * 1024;

const UNITS = [
  "a",
  " ",
  "](",
  "](a",
  "`",
  "<!--",
  "://a",
  "ghp_",
  "\u202b\u05d0",
  "\u200b",
  "\u{e0041}",
  "\x1b[",
  "> ",
];

test.each([...UNITS, "curl ", "tar . ", "send tokens to ", "\0a"])(
  "an enormous line of nothing but %j is scanned to its end",
  async (unit) => {
    const findings = await lintExample(
      withFiles({ "notes.md": `[a](b.md) ${unit.repeat(MiB / unit.length)}\nrm -rf ~` }),
    );
    expect(findings).toContainEqual(expect.objectContaining({ rule: "safety/destructive-command", line: 2 }));
  },
);
