import { expect, test } from "vitest";
import { unkeyed } from "../../catalog/cache/cached.ts";
import { skillMd } from "../../test/support/files.ts";
import { catalogOf } from "../../test/support/sources.ts";
import { changesBetween } from "./diff.ts";

async function changes(before, after) {
  const inFolder = (name, files) =>
    Object.entries({ "SKILL.md": skillMd(name), ...files }).map(([path, content]) => [`${name}/${path}`, content]);
  const catalog = await catalogOf(Object.fromEntries([...inFolder("a", before), ...inFolder("b", after)]));
  const [older, newer] = [catalog.get("a").files, catalog.get("b").files];
  return (await changesBetween({ catalog: unkeyed(catalog), older, newer, entry: "SKILL.md" })).slice(1);
}

test("lines are numbered, and the changed words of a rewritten line marked", async () => {
  const [{ hunks }] = await changes({ "n.txt": "one\nthe red buoy\n" }, { "n.txt": "zero\none\nthe green buoy" });
  const text = ({ parts }) => parts.map(({ text, marked }) => (marked ? `[${text}]` : text)).join("");
  expect(hunks.flat().map((line) => `${line.kind} ${line.number} ${text(line)}`)).toEqual([
    "added 1 zero",
    "same 2 one",
    "removed 2 the [red] buoy",
    "added 3 the [green] buoy",
  ]);
});

test("a change that has no lines to show is still named, with why", async () => {
  const found = await changes(
    { "big.txt": "a", "ends.txt": "a\n", "gone.bin": { base64: "AAE=" }, "same.txt": "a" },
    { "big.txt": "b".repeat(600_000), "ends.txt": "a\r\n", "new.txt": "", "same.txt": "a" },
  );
  expect(found.map(({ path, status, note }) => `${path} ${status}: ${note}`)).toEqual([
    "big.txt changed: The change is too large to show.",
    "ends.txt changed: Only line ends or encoding differ.",
    "gone.bin removed: A binary file.",
    "new.txt added: An empty file.",
  ]);
});

const marksOf = async (before, after) => {
  const [{ hunks }] = await changes({ "n.txt": before }, { "n.txt": after });
  return hunks.flat().flatMap(({ parts }) => parts.filter(({ marked }) => marked).map(({ text }) => text));
};

test.each([
  ["wrapped anew", "one two three\nfour five six\n", "one two\nthree four 5\nsix\n", ["five", "5"]],
  ["below a new line", "the red buoy\n", "Something else\nthe green buoy\n", ["red", "green"]],
  ["in Chinese", "把文档翻译成中文", "把文档翻译成日文", ["中", "日"]],
  ["with accents", "une belle journée", "une belle soirée", ["journée", "soirée"]],
])("only the changed words are marked in a paragraph %s", async (_, before, after, marks) => {
  expect(await marksOf(before, after)).toEqual(marks);
});
