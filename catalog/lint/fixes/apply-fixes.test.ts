import { chmodSync, readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { folderOf, tempFolder, writeFiles } from "../../../test/support/files.ts";
import { yamlLines } from "../../../test/support/yaml.ts";
import { DESCRIPTION_LINE, NAME_LINE, skillText, withFiles } from "../../read/lint-rules/examples.ts";
import { listFolder } from "../../tree/disk.ts";
import { lintTree } from "../lint-source.ts";
import { fixFolder } from "./apply-fixes.ts";

const FILE = "tides/SKILL.md";
const read = (folder, path = FILE) => readFileSync(join(folder, path), "utf8");
const lint = async (folder) => lintTree(await listFolder(folder));
const withLines = (lines) =>
  skillText(`${NAME_LINE}\n${lines.includes("description:") ? "" : `${DESCRIPTION_LINE}\n`}${lines}`);
const BROKEN = withLines("description: Use when: sailing");
const FIXED = withLines('description: "Use when: sailing"');

const SAVINGS = [
  (text) => text,
  (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`,
  (text) => text.replace("\n", "\r\n"),
];

test.each([
  [
    "# why\ndescription: Use when: sailing\n\nlicense:   MIT # ours",
    '# why\ndescription: "Use when: sailing"\n\nlicense:   MIT # ours',
  ],
  ['description: "Say "hi" twice"', 'description: "Say \\"hi\\" twice"'],
  ['description: "this" or "that"', 'description: "\\"this\\" or \\"that\\""'],
  [
    "description: Reads tides.\n  Use when: sailing\nlicense: MIT",
    'description: "Reads tides. Use when: sailing"\nlicense: MIT',
  ],
  ["description: 'Reads\n  tides.' # why", 'description: "Reads tides." # why'],
  ["argument-hint: [port] [day]", 'argument-hint: "[port] [day]"'],
  ["argument-hint: [port]", 'argument-hint: "[port]"'],
  ["paths:\n  - docs\n  - *.md", 'paths:\n  - docs\n  - "*.md"'],
  ["metadata:\n\tauthor: Harbour", "metadata:\n  author: Harbour"],
  ["metadata:\n  version: 1.10 # keep\n  beta: true", 'metadata:\n  version: "1.10" # keep\n  beta: "true"'],
  ["metadata:\n  tags:\n    - sea\n    - 1.10\n  category: a", 'metadata:\n  tags: "sea, 1.10"\n  category: a'],
  ["metadata: { version: 2, tags: [a, b] }", 'metadata: { version: "2", tags: "a, b" }'],
  ["description: a: b\nmetadata:\n  version: 2", 'description: "a: b"\nmetadata:\n  version: "2"'],
])("fixes %j and no other byte", async (before, after) => {
  for (const save of SAVINGS) {
    const folder = folderOf({ [FILE]: save(withLines(before)) });
    expect(await fixFolder(folder)).not.toEqual([]);
    expect(read(folder)).toBe(save(withLines(after)));
    expect((await lint(folder)).findings).toEqual([]);
  }
});

test.each([
  ["a broken list", withLines("tags: [sea, boats")],
  ["an item that may be a mapping", withLines("steps:\n  - run: a: b")],
  ["a key indented too far", withLines("license: MIT\n  version: 2")],
  ["a repeated key", withLines("license: MIT\nlicense: a: b")],
  ["what may be a comment", withLines("description: Use when: sailing # reviewed")],
  ["a cut description", withLines("description: Posts to #sea")],
  ["a list with comments", withLines("metadata:\n  tags:\n    - sea # first\n    - boats")],
  ["a tag with a comma", withLines('metadata:\n  tags: ["sea, open", boats]')],
  ["other programs' metadata", withLines("metadata:\n  internal: true\n  bins: [jq]\n  host:\n    a: 1")],
  ["Latin-1", Buffer.from(withLines("description: Café: open"), "latin1")],
  ["UTF-16 with no mark", Buffer.from(BROKEN, "utf16le")],
  ["damaged UTF-16", Buffer.from(`\ufeff${BROKEN}\ud800`, "utf16le")],
])("leaves %s alone", async (_, content) => {
  const folder = folderOf({ [FILE]: content });
  expect(await fixFolder(folder)).toEqual([]);
  expect(readFileSync(join(folder, FILE))).toEqual(Buffer.from(content));
});

test("one run converts, renames and fixes a file, and says so", async () => {
  const folder = folderOf({ "tides/skill.md": Buffer.from(`\ufeff\n${BROKEN}`, "utf16le") });
  expect((await fixFolder(folder)).map(({ rule, file }) => `${rule} ${file}`)).toEqual([
    "spec/encoding tides/skill.md",
    "portability/skill-file-case tides/skill.md",
    `spec/yaml ${FILE}`,
    `spec/frontmatter ${FILE}`,
  ]);
  expect(readdirSync(join(folder, "tides"))).toEqual(["SKILL.md"]);
  expect(read(folder)).toBe(FIXED);
});

test.each(["README.md", "SKILL.md"])("writes frontmatter from a side-car beside a bare %s", async (name) => {
  const folder = folderOf({ "tides/skill.yaml": "name: Tide Tables\ndescription: a: b\n", [`tides/${name}`]: "Go.\n" });
  await fixFolder(folder);
  expect(read(folder)).toBe('---\nname: tides\ndescription: "a: b"\n---\n\nGo.\n');
  expect(readdirSync(join(folder, "tides"))).toContain(name);
  expect((await lint(folder)).findings).toEqual([]);
});

test("fixes only the part asked for, and nothing waived or excluded", async () => {
  const config = "exclude: [a/old]\nwaivers: [{ rule: spec/yaml, path: a/kept, reason: Vendored }]";
  const skills = Object.fromEntries(["a/new", "a/old", "a/kept", "b"].map((path) => [`${path}/${FILE}`, BROKEN]));
  const folder = folderOf({ ...skills, "skillquay.yaml": config });
  expect(await fixFolder(folder, "a")).toMatchObject([{ file: `a/new/${FILE}` }]);
});

describe.skipIf(process.platform === "win32")("on a disk with modes and links", () => {
  test("keeps a file's mode", async () => {
    const folder = folderOf({ [FILE]: BROKEN });
    chmodSync(join(folder, FILE), 0o750);
    await fixFolder(folder);
    expect([read(folder), statSync(join(folder, FILE)).mode & 0o777]).toEqual([FIXED, 0o750]);
  });

  test("fixes the file behind a link within the folder, and keeps the link", async () => {
    const folder = folderOf({ "guide.md": BROKEN, [FILE]: { symlink: "../guide.md" } });
    await fixFolder(folder);
    expect([read(folder, "guide.md"), readlinkSync(join(folder, FILE))]).toEqual([FIXED, "../guide.md"]);
  });

  test("never writes through a link out of the folder", async () => {
    const notes = Buffer.from("\ufeffNotes", "utf16le");
    const outside = folderOf({ [FILE]: BROKEN, "notes.md": notes });
    const folder = folderOf({
      ...withFiles({ "notes.md": { symlink: join(outside, "notes.md") } }),
      linked: { symlink: join(outside, "tides") },
      "knots/skill.yaml": DESCRIPTION_LINE,
      "knots/README.md": "Go.",
      "knots/SKILL.md": { symlink: join(outside, "new.md") },
    });
    expect(await fixFolder(folder)).toEqual([]);
    expect(readdirSync(outside)).toEqual(["notes.md", "tides"]);
    expect([read(outside), readFileSync(join(outside, "notes.md"))]).toEqual([BROKEN, notes]);
  });
});

test("fixing keeps a skill's meaning, comments and line ends, adds no error, and is idempotent", async () => {
  const folder = tempFolder();
  const lines = fc.oneof(
    yamlLines(),
    yamlLines("  ").map((nested) => `metadata:\n${nested}`),
  );
  const served = ({ reading }) => reading.skills.map(({ digest, files, findings, ...fields }) => fields);
  const comments = (text) => text.match(/^# note/gm);
  let fixedCount = 0;
  const holds = fc.asyncProperty(lines, fc.constantFrom(...SAVINGS.slice(0, 2)), async (more, save) => {
    const text = save(withLines(more.slice(0, -1)));
    writeFiles(folder, { [FILE]: text });
    const before = await lint(folder);
    const fixed = await fixFolder(folder);
    const result = read(folder);
    if (fixed.length === 0) return void expect(result).toBe(text);
    fixedCount++;
    const after = await lint(folder);
    expect(served(after)).toEqual(served(before));
    expect(after.findings.filter(({ rule }) => rule === "spec/yaml")).toEqual([]);
    expect(save(result.replace(/^\ufeff|\r/g, ""))).toBe(result);
    expect(comments(result)).toEqual(comments(text));
    expect(await fixFolder(folder)).toEqual([]);
  });
  await fc.assert(holds, { seed: 1, numRuns: 400 });
  expect(fixedCount).toBeGreaterThan(25);
});
