import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { suggestSkills } from "../catalog/search/prompt/suggest.ts";
import { rankSkills } from "../catalog/search/search.ts";
import { findingsOf } from "./support/change.ts";
import { skillquay } from "./support/cli.ts";
import { folderOf, skillMd } from "./support/files.ts";
import { repositoryOf } from "./support/git.ts";
import { asSource, catalogOf, open, SOURCE_KINDS } from "./support/sources.ts";

const FILES = {
  "skillquay.yaml": "exclude: [secretive/evals]\n",
  "tides/SKILL.md": skillMd("tides", { description: "Predicts tides. Not for ferry timetables." }),
  "tides/evals/evals.json": JSON.stringify({
    evals: [
      { prompt: "will the causeway flood tonight" },
      { prompt: "lighthouse opening hours", should_trigger: false },
    ],
  }),
  "mooring/SKILL.md": skillMd("mooring", { description: "Books a berth." }),
  "mooring/evals.json": { text: "" },
  "knots/SKILL.md": "---\nname: knots\ndescription: Ties knots.\nwhen_to_use: When a hammock sags.\n---\nPull.\n",
  "flags/SKILL.md": skillMd("flags", { description: "Reads flags." }),
  "flags/Evals.json": `\ufeff${JSON.stringify({ should_trigger: ["decode this pennant"], should_not_trigger: ["bunting"] })}`,
  "secretive/SKILL.md": skillMd("secretive", { description: "Plans voyages." }),
  "secretive/evals/evals.json": JSON.stringify([{ query: "smuggle the rum" }]),
};

test.each(SOURCE_KINDS)("a %s has the examples and when_to_use that it publishes, and no others", async (kind) => {
  const catalog = await open(await asSource(kind, repositoryOf(FILES)));
  const found = {};
  for (const query of ["causeway", "pennant", "hammock", "lighthouse", "bunting", "smuggle"]) {
    found[query] = (await rankSkills(catalog, query, 5)).map(({ id }) => id).join();
  }
  expect(found).toEqual({
    causeway: "tides",
    pennant: "flags",
    hammock: "knots",
    lighthouse: "",
    bunting: "",
    smuggle: "",
  });
  expect(await suggestSkills(catalog, "is the causeway going to flood?")).toMatchObject([{ skill: { id: "tides" } }]);
});

test("new starts seven prompts, which count for nothing until they are replaced", async () => {
  const cwd = folderOf({ "skills/tides/SKILL.md": skillMd("tides") });
  await skillquay(["new", "knots", "--description", "Ties knots."], { cwd });
  const text = readFileSync(join(cwd, "skills/knots/evals/evals.json"), "utf8");
  expect(
    JSON.parse(text)
      .evals.map((each) => each.should_trigger ?? true)
      .join(),
  ).toBe("true,true,true,true,true,false,false");
  expect((await (await open(cwd)).searchIndex()).skillsWithExamples).toBe(0);
});

test("the examples of docs/authoring.md pass the gate, and bring up their skill for another request", async () => {
  const page = readFileSync(new URL("../docs/authoring.md", import.meta.url), "utf8");
  const added = {
    "rotate-keys/SKILL.md": /```markdown\n(.*?)```/s.exec(page)[1],
    "rotate-keys/evals/evals.json": /```json\n(.*?)```/s.exec(page)[1],
  };
  expect(await findingsOf("search", [FILES], added)).toEqual([]);
  const hits = await suggestSkills(await catalogOf({ ...FILES, ...added }), "a token leaked in slack");
  expect(hits).toMatchObject([{ skill: { id: "rotate-keys" } }]);
});

describe("search --explain", () => {
  const source = folderOf(FILES);
  const explain = async (...args) => (await skillquay(["search", "--from", source, "--explain", ...args])).stdout;

  test("says which skill came close, on which words, how far off it is, and what would help", async () => {
    expect(await explain("my dinghy needs a berth and some diesel in Falmouth")).toMatchInlineSnapshot(`
      "This prompt brings up no skill.
      No skill has these words: dinghy, diesel, falmouth.

      mooring is not suggested.
        Its fit is -1.71, and 2.25 is needed: about 1 more matching word.
        In its name, description or tags: berth
        Not in it: dinghy, diesel, falmouth

      What would help:
      - If mooring should come up, add this prompt to its evals/evals.json. It has 0 examples, and five work well.
      - Or use these words in its description, where they suit it: dinghy, diesel, falmouth.
      - To bring up another skill, add this prompt to that skill's evals/evals.json, or use the prompt's words in its description.
      "
    `);
  });

  test.each([
    ["will the causeway flood tonight", "Without that one, as the gate tests it, the skill does not come up."],
    ["ferry timetables", "tides is not suggested, because its description rules this out."],
    ["don't use the tides skill", "tides is not suggested, because the prompt refuses it."],
    ["<task-notification>tides</task-notification>", "This is a notice from the agent"],
  ])("on %j", async (prompt, line) => {
    expect(await explain(prompt)).toContain(line);
  });

  test("gives the same as JSON", async () => {
    expect(JSON.parse(await explain("the causeway may flood", "--format", "json"))).toMatchObject({
      suggested: ["tides"],
      candidates: [{ id: "tides", verdict: "fits", words: { examples: ["causeway", "flood"] }, exampleCount: 1 }],
    });
  });
});
