import { expect, test } from "vitest";
import { Memo } from "./memo.ts";

/** Runs a loop over the items, and gives the ids of those that had to be derived. */
async function derivedAmong(name, items, isReusable) {
  const [memo, derived] = [new Memo(name), []];
  for (const [id, text] of items) {
    memo.startItem(id);
    expect(await memo.get(text, () => derived.push(id) && text.toUpperCase(), isReusable)).toBe(text.toUpperCase());
  }
  memo.save();
  return derived;
}

const items = Array.from({ length: 200 }, (_, index) => [`id-${index}`, `text ${index}`]);

test("only an item that changed is derived again, and its old value is not kept", async () => {
  expect(await derivedAmong("edit", items)).toHaveLength(200);
  expect(await derivedAmong("edit", items.with(77, ["id-77", "edited"]))).toEqual(["id-77"]);
  expect(await derivedAmong("edit", items)).toEqual(["id-77"]);
});

test("a value that is turned down is derived again", async () => {
  await derivedAmong("refusal", items);
  expect(await derivedAmong("refusal", items, (value) => value !== "TEXT 5")).toEqual(["id-5"]);
});
