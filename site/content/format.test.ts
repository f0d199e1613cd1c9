import { expect, test } from "vitest";
import { splitLede } from "./format.ts";

const REST = `Use when ${"the tide turns, or ".repeat(20)}never.`;

test.each([
  ["Reads the tide tables of any port, e.g. brest.", " "],
  ["Reads the tide tables of any port in the world.", "\n"],
  ['Reads the tide tables when asked for "high water."', " "],
  [`${"读".repeat(30)}。`, ""],
])("a long description is led by its first sentence: %s", (lede, gap) => {
  expect(splitLede(lede + gap + REST)).toEqual([lede, REST]);
});
