import { describe, expect, test } from "vitest";
import { lintExample } from "../../../test/support/lint.ts";
import { allRules } from "./index.ts";

/** Rules about a change need two commits, and are tested with the gate. */
const rules = allRules.filter((rule) => !rule.on?.includes("change"));

test("no two rules share an id", () => {
  expect(new Set(allRules.map(({ id }) => id)).size).toBe(allRules.length);
});

test("the skill that examples start from has no findings", async () => {
  expect(await lintExample("Find the port.")).toEqual([]);
});

describe.each(rules.map((rule) => [rule.id, rule.examples?.() ?? { fires: [], passes: [] }]))("%s", (id, examples) => {
  const findingsFor = async (example) => (await lintExample(example)).filter(({ rule }) => rule === id);

  test("has an example that fires and a look-alike that does not", () => {
    expect(examples.fires).not.toEqual([]);
    expect(examples.passes).not.toEqual([]);
  });

  test.each(examples.fires)("fires on example %#", async (example) => {
    const [finding] = await findingsFor(example);
    expect(finding, JSON.stringify(example).slice(0, 300)).toMatchObject({
      message: expect.stringMatching(/\.$/),
      hint: expect.stringMatching(/[.?]$/),
    });
  });

  test.each(examples.passes)("passes look-alike %#", async (example) => {
    expect(await findingsFor(example), JSON.stringify(example).slice(0, 300)).toEqual([]);
  });
});
