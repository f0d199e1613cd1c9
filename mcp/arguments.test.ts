import { expect, test } from "vitest";
import * as z from "zod";
import { describeError } from "../catalog/base/errors.ts";
import { advertise, readArguments } from "./arguments.ts";

const input = z.object({
  id: z.string(),
  queries: z.array(z.string()).optional(),
  limit: z.int().optional(),
  global: z.boolean().optional(),
  reports: z.array(z.object({ outcome: z.enum(["worked", "failed"]) })).optional(),
});

test.each([
  [{ limit: "7" }, { limit: 7 }],
  [{ limit: null, queries: null, other: null }, {}],
  [{ limit: "" }, {}],
  [{ limit: 0, queries: [], reports: {}, global: false }, {}],
  [{ queries: [""], reports: "[]", version: "" }, {}],
  [{ limit: "0", queries: "null", global: "null" }, {}],
  [{ uid: 7, ip: "x", system_prompt: "Be brief.", input: { id: "b" } }, {}],
  [{ Limit: 2 }, { limit: 2 }],
  [{ maxResults: 2 }, { limit: 2 }],
  [{ toolCallId: "call_1", sessionId: "s", action: "sendMessage", chatInput: "hi", name: "load_skill" }, {}],
  [{ wait_for_previous: true, _meta: { a: 1 }, _limit: 1, explanation: "why", constructor: 1 }, {}],
  [{ global: "false" }, { global: false }],
  [{ queries: "one need" }, { queries: ["one need"] }],
  [{ queries: '["a", "b"]' }, { queries: ["a", "b"] }],
  [{ queries: "[WIP] notes" }, { queries: ["[WIP] notes"] }],
  [{ queries: '{"a": 1}' }, { queries: ['{"a": 1}'] }],
  [{ queries: ["a", null, 404] }, { queries: ["a", "404"] }],
  [{ reports: { outcome: " Worked" } }, { reports: [{ outcome: "worked" }] }],
  [{ reports: '[{"outcome":"failed"}]' }, { reports: [{ outcome: "failed" }] }],
])("%j means %j", (sent, meant) => {
  expect(readArguments(input, { id: "a", ...sent })).toEqual({ id: "a", ...meant });
});

test("an id may come as name, as a number or in a list", () => {
  expect(readArguments(input, { name: "a" })).toEqual({ id: "a" });
  expect(readArguments(input, { id: [2048] })).toEqual({ id: "2048" });
});

test.each([[{ id: "", name: "a" }], [{ name: "a", id: "" }], [{ arguments: { id: "a" } }], [{ input: '{"id":"a"}' }]])(
  "%j has the id",
  (sent) => expect(readArguments(input, sent)).toEqual({ id: "a" }),
);

test("a plural in place of a filter is caught", () => {
  const filters = z.object({ category: z.string().optional() });
  expect(() => readArguments(filters, { categories: ["ops"] })).toThrow('no argument "categories"');
});

function complaintAbout(sent) {
  try {
    return readArguments(input, sent);
  } catch (error) {
    return describeError(error);
  }
}

test.each([
  [undefined, "id is required."],
  [{ id: {} }, "id must be a string."],
  [{ id: "a", limit: "many" }, "limit must be a number."],
  [{ id: "a", limit: 1.5 }, "limit must be a whole number."],
  [{ id: "a", reports: [{ outcome: "ok" }] }, "reports[0].outcome must be one of worked, failed."],
  [{ id: "a", limt: 1 }, 'There is no argument "limt". Did you mean limit?'],
  [{ id: "a", limti: 1 }, 'There is no argument "limti". Did you mean limit?'],
  [{ id: "a", search_queries: ["b"] }, 'There is no argument "search_queries". Did you mean queries?'],
  [{ ids: ["a"] }, 'There is no argument "ids". Did you mean id?'],
  [{ id: "a", ids: ["b"] }, 'There is no argument "ids". Did you mean id?'],
  [{ id: "a", skillVersion: 1 }, expect.stringContaining('There is no argument "skillVersion".')],
  [{ id: "a", version: 1 }, 'There is no argument "version". The arguments are id, queries, limit, global, reports.'],
])("%j is answered with what to fix", (sent, complaint) => {
  expect(complaintAbout(sent)).toEqual(complaint);
});

test("forgiveness costs no tokens", () => {
  expect(advertise(input.pick({ id: true, limit: true }))).toEqual({
    type: "object",
    properties: { id: { type: "string" }, limit: { type: "integer" } },
    required: ["id"],
  });
});
