import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { byDigest, cached, hashed, LoopCache, unkeyed } from "./cached.ts";

/** Runs a loop over the items, and gives the texts that had to be derived. */
async function derivedAmong(name, items, conditions) {
  const [cache, derive] = [new LoopCache(name), vi.fn((text) => text.toUpperCase())];
  for (const [id, text] of items) {
    cache.startItem(id);
    expect(await cache.get(derive, text, conditions)).toBe(text.toUpperCase());
  }
  cache.save();
  return derive.mock.calls.flat();
}

const items = Array.from({ length: 200 }, (_, index) => [`id-${index}`, `text ${index}`]);

test("only an item that changed is derived again, and its old value is not kept", async () => {
  expect(await derivedAmong("edit", items)).toHaveLength(200);
  expect(await derivedAmong("edit", items.with(77, ["id-77", "edited"]))).toEqual(["edited"]);
  expect(await derivedAmong("edit", items)).toEqual(["text 77"]);
});

test("a value that may not be stored or reused is derived again", async () => {
  await derivedAmong("refusal", items, { isStorable: (value) => value !== "TEXT 4" });
  const isReusable = (value) => value !== "TEXT 5";
  expect(await derivedAmong("refusal", items, { isReusable })).toEqual(["text 4", "text 5"]);
});

test("a value is found by its function and by all of its input", async () => {
  let calls = 0;
  const [count, countToo] = [
    function count() {
      return ++calls;
    },
    function countToo() {
      return ++calls;
    },
  ];
  const input = (path, rule) => ({
    file: byDigest({ path, digest: "d", bytes: Buffer.from(String(calls)) }),
    shared: hashed({ rule }),
    progress: unkeyed(calls),
  });
  const results = [];
  for (const [derive, ...parts] of [
    [count, "a", 1],
    [count, "a", 1],
    [count, "b", 1],
    [count, "a", 2],
    [countToo, "a", 1],
  ])
    results.push(await cached(derive, input(...parts)));
  expect(results).toEqual([1, 1, 2, 3, 4]);
});

test.each([[Buffer.from([1, 0, 10])], [Buffer.alloc(0)], [{ text: "潮\n" }]])(
  "%j comes back as it was",
  async (value) => {
    const derive = vi.fn(() => value);
    expect([await cached(derive, [value]), await cached(derive, [value])]).toEqual([value, value]);
    expect(derive).toHaveBeenCalledOnce();
  },
);

test("each cached function is declared at the top of a module, where it sees only its input", () => {
  const root = join(import.meta.dirname, "../..");
  const texts = ["catalog", "mcp", "site"]
    .flatMap((folder) => readdirSync(join(root, folder), { recursive: true }).map((path) => join(root, folder, path)))
    .filter((path) => /(?<!\.test)\.ts$/.test(path))
    .map((path) => readFileSync(path, "utf8"))
    .filter((text) => text.includes("/cache/cached.ts"));
  const calls = texts.flatMap((text) =>
    Array.from(text.matchAll(/(?:\bcached|[cC]ache\.get)\(\s*([^,]*),/g), ([, name]) => ({ name, text })),
  );
  const isClosure = ({ name, text }) =>
    !/^\w+$/.test(name) || new RegExp(`^ +(async )?(function|const|let) ${name}\\b`, "m").test(text);
  expect(calls.length).toBeGreaterThan(10);
  expect(calls.filter(isClosure).map(({ name }) => name)).toEqual([]);
});
