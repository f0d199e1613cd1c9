import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { snapshotOf } from "../../../test/support/connect.ts";
import { folderOf, tempFolder, writeFiles } from "../../../test/support/files.ts";
import { FileBusyError, SettingsFile } from "./settings-file.ts";

beforeAll(() => {
  const home = tempFolder();
  for (const name of ["HOME", "XDG_DATA_HOME", "LOCALAPPDATA"]) vi.stubEnv(name, home);
});

const ENTRY = { command: "skillquay", args: ["serve", 'C:\\a "b"'], env: { A: "b" } };
const PATH = ["servers", "skills"];

const open = (root, name) => new SettingsFile({ path: join(root, name), shown: name, root, isPrivate: true });

function edit(root, name, change) {
  const file = open(root, name);
  change(file);
  SettingsFile.saveAll([file]);
  return existsSync(join(root, name)) ? readFileSync(join(root, name), "utf8") : undefined;
}

function expectRoundTrip(name, original) {
  const root = folderOf({ [name]: original });
  edit(root, name, (file) => [file.set(PATH, { url: "old" }), file.set(["wait"], 5)]);
  const edited = edit(root, name, (file) => file.set(PATH, ENTRY));
  edit(root, name, (file) => expect([file.get(PATH), file.get(["wait"])]).toEqual([ENTRY, 5]));
  if (original.includes("\r\n")) expect(edited).not.toMatch(/[^\r]\n/);
  expect(edit(root, name, (file) => [file.remove(["wait"]), file.remove(PATH)])).toBe(original);
}

describe("adding a value, changing it and removing it restores the file", () => {
  test.each([
    "",
    "\n",
    "{}",
    "{ }\n",
    "{\n\n}\n",
    "// Only a comment\n",
    '{"a":1,"servers":{"other":{"args":[1,2]}}}',
    '{ "servers": { "other": { "command": "x" } } }\n',
    '{\n  "servers": {}\n}\n',
    '{\n  "servers": {\n    // None yet\n  }\n}\n',
    '{\n  "a": [1, 2] // Why\n}\n',
    '{\n  "a": 1 /* Why */, // More\n  // Last\n}\n',
    '\ufeff{\r\n\t"servers": {\r\n\t\t"other": {},\r\n\t},\r\n\t"big": 9007199254740993\r\n}\r\n',
  ])("JSON %j", (original) => expectRoundTrip("a.json", original));

  test.each([
    "",
    "# Only a comment\n",
    "model='x'",
    "a = 1\n# b = 2\n",
    "#:schema https://example.com/s.json\n\n[f]\n",
    "# About f\n[f]\nx = 1\n# Last\n\n\n",
    "[servers]\n",
    "servers = { a = { command = 'x' } }\n",
    "servers.a.command = 'x'\n[z]\n",
    "\ufeffa = 1.0\r\nbig = 9007199254740993\r\n\r\n[servers.other] # Ours\r\nat = 1979-05-27T07:32:00Z\r\n",
  ])("TOML %j", (original) => expectRoundTrip("a.toml", original));
});

test("JSON follows the file's indentation, and a comment stays beside its value", () => {
  const root = folderOf({ "a.json": '{\n\t"a": [1, 2] // Why\n}\n' });
  expect(edit(root, "a.json", (file) => file.set(["b"], { args: ["x, y", "z"] }))).toBe(
    '{\n\t"a": [1, 2], // Why\n\t"b": {\n\t\t"args": ["x, y", "z"]\n\t}\n}\n',
  );
});

test.each([
  ["a.json", '{"servers": {"skills": {}, /* Mine */ "b": 1}}', '{"servers": { /* Mine */ "b": 1}}'],
  ["a.json", '{"servers": {\n  // Mine\n  "skills": {} }}', '{"servers": {\n  // Mine\n }}'],
  [
    "a.toml",
    "x = 1\n\n[servers.skills]\na = [\n  1,\n]\n[servers.skills.env]\nb = 2\n\n# Mine\n[z]\n",
    "x = 1\n\n# Mine\n[z]\n",
  ],
  ["a.toml", 'x = """\n[servers.skills]\n"""\n[servers."skills"]\na = 1\n', 'x = """\n[servers.skills]\n"""\n'],
])("what was added around the value stays: %s %j", (name, before, after) => {
  expect(edit(folderOf({ [name]: before }), name, (file) => file.remove(PATH))).toBe(after);
});

const COMMENTED = {
  "a.json": `{"servers": { // 1
  // 2
  "skills": /* 3 */ { // 4
    "command": "old", // 5
    // 6
    "args": ["serve", // 7
      "x"],
    "url": "gone" /* 8 */ // 9
  }, // 10
  // 11
  "other": {}
}}`,
  "a.toml": `# 1
[servers.skills] # 2
# 3
command = "old" # 4
args = [ # 5
  "serve", # 6
  "x", # 7
]
url = "gone" # 8
# 9
[servers.skills.env] # 10
B = "gone"
# 11
[servers.other]
`,
  "inline.toml": `# 1
[servers] # 2
# 3
skills = { command = "old", args = ["serve", # 4
  "x"], url = "gone" } # 5
# 6
other = {} # 7
`,
  "dotted.toml": `# 1
servers.skills.command = "old" # 2
# 3
servers."skills".url = "gone" # 4
servers.other = {} # 5
`,
};

describe.each(Object.entries(COMMENTED))("every comment in and around a value stays: %s", (name, original) => {
  const commentsIn = (text) => text.match(/(#|\/[/*]) \d+/g).sort();

  test.each([
    ["a change", (file) => file.set(PATH, ENTRY), () => ({ skills: ENTRY })],
    ["a new name", (file) => file.rename(PATH, "a-b"), (before) => ({ "a-b": before })],
    ["a neighbour", (file) => file.set(["servers", "new"], ENTRY), (before) => ({ skills: before, new: ENTRY })],
    ["a removal", (file) => file.remove(PATH), () => ({})],
  ])("through %s", (_, change, expected) => {
    const root = folderOf({ [name]: original });
    const before = open(root, name).get(PATH);
    expect(commentsIn(edit(root, name, change))).toEqual(commentsIn(original));
    expect(open(root, name).get(["servers"])).toEqual({ ...expected(before), other: {} });
  });
});

describe("several files are saved all or none", () => {
  function edited(root, ...names) {
    const files = names.map((name) => open(root, name));
    for (const file of files) file.set(PATH, ENTRY);
    return files;
  }

  test.each(["a.json", "b.json", "new/c.json"])("when another program has written %s", (name) => {
    const root = folderOf({ "a.json": "{}", "b.json": "{ }" });
    const files = edited(root, "a.json", "b.json", "new/c.json", "newer/d.json");
    writeFiles(root, { [name]: '{"theirs":1}' });
    const before = snapshotOf(root);
    expect(() => SettingsFile.saveAll(files)).toThrow(FileBusyError);
    expect(snapshotOf(root)).toEqual(before);
  });

  test.each([[["a.json", "b/c.json"]], [["b/c.json", "a.json"]]])("when one of %j cannot be written", (names) => {
    const root = folderOf({ "a.json": "{}" });
    const files = edited(root, ...names);
    writeFiles(root, { b: "A file, where a folder is needed" });
    const before = snapshotOf(root);
    expect(() => SettingsFile.saveAll(files)).toThrow("b/c.json cannot be written");
    expect(snapshotOf(root)).toEqual(before);
  });
});

test("a file and folders that were made for the value go with it, and those that were there stay", () => {
  const root = tempFolder();
  edit(root, "new/deep/a.json", (file) => file.set(PATH, ENTRY));
  if (process.platform !== "win32") expect(statSync(join(root, "new/deep/a.json")).mode & 0o777).toBe(0o600);
  edit(root, "new/deep/a.json", (file) => file.remove(PATH));
  expect(existsSync(join(root, "new"))).toBe(false);

  const empty = tempFolder();
  const inEmpty = (change) => edit(join(empty, ".."), join(empty.split(/[/\\]/).at(-1), "a.toml"), change);
  inEmpty((file) => file.set(PATH, ENTRY));
  expect(inEmpty((file) => file.remove(PATH))).toBeUndefined();
  expect(existsSync(empty)).toBe(true);
});

test.each([
  ["a.json", '{\n  "a": 1\n  "b": 2\n}', "a.json:3 cannot be parsed: comma expected."],
  ["a.json", '{\n<<<<<<< HEAD\n"a": 1\n}', "a.json:2 cannot be parsed"],
  ["a.toml", "a = 1\na = 2\n", "a.toml:2 cannot be parsed: Value already defined for a."],
  ["a.json", "[]", "the top level is not an object"],
  ["a.json", '{"servers": null}', "servers is not an object"],
  ["a.toml", 'servers = "none"\n', "servers is not an object"],
  ["a.json", '{"servers": {}, "servers": {}}', "twice"],
  ["a.json", Buffer.from("\ufeff{}", "utf16le"), "is not UTF-8"],
])("%s %j is refused", (name, content, message) => {
  expect(() => edit(folderOf({ [name]: content }), name, (file) => file.set(PATH, ENTRY))).toThrow(message);
});
