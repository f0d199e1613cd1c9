import { expect, test } from "vitest";
import { skillMd } from "../../test/support/files.ts";
import { catalogOf } from "../../test/support/sources.ts";
import { changesBetween } from "./diff.ts";

async function changes(before, after) {
  const inFolder = (name, files) =>
    Object.entries({ "SKILL.md": skillMd(name), ...files }).map(([path, content]) => [`${name}/${path}`, content]);
  const catalog = await catalogOf(Object.fromEntries([...inFolder("a", before), ...inFolder("b", after)]));
  return (await changesBetween(catalog, catalog.get("a"), catalog.get("b"))).slice(1);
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
