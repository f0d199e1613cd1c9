import { expect, test } from "vitest";
import { parseEvals } from "./evals.ts";

const read = (value) => parseEvals(JSON.stringify(value)).prompts.map(({ text, shouldFind }) => [text, shouldFind]);

test.each([
  [
    {
      skill_name: "x",
      evals: [
        { id: 1, prompt: "yes" },
        { prompt: "no", expected_output: "Should defer to y." },
      ],
    },
  ],
  [
    [
      { query: "yes", should_trigger: true },
      { query: "no", should_trigger: false },
    ],
  ],
  [{ test_cases: [{ input: "yes" }, 7, null, { prompt: " " }, { question: "no", shouldTrigger: "false" }] }],
  [{ scenarios: [{ Prompt: "yes" }, { user_prompt: "no", "Should-Trigger": "False" }] }],
  [{ should_trigger: ["yes"], should_not_trigger: ["no"], tags: ["other"] }],
])("reads %j", (value) => {
  expect(read(value)).toEqual([
    ["yes", true],
    ["no", false],
  ]);
});

test("reads a lone case", () => {
  expect(read({ skills: ["x"], query: "yes", expected_behavior: ["works"] })).toEqual([["yes", true]]);
});

test("an empty list is no problem", () => {
  expect(parseEvals('{"evals": []}')).toEqual({ prompts: [], problems: [] });
});

test.each([
  ["", /not valid JSON/],
  ["null", /no case/],
  ['{"evals": [{"ask": "x"}]}', /no text under "prompt"/],
  ['[{"prompt": "x", "should_trigger": "no"}]', /neither true nor false/],
  ["[".repeat(100_000), /nested too deeply/],
  [JSON.stringify(Array(201).fill("x")), /first 200/],
  [" ".repeat(3_000_000), /limit of 2 MiB/],
])("says what is wrong with bad input %#", (text, reason) => {
  expect(parseEvals(text).problems[0].reason).toMatch(reason);
});
