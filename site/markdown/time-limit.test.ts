import { expect, test } from "vitest";
import { withinTimeLimit } from "./time-limit.ts";

test("a regular expression that would run for ages is given up on, and later work is not harmed", () => {
  expect(withinTimeLimit(() => /(a+)+b/.test("a".repeat(80)), 50)).toBeUndefined();
  expect(withinTimeLimit(() => "done")).toBe("done");
});
