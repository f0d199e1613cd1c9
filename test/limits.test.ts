import { truncateSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { allRules } from "../catalog/lint/rules/index.ts";
import { limits } from "../schema/limits.ts";
import { skillquay } from "./support/cli.ts";
import { folderOf, skillMd } from "./support/files.ts";
import { repositoryOf, urlOf } from "./support/git.ts";
import { plantedToken } from "./support/secrets.ts";

const MiB = 1024 * 1024;
const HEAP_MIB = 128;
const REPORT_MEMORY = new URL("support/report-memory.mjs", import.meta.url);

/** Past the cap on its heap the command dies, and past the test's time limit the test fails. */
async function capped(...args) {
  const env = { NODE_OPTIONS: `--max-old-space-size=${HEAP_MIB} --import=${REPORT_MEMORY}` };
  const { stdout, stderr } = await skillquay([...args, "--format", "json"], { env });
  const [, peak] = /peak KiB: (\d+)/.exec(stderr) ?? expect.fail(stderr.slice(0, 2000));
  return { result: JSON.parse(stdout), peak: Number(peak) * 1024 };
}

const idsOf = (skills) => skills.map(({ id }) => id);
const messagesAbout = (findings, name) =>
  findings.filter(({ file }) => file.split(/[./]/)[0] === name).map(({ message }) => message);
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const zip = (files) =>
  Buffer.from(zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, Buffer.from(text)]))));
const skill = (name, options) => ({ [`${name}/SKILL.md`]: skillMd(name, options) });
const neighbours = { ...skill("aardvark"), ...skill("zebra") };

/** Each skill's name, and what a finding about it must say. */
function expectCauses(findings, causes) {
  for (const [name, cause] of Object.entries(causes)) {
    expect.soft(messagesAbout(findings, name).join("\n"), name).toContain(cause);
  }
}

test("sizes are refused from the listing, before a byte is read", async () => {
  const sizes = {
    "long/SKILL.md": limits.fileBytes,
    "file/data": limits.fileBytes + 1,
    "archive.zip": limits.fileBytes + 1,
    ...Object.fromEntries(times(4, (place) => [`total/${place}`, limits.fileBytes])),
  };
  const empty = Object.fromEntries(Object.keys(sizes).map((path) => [path, ""]));
  const folder = folderOf({ ...neighbours, ...skill("file"), ...skill("total"), ...empty });
  const { peak: idle } = await capped("lint", folder);
  for (const [path, size] of Object.entries(sizes)) truncateSync(join(folder, path), size);

  const { result, peak } = await capped("lint", folder);
  expectCauses(result.findings, { long: "2 MiB", file: "64 MiB", archive: "64 MiB", total: "256 MiB" });
  expect(idsOf(result.skills)).toEqual(["aardvark", "zebra"]);
  expect(peak - idle).toBeLessThan(limits.fileBytes / 2);
});

test("no skill's text stays in memory once it is read", async () => {
  const body = "x\u00e9 \u2014 ".repeat(MiB / 8);
  const skills = times(HEAP_MIB, (n) => skill(`long-${n}`, { body }));
  const { result } = await capped("list", folderOf(Object.assign({}, ...skills)));
  expect(JSON.stringify(result)).toContain(`long-${HEAP_MIB - 1}`);
});

describe("one bad skill never hides another", () => {
  /** An archive whose listing gives this size for each member but its SKILL.md. */
  function claiming(size, members, content = "0".repeat(MiB)) {
    const archive = zip({
      "SKILL.md": skillMd("bomb"),
      ...Object.fromEntries(times(members, (n) => [`${n}.txt`, content])),
    });
    const headers = [...archive.toString("latin1").matchAll("PK\x01\x02")];
    for (const { index } of headers.slice(1)) archive.writeUInt32LE(size, index + 24);
    return archive;
  }
  const zipped = (name, files) => zip({ "SKILL.md": skillMd(name), ...files });
  const archives = {
    "huge.zip": claiming(2 ** 32 - 2, 1),
    "wide.zip": claiming(limits.fileBytes, 4, ""),
    "lying.zip": claiming(10, 1),
    "many.zip": zipped("many", Object.fromEntries(times(limits.skillFiles, (n) => [`f${n}`, ""]))),
    "nested.zip": zip(
      Object.fromEntries([
        ...times(90, (n) => [`${"a/".repeat(n)}SKILL.md`, skillMd(`nested-${n}`)]),
        [`${"a/".repeat(90)}shared.txt`, "0".repeat(3 * MiB)],
      ]),
    ),
    "climbing.zip": zipped("climbing", { "../up": "" }),
    "climbing-windows.zip": zipped("climbing-windows", { "a\\..\\..\\up": "" }),
    "absolute.zip": zipped("absolute", { "/up": "" }),
    "cut.skill": zipped("cut").subarray(0, 80),
    "deep.zip": zipped("deep", { [`${"a/".repeat(30_000)}end`]: "" }),
  };

  const levels = times(30, (n) => `k${n + 1}: &k${n + 1} [*k${n}, *k${n}, *k${n}]`);
  const yaml = {
    ...skill("frontmatter", { description: "x".repeat(limits.frontmatterBytes) }),
    ...skill("blank", { extra: `${"\n".repeat(60_000)}a: b` }),
    ...skill("laughs", { extra: `k0: &k0 x\n${levels.join("\n")}` }),
    ...skill("aliases", { extra: `tags: [${times(1000, (n) => `&a${n} x, *a${n}`)}]` }),
    ...skill("circle", { extra: "loop: &loop [*loop]" }),
    ...skill("brackets", { extra: `a: ${"[".repeat(30_000)}${"]".repeat(30_000)}` }),
    ...skill("dashes", { extra: `a:\n${"- ".repeat(30_000)}x` }),
    ...skill("sidecar"),
    "sidecar/skill.json": `{"a": ${"[".repeat(30_000)}${"]".repeat(30_000)}}`,
  };

  const doubling = times(30, (n) => ["x", "y"].map((name) => [`d${n}/${name}`, { symlink: `../d${n + 1}` }]));
  const links = {
    ...skill("loop"),
    "loop/a": { symlink: "b" },
    "loop/b": { symlink: "a" },
    ...skill("inward"),
    "inward/self": { symlink: "." },
    ...skill("doubling"),
    "doubling/d": { symlink: "../d0" },
    ...Object.fromEntries(doubling.flat()),
    "d30/end": "",
  };

  test.for([
    {
      kind: "archives",
      files: archives,
      served: ["deep"],
      causes: {
        huge: "64 MiB",
        wide: "256 MiB",
        lying: "too many bytes",
        many: "10,000 files",
        nested: "256 MiB",
        climbing: "invalid relative path",
        "climbing-windows": "invalid relative path",
        absolute: "absolute path",
        cut: "not a sound zip",
        deep: "100 folders",
      },
    },
    {
      kind: "YAML",
      files: yaml,
      served: ["aliases", "brackets", "circle", "dashes", "laughs", "sidecar"],
      causes: {
        frontmatter: "64 KiB",
        blank: "1000 blank lines",
        laughs: "alias count",
        aliases: "100 aliases",
        circle: "its own holder",
        brackets: "100 levels",
        dashes: "100 levels",
        sidecar: "100 levels",
      },
    },
    {
      kind: "links",
      files: links,
      served: ["inward", "loop"],
      causes: { loop: "left out", inward: "leads back", doubling: "10,000 files" },
    },
  ])("$kind, from a folder and from git", async ({ files, served, causes }) => {
    const checkout = repositoryOf({ ...neighbours, ...files });
    const [linted, listed] = await Promise.all([capped("lint", checkout), capped("list", urlOf(checkout))]);
    expectCauses(linted.result.findings, causes);
    expect(idsOf(linted.result.skills)).toEqual(["aardvark", ...served, "zebra"]);
    expect(idsOf(listed.result)).toEqual(["aardvark", ...served, "zebra"]);
    expect(Math.max(linted.peak, listed.peak)).toBeLessThan(2 * HEAP_MIB * MiB);
  });
});

// A pattern whose time grew with the square of a line would take hours over these.
test("enormous lines, and millions of faults, are scanned to their end", async () => {
  const filled = (unit, size) => unit.repeat(size / unit.length);
  const examples = allRules.flatMap((rule) => Object.values(rule.examples?.() ?? {}).flat());
  const short = examples.filter((example) => typeof example === "string" && example.length < 200);
  // Cut short, an example starts a match that then fails.
  const starts = short.map((example) => example.slice(0, 0.7 * example.length).replace(/[\n|;`.]/g, " "));
  const texts = {
    "every-rule.md": starts.map((start) => filled(`${start} `, (2 * MiB) / starts.length)).join(""),
    "faults.txt": filled("a\u200b", 4 * MiB),
    "line-ends.txt": filled("\r", 8 * MiB),
    "links.md": filled("[a](b.md)", 4 * MiB),
    "latin-1.csv": Buffer.alloc(16 * MiB, "caf\xe9, ", "latin1"),
  };
  const ending = Buffer.from(`\n${plantedToken()}\n`);
  const files = Object.entries(texts).map(([name, text]) => [
    `big/${name}`,
    Buffer.concat([Buffer.from(text), ending]),
  ]);

  const { result } = await capped("lint", folderOf({ ...neighbours, ...skill("big"), ...Object.fromEntries(files) }));
  const withSecret = result.findings.filter(({ rule }) => rule === "safety/secret").map(({ file }) => file);
  expect(withSecret).toEqual(files.map(([path]) => path).sort());
  expect(messagesAbout(result.findings, "big").join()).toContain("at least 1,990 more");
});
