import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderOf } from "../support/files.ts";
import { open, publish } from "../support/sources.ts";
import { plugin, skill } from "./support.ts";

const numbers = (count) => Array.from({ length: count }, (_, index) => index);

/** Skills that each reach all of one skill's notes. */
async function built(skills, notes) {
  const from = folderOf({
    ...plugin("kit"),
    ...skill("kit/skills/hub", `[Guide](../../guide.md) ${numbers(notes).map((at) => `[${at}](notes/${at}.md)`)}`),
    ...Object.fromEntries(numbers(notes).map((at) => [`kit/skills/hub/notes/${at}.md`, `Note ${at}.`])),
    ...Object.assign({}, ...numbers(skills).map((at) => skill(`kit/skills/s${at}`, "[Hub](../hub/SKILL.md)"))),
    "kit/guide.md": "Guide.",
  });
  const file = join(await publish(from), "manifest.json");
  const text = readFileSync(file, "utf8");
  return { from, file, size: text.length, version: JSON.parse(text).schemaVersion };
}

test("a manifest grows with its files and not with its links, and gives the same releases", async () => {
  const [few, many] = [await built(20, 100), await built(40, 100)];
  expect([few.version, many.version]).toEqual([2, 2]);
  expect((many.size - few.size) / 20).toBeLessThan(1500);
  const sharing = async (location) =>
    (await open(location)).skills.map(({ id, shared, includes = [] }) => ({ id, shared, includes }));
  const original = await sharing(few.from);
  expect(original[1].shared).toHaveLength(102);
  expect(await sharing(few.file)).toEqual(original);
});

test("one that packing would hardly shrink keeps the form that earlier releases read", async () => {
  expect((await built(5, 10)).version).toBe(1);
});
