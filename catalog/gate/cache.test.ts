import { rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { folderOf, skillMd, tempFolder, writeFiles } from "../../test/support/files.ts";
import { plantedToken } from "../../test/support/secrets.ts";
import { catalogOf } from "../../test/support/sources.ts";
import { lintTree } from "../lint/lint-source.ts";
import { openTree } from "../sources/tree/open-tree.ts";
import { listFolder } from "../tree/disk.ts";
import { lintPath } from "./gate.ts";
import { scoresOf } from "./scores.ts";

/** Makes every file old enough for its stamp to be trusted. */
const waitAMinute = () => vi.setSystemTime(Date.now() + 60_000);

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

async function answerOf(folder, cache) {
  vi.stubEnv("SKILLQUAY_CACHE_DIR", cache);
  const { findings, skills, scores } = await lintPath(folder);
  return { findings, skills, scores: await scores() };
}

test("the cache changes no answer: lint follows each edit that reaches a skill from outside it", async () => {
  const body = "Follow [the style](../../style.md), and read `../../tools/run.md`.";
  const alike = (name, steps) => skillMd(name, { description: "Ties knots. Use when mooring.", body: steps });
  const folder = folderOf({
    "plugin/skills/tides/SKILL.md": skillMd("tides", { body }),
    "plugin/.claude-plugin/plugin.json": '{ "name": "sea" }',
    "knots/SKILL.md": alike("knots", "Make a loop."),
    "hitches/SKILL.md": skillMd("hitches", { body: "Make a loop." }),
  });
  const cache = tempFolder();
  waitAMinute();
  let before = await answerOf(folder, cache);
  for (const edit of [
    { "plugin/style.md": "Be brief.", "plugin/tools/run.md": "Wait." },
    { "plugin/tools/run.md": "#!/bin/sh\n" },
    { "plugin/style.md": plantedToken() },
    { "skillquay.yaml": "exclude: [style.md]" },
    { "skillquay.yaml": "exclude: [style.md]\nrules: { quality/broken-link: error }" },
    { "skillquay.yaml": "exclude: [style.md, plugin.json]" },
    { "hitches/SKILL.md": alike("hitches", "Make a loop.") },
    { "hitches/SKILL.md": alike("hitches", "Pull it tight.") },
  ]) {
    writeFiles(folder, edit);
    const warm = await answerOf(folder, cache);
    expect(warm, JSON.stringify(edit)).toEqual(await answerOf(folder, tempFolder()));
    expect(warm, JSON.stringify(edit)).not.toEqual(before);
    before = warm;
  }
});

/** As lint reads it, and as a source does. */
async function versionsIn(tree) {
  const results = [(await lintTree(tree)).reading, (await openTree(tree, {}, {}, {})).manifest];
  return results.map(({ skills }) => skills[0]?.version);
}

test("a skill whose files have the same stamps is not read again", async () => {
  const folder = folderOf({ "tides/SKILL.md": skillMd("tides", { version: "1" }) });
  const tree = await listFolder(folder);
  waitAMinute();
  await versionsIn(tree);
  rmSync(join(folder, "tides"), { recursive: true });
  expect(await versionsIn(tree)).toEqual(["1", "1"]);
});

test("an edit within one tick of the file system's clock is seen", async () => {
  const folder = folderOf({ "tides/SKILL.md": skillMd("tides", { version: "1" }) });
  vi.setSystemTime(Date.now());
  const tree = await listFolder(folder);
  await versionsIn(tree);
  writeFiles(folder, { "tides/SKILL.md": skillMd("tides", { version: "2" }) });
  expect(await versionsIn(tree)).toEqual(["2", "2"]);
});

test("an edit that keeps a file's size and modification time is seen", async () => {
  const folder = folderOf({ "tides/SKILL.md": skillMd("tides", { version: "1" }) });
  const file = join(folder, "tides/SKILL.md");
  utimesSync(file, 1000, 1000);
  waitAMinute();
  await versionsIn(await listFolder(folder));
  const { ctimeMs } = statSync(file);
  writeFiles(folder, { "tides/SKILL.md": skillMd("tides", { version: "2" }) });
  do utimesSync(file, 1000, 1000);
  while (statSync(file).ctimeMs === ctimeMs);
  expect(await versionsIn(await listFolder(folder))).toEqual(["2", "2"]);
});

test("a score follows a skill's files, whatever digest a manifest claims for it", async () => {
  vi.stubEnv("SKILLQUAY_CACHE_DIR", tempFolder());
  async function scoreOf(files) {
    const catalog = await catalogOf({ "tides/SKILL.md": skillMd("tides"), ...files });
    const skill = { ...catalog.get("tides"), digest: `sha256:${"0".repeat(64)}` };
    return (await scoresOf([skill], (wanted) => catalog.readFiles(wanted))).get("tides");
  }
  expect(await scoreOf({ "tides/run.sh": "true\n" })).not.toEqual(await scoreOf({}));
});

test("a search after a lint parses no skill again, and gets none of lint's findings", async () => {
  const folder = folderOf({ "tides/SKILL.md": skillMd("tides", { body: "See [the ports](gone.md). [TODO: more]" }) });
  const tree = await listFolder(folder);
  const served = async () => (await openTree(tree, {}, {}, {})).manifest.skills;
  waitAMinute();
  vi.stubEnv("SKILLQUAY_CACHE_DIR", tempFolder());
  const cold = await served();
  vi.stubEnv("SKILLQUAY_CACHE_DIR", tempFolder());
  expect((await lintTree(tree)).findings).toHaveLength(2);
  rmSync(join(folder, "tides"), { recursive: true });
  expect(await served()).toEqual(cold);
  expect(cold).toMatchObject([{ id: "tides" }]);
});

test("a skill that becomes internal leaves a warm catalog, and comes back", async () => {
  const folder = folderOf({ "knots/SKILL.md": skillMd("knots") });
  waitAMinute();
  for (const internal of [false, true, false]) {
    const text = `---\nname: tides\ndescription: Reads tides.\nmetadata: { internal: ${internal} }\n---\nGo.\n`;
    writeFiles(folder, { "tides/SKILL.md": text });
    const { reading } = await lintTree(await listFolder(folder));
    expect(reading.skills.map(({ id }) => id)).toEqual(internal ? ["knots"] : ["knots", "tides"]);
  }
});
