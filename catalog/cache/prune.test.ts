import { existsSync, readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { tempFolder, writeFiles } from "../../test/support/files.ts";
import { cached } from "./cached.ts";
import { entryName } from "./entries.ts";
import { prune } from "./prune.ts";

const MEBIBYTE = "x".repeat(2 ** 20);
const DAY = 24;

let cache = "";
beforeEach(() => {
  cache = tempFolder();
  vi.stubEnv("SKILLQUAY_CACHE_DIR", cache);
});
afterEach(() => vi.unstubAllEnvs());

/** An entry that was last used some hours ago. Gives back whether it is still there. */
function put(path, hours, inside = "") {
  writeFiles(cache, { [path + inside]: MEBIBYTE });
  const usedAt = new Date(Date.now() - hours * 3_600_000);
  utimesSync(join(cache, path), usedAt, usedAt);
  return () => existsSync(join(cache, path));
}

const survivorsOf = (entries) => Object.keys(entries).filter((name) => entries[name]());

test("what has gone unused for 30 days goes, as does what a kill left, and nothing that is not ours", () => {
  const entries = {
    oldDownload: put(`downloads/${entryName(1)}`, 31 * DAY),
    oldRepository: put(`git/${entryName(1)}.abc.tip`, 31 * DAY, "/.git/HEAD"),
    oldSkill: put(`skills/${entryName(1)}`, 31 * DAY, "/name/SKILL.md"),
    halfClone: put("git/.skillquay-tmp-old", 2, "/.git/HEAD"),
    cloning: put("git/.skillquay-tmp-new", 0, "/.git/HEAD"),
    recent: put(`downloads/${entryName(2)}`, 29 * DAY),
    usersSkill: put("skills/my-skill", 99 * DAY, "/SKILL.md"),
    usersFile: put(entryName(1), 99 * DAY),
  };
  prune();
  expect(survivorsOf(entries)).toEqual(["cloning", "recent", "usersSkill", "usersFile"]);
});

test("past the limit the least recently used goes first, but not what may be in use", () => {
  const entries = {
    skillInUse: put(`skills/${entryName(1)}`, 20, "/name/SKILL.md"),
    older: put(`downloads/${entryName(1)}`, 10),
    newer: put(`downloads/${entryName(2)}`, 5),
    repositoryInUse: put(`git/${entryName(1)}.abc.tip`, 0.5, "/.git/HEAD"),
  };
  vi.stubEnv("SKILLQUAY_CACHE_MIB", "3");
  prune();
  expect(survivorsOf(entries)).toEqual(["skillInUse", "newer", "repositoryInUse"]);
  vi.stubEnv("SKILLQUAY_CACHE_MIB", "1");
  prune();
  expect(survivorsOf(entries)).toEqual(["skillInUse", "repositoryInUse"]);
});

test("a process that keeps writing keeps the cache within its limit", async () => {
  vi.stubEnv("SKILLQUAY_CACHE_MIB", "4");
  for (let n = 0; n < 20; n++) await cached(() => Buffer.from(MEBIBYTE), n);
  expect(readdirSync(join(cache, "derived"))).toHaveLength(3);
});
