import { readdirSync, readFileSync, statSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { skillMd, writeFiles } from "../../../test/support/files.ts";
import { catalogOf } from "../../../test/support/sources.ts";
import { hexOf } from "../../base/digest.ts";
import { cachedCopyOf } from "./cached-copy.ts";

const catalog = await catalogOf({ "a/SKILL.md": skillMd("a"), "a/run.sh": { text: "echo a\n", executable: true } });
const skill = catalog.resolve("a");

test("calls at once get one whole copy, under the digest", async () => {
  const folders = await Promise.all([1, 2, 3].map(() => cachedCopyOf(catalog, skill)));
  const release = join(process.env.SKILLQUAY_CACHE_DIR, "skills", hexOf(skill.digest));
  expect(new Set(folders)).toEqual(new Set([join(release, "a")]));
  expect([readdirSync(release), readdirSync(folders[0]).sort()]).toEqual([["a"], ["SKILL.md", "run.sh"]]);
});

test.each([
  ["changed", { "run.sh": { text: "echo b\n", executable: true } }],
  ["missing", { "run.sh": null }],
  ["added", { "json.py": "" }],
  ["no longer executable", { "run.sh": "echo a\n" }],
])("a copy with a file %s is replaced", async (_, damage) => {
  writeFiles(await cachedCopyOf(catalog, skill), damage);
  const folder = await cachedCopyOf(catalog, skill);
  expect(readdirSync(folder).sort()).toEqual(["SKILL.md", "run.sh"]);
  expect(readFileSync(join(folder, "run.sh"), "utf8")).toBe("echo a\n");
  expect(Boolean(statSync(join(folder, "run.sh")).mode & 0o100)).toBe(process.platform !== "win32");
});

test("a sound copy stays where it is, and is marked as used", async () => {
  const folder = writeFiles(await cachedCopyOf(catalog, skill), { "__pycache__/a.pyc": "" });
  utimesSync(dirname(folder), 0, 0);
  await cachedCopyOf(catalog, skill);
  expect(readdirSync(folder)).toContain("__pycache__");
  expect(statSync(dirname(folder)).mtimeMs).toBeGreaterThan(0);
});
