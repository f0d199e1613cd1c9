import { expect, test } from "vitest";
import { catalogOf } from "../../test/support/sources.ts";
import { skillText, withFiles } from "../read/lint-rules/examples.ts";
import { lintDraft, lintServed } from "./lint-skill.ts";

test("a draft has no folder to match and no files to link to", () => {
  expect(lintDraft(skillText(undefined, "See [ports](ports.md)."))).toEqual([]);
  expect(lintDraft(skillText("name: Tides"))).toMatchObject([{ rule: "spec/description" }, { rule: "spec/name" }]);
  expect(lintDraft("")).toMatchObject([{ rule: "spec/unreadable" }]);
});

test("a served skill is linted with all its files, under their paths in the source", async () => {
  const catalog = await catalogOf(withFiles({ "run.sh": "rm -rf ~" }, "Use [it](run.sh) and [that](gone.sh)."));
  expect(await lintServed(catalog, catalog.get("tides"))).toMatchObject([
    { rule: "quality/broken-link", file: "tides/SKILL.md" },
    { rule: "safety/destructive-command", file: "tides/run.sh" },
  ]);
});
