import { expect, test } from "vitest";
import { lintExample } from "../../test/support/lint.ts";
import { plantedToken } from "../../test/support/secrets.ts";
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

test("a secret that YAML spells with escapes is found in frontmatter that is too sparse to be read", async () => {
  const escaped = plantedToken().replace(/^./, (first) => `\\x${first.charCodeAt(0).toString(16)}`);
  const notes = `---\nkey: "${escaped}"\n${"\n".repeat(1001)}other: 1\n---\nText.\n`;
  expect(await lintExample(withFiles({ "notes.md": notes }))).toContainEqual(
    expect.objectContaining({ rule: "safety/secret", file: "tides/notes.md", line: 2 }),
  );
});
