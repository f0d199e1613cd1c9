import { expect, test } from "vitest";
import { MAX_TRACKED_CLIENTS, RateLimit } from "./rate-limit.ts";

test("a minute's allowance may be spent at once, and comes back evenly", () => {
  const limit = new RateLimit(3);
  expect([0, 0, 0, 0].map((now) => limit.take("a", now))).toEqual([0, 0, 0, 20]);
  expect(limit.take("b", 0)).toBe(0);
  expect([15_000, 20_000, 20_000].map((now) => limit.take("a", now))).toEqual([5, 0, 20]);
});

test("a quiet hour earns no more than a minute's allowance", () => {
  const limit = new RateLimit(2);
  limit.take("a", 0);
  expect([1, 2, 3].map(() => limit.take("a", 3_600_000))).toEqual([0, 0, 30]);
});

test("among endless clients the quiet are forgotten, and the busy are not", () => {
  const limit = new RateLimit(1);
  limit.take("quiet", 0);
  for (let client = 0; client < 3 * MAX_TRACKED_CLIENTS; client++) {
    limit.take(String(client), 0);
    limit.take("busy", 0);
  }
  expect(limit.take("quiet", 0)).toBe(0);
  expect(limit.take("busy", 0)).toBe(60);
});
