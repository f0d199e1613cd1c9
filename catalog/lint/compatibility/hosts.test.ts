import { SKILL_LIMITS, skillEntry } from "@modelcontextprotocol/server/ext/skills";
import fc from "fast-check";
import { expect, test } from "vitest";
import { yamlLines } from "../../../test/support/yaml.ts";
import { DESCRIPTION_LINE, NAME_LINE, skillText } from "../../read/lint-rules/examples.ts";
import { OpenFile } from "../../read/open-file.ts";
import { lintDraft } from "../lint-skill.ts";
import { lfs } from "../rules/portability/lfs.ts";
import { extensionObstacle } from "./hosts.ts";

test("lint names the Skills extension when, and only when, the SDK's own reader drops a skill", async () => {
  const outcomes = { taken: 0, dropped: 0 };
  const lines = fc.oneof(
    yamlLines(),
    yamlLines("  ").map((nested) => `metadata:\n${nested}`),
  );
  const agrees = fc.asyncProperty(lines, async (more) => {
    const text = skillText(`${NAME_LINE}\n${DESCRIPTION_LINE}\n${more.slice(0, -1)}`);
    const isTaken = await skillEntry("tides", { "SKILL.md": text }).then(Boolean, () => false);
    const named = lintDraft(text).filter(({ message, hint }) => `${message} ${hint}`.includes("Skills extension"));
    outcomes[isTaken ? "taken" : "dropped"]++;
    if (!isTaken) expect(named).not.toEqual([]);
    // The SDK lets through a little that is not YAML.
    else expect(named.filter(({ rule }) => rule !== "spec/yaml")).toEqual([]);
  });
  await fc.assert(agrees, { seed: 1, numRuns: 2000 });
  expect(Math.min(outcomes.taken, outcomes.dropped)).toBeGreaterThan(200);
});

test("the extension's limits are the SDK's", () => {
  const files = (count) => Array(count).fill({ size: 0 });
  expect(extensionObstacle([...files(SKILL_LIMITS.files - 1), { size: SKILL_LIMITS.bytes }])).toBeUndefined();
  expect(extensionObstacle(files(SKILL_LIMITS.files + 1))).toBe("it has more than 512 files");
  expect(extensionObstacle([{ size: SKILL_LIMITS.bytes + 1 }])).toBe("its files come to more than 16 MiB");
});

test("a file that a checkout has fetched from LFS is reported too", () => {
  const file = new OpenFile({ path: "a.png", sourcePath: "tides/a.png", lfs: true }, Buffer.alloc(2048));
  expect([...lfs.check(file)]).toMatchObject([{ file: "tides/a.png", message: expect.stringContaining("git") }]);
});
