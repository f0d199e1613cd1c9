import { describe, expect, test } from "vitest";
import { findingsOf } from "../../test/support/change.ts";
import { skillMd } from "../../test/support/files.ts";
import { ordinal } from "../lint/rules/search/wording.ts";

const PROMPT = "roll back the canary release in production";
const skill = (name, description, body = "Follow the runbook.\n") => ({
  [`${name}/SKILL.md`]: skillMd(name, { description, body }),
});
const evals = (name, ...cases) => ({ [`${name}/evals/evals.json`]: JSON.stringify({ evals: cases }, null, 2) });
const rival = skill("rollback", "Roll back a canary release in production.", "Roll back the canary release.\n");

const catalog = {
  ...skill("deploy", "Ships a release of the web service. Use when asked to ship."),
  ...skill("invoices", "Writes invoices for customers. Use at the end of the month."),
  ...skill("tides", "Reads tide tables. Use when planning a sail."),
  ...evals("deploy", { prompt: PROMPT }),
};

const found = (files, before = catalog) => findingsOf("search", [before], files);

describe("search/rank-drop", () => {
  test("names the new skill that takes a prompt, at its description", async () => {
    expect(await found(rival)).toMatchObject([
      {
        rule: "search/rank-drop",
        file: "rollback/SKILL.md",
        line: 3,
        message: `This change drops deploy from 1st to 2nd for "${PROMPT}", behind rollback.`,
      },
    ]);
  });

  test("fires when a skill's own edit loses the prompt", async () => {
    expect(await found(skill("deploy", "Uploads builds. Use when asked to."))).toMatchObject([
      { file: "deploy/SKILL.md", message: `This change drops deploy from 1st out of the results for "${PROMPT}".` },
    ]);
  });

  test("names the reworded description, not a rival's unrelated edit", async () => {
    const before = { ...catalog, ...skill("deploy", PROMPT, PROMPT), ...skill("rollback", "Undoes a release.") };
    const files = { ...skill("deploy", "Uploads builds."), "rollback/notes.md": "More.\n" };
    expect(await found(files, before)).toMatchObject([
      { file: "deploy/SKILL.md", message: expect.stringContaining("behind rollback") },
    ]);
  });

  test("fires when a skill stays the first hit, but is no longer suggested", async () => {
    const before = { ...catalog, ...skill("deploy", "Roll back a canary release in production.") };
    expect(await found(skill("deploy", "Uploads builds.", `${"Wait. ".repeat(900)}Release it.`), before)).toMatchObject(
      [{ rule: "search/rank-drop", line: 3, message: expect.stringContaining("no longer brings up deploy") }],
    );
  });

  test("passes a new skill about something else", async () => {
    expect(await found(skill("knots", "Ties knots. Use on a boat."))).toEqual([]);
  });

  test("passes a prompt that is meant for another skill", async () => {
    const handedOn = evals("deploy", { prompt: PROMPT, expected_output: "Should defer to the rollback skill." });
    expect(await found(rival, { ...catalog, ...handedOn })).toEqual([]);
  });

  test("counts in English", () => {
    expect([1, 2, 3, 4, 11, 12, 21, 100].map(ordinal).join(" ")).toBe("1st 2nd 3rd 4th 11th 12th 21st 100th");
  });
});

describe("search/not-found", () => {
  const unrelated = evals("tides", { prompt: "fold origami cranes" });

  test("points at a new prompt that misses its skill", async () => {
    expect(await found(unrelated)).toMatchObject([
      { rule: "search/not-found", file: "tides/evals/evals.json", line: 4 },
    ]);
  });

  test("passes a new prompt that finds it", async () => {
    expect(await found(evals("tides", { prompt: "read the tide table" }))).toEqual([]);
  });

  describe("for a new skill", () => {
    const knots = skill("knots", "Ties knots. Use on a line.");
    const LONE = "my hammock keeps slipping off the line";

    test("points at an example that brings it up only by being indexed, even if it is there twice", async () => {
      const message = expect.stringContaining(`The example "${LONE}" does not bring up knots`);
      expect(await found({ ...knots, ...evals("knots", "tie a knot", LONE, LONE) })).toMatchObject([
        { rule: "search/not-found", file: "knots/evals/evals.json", line: 4, message },
        { line: 5 },
      ]);
    });

    test("passes examples that bring each other up", async () => {
      expect(await found({ ...knots, ...evals("knots", LONE, "the hammock is slipping again") })).toEqual([]);
    });

    test("passes one that is manual-only", async () => {
      const manual = knots["knots/SKILL.md"].replace("---\n", "---\ndisable-model-invocation: true\n");
      expect(await found({ "knots/SKILL.md": manual, ...evals("knots", LONE) })).toEqual([]);
    });
  });

  test("passes an old prompt that never did", async () => {
    expect(await found({ "tides/notes.md": "More.\n" }, { ...catalog, ...unrelated })).toEqual([]);
  });
});

describe("search/false-match", () => {
  const before = { ...catalog, ...evals("tides", { query: "sailing knots for a boat", should_trigger: false }) };
  const withKnots = { ...before, ...skill("ropes", "Coils ropes. Use on a boat.") };

  test("fires when a description grows to take a prompt that is not for it", async () => {
    const greedy = skill("tides", "Sailing knots for a boat, and tide tables.");
    expect(await found(greedy, { ...withKnots, ...skill("tides", "Reads tide tables.") })).toMatchObject([
      { rule: "search/false-match", file: "tides/SKILL.md" },
    ]);
  });

  test("fires when an unrelated prompt starts to bring up a skill that was already its first hit", async () => {
    const unrelated = evals("tides", { prompt: "plan a picnic with lemonade and sandwiches", should_trigger: false });
    const greedy = skill("tides", "Plan a picnic by the tides, with lemonade and sandwiches.");
    expect(await found(greedy, { ...catalog, ...unrelated })).toMatchObject([
      {
        rule: "search/false-match",
        file: "tides/SKILL.md",
        line: 3,
        message: expect.stringMatching(/^This change makes the unrelated prompt "plan a picnic.*" bring up tides\./),
      },
    ]);
  });

  test("passes a near miss for which the skill is only a weak first hit", async () => {
    const nearMiss = evals("knots", { prompt: "sell my boat to a dealer in Portugal", should_trigger: false });
    expect(await found({ ...skill("knots", "Ties knots. Use on a boat."), ...nearMiss })).toEqual([]);
  });

  test("passes an edit that leaves the prompt to others", async () => {
    expect(await found(skill("tides", "Reads tide tables and charts."), withKnots)).toEqual([]);
  });
});

describe("search/evals", () => {
  const broken = { "tides/evals/evals.json": '{\n  "evals": [oops]\n}' };

  test("points at the fault in a malformed file", async () => {
    expect(await found(broken)).toMatchObject([{ rule: "search/evals", line: 2, column: 13 }]);
  });

  test("points at each case that is skipped, among sound ones", async () => {
    const cases = [{ promt: "high water" }, { prompt: "read the tide table" }, { prompt: ["low water"] }];
    expect(await found(evals("tides", ...cases))).toMatchObject([
      { rule: "search/evals", line: 3 },
      { rule: "search/evals", line: 9 },
    ]);
  });

  test("passes a malformed file in a skill that the change leaves alone", async () => {
    expect(await found({ "invoices/notes.md": "More.\n" }, { ...catalog, ...broken })).toEqual([]);
  });
});
