import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { digestOf } from "../../catalog/base/digest.ts";
import { skillquay } from "../support/cli.ts";
import { skillMd, tempFolder, writeFiles } from "../support/files.ts";
import { commit, repositoryOf } from "../support/git.ts";

const LINKS = "See [knots](../knots/SKILL.md), [the notes](notes.md), `run.py` and ![a chart](chart.svg).";
const svg = (width) => `<svg xmlns="http://www.w3.org/2000/svg" width="${width}"/>`;

async function build(source, out, cache) {
  const { code, stderr } = await skillquay(["build", source, "--out", out], { env: { SKILLQUAY_CACHE_DIR: cache } });
  expect(code, stderr).toBe(0);
  const entries = readdirSync(out, { recursive: true, withFileTypes: true });
  const paths = entries.map((entry) => [join(entry.parentPath, entry.name), entry.isFile()]);
  return Object.fromEntries(
    paths.map(([path, isFile]) => [relative(out, path), isFile && digestOf(readFileSync(path))]),
  );
}

test("the cache changes no answer: a rebuilt site has the same bytes as a cold build", async () => {
  const source = repositoryOf(
    { "tides/SKILL.md": skillMd("tides", { version: "1", body: LINKS }), "skillquay.yaml": "history: all" },
    {
      "tides/SKILL.md": skillMd("tides", { version: "2", body: LINKS }),
      "tides/chart.svg": svg(1),
      "tides/guide.md": LINKS,
      "knots/SKILL.md": skillMd("knots", { body: "A bowline." }),
    },
  );
  const [out, cache] = [tempFolder(), tempFolder()];
  let before = await build(source, out, cache);
  // No edit touches the instructions of tides, and each changes its page.
  for (const edit of [
    { "tides/notes.md": "Notes.", "tides/run.py": "print(1)", "tides/chart.svg": svg(2) },
    {
      "tides/run.py": { text: "print(1)", executable: true },
      "knots/SKILL.md": skillMd("knots", { body: "A hitch." }),
    },
    { "knots/SKILL.md": skillMd("knots", { extra: "metadata: { requires: tides }" }) },
    { "skillquay.yaml": "history: all\ntitle: Harbour\npacks: { sea: { skills: [tides] } }" },
    { "skillquay.yaml": "history: all\nexclude: [knots/, notes.md]\nwithdrawn: { tides@1: Wrong. }" },
  ]) {
    writeFiles(source, edit);
    const [warm, cold] = await Promise.all([build(source, out, cache), build(source, tempFolder(), tempFolder())]);
    expect(warm).toEqual(cold);
    expect(warm).not.toEqual(before);
    before = warm;
  }
});

test("a rebuild writes again a page that was changed or deleted in the output folder", async () => {
  const source = repositoryOf({ "tides/SKILL.md": skillMd("tides"), "knots/SKILL.md": skillMd("knots") });
  const [out, cache] = [tempFolder(), tempFolder()];
  const before = await build(source, out, cache);
  writeFiles(out, { "skills/tides/index.html": "Damaged.", "skills/tides/stray.txt": "" });
  rmSync(join(out, "skills/knots/index.html"));
  expect(await build(source, out, cache)).toEqual(before);
});

test("a commit leaves the pages of the other skills as they were", async () => {
  const source = repositoryOf({ "tides/SKILL.md": skillMd("tides"), "knots/SKILL.md": skillMd("knots") });
  const before = await build(source, tempFolder(), tempFolder());
  commit(source, { "knots/notes.md": "Notes." });
  const after = await build(source, tempFolder(), tempFolder());
  const hasChanged = (id) => before[join("skills", id, "index.html")] !== after[join("skills", id, "index.html")];
  expect(["tides", "knots"].filter(hasChanged)).toEqual(["knots"]);
});
