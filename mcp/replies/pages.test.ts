import fc from "fast-check";
import { expect, test } from "vitest";
import { jsonBytes, splitPages } from "./pages.ts";

const FAMILY = "👨‍👩‍👧";
const pieces = fc.constantFrom(
  "a",
  "word ",
  "\n",
  "\r\n",
  '"',
  "\\",
  "\t",
  "\x1b",
  "é",
  "e\u0301",
  "技能",
  "😀",
  FAMILY,
);
const texts = fc.array(pieces, { maxLength: 400, size: "max" }).map((parts) => parts.join(""));
const rooms = fc.integer({ min: 24, max: 300 });
const SEEDED = { seed: 2640, numRuns: 300 };

const characters = (text) => [...new Intl.Segmenter().segment(text)].map(({ segment }) => segment);

test("pages join exactly to the text, and each fits its room", () => {
  const anyText = fc.oneof(texts, fc.string({ unit: "binary", maxLength: 400, size: "max" }));
  const property = fc.property(anyText, rooms, (text, room) => {
    const pages = splitPages(text, room);
    expect(pages.join("")).toBe(text);
    expect(pages.filter((page) => jsonBytes(page) > room || !page.isWellFormed())).toEqual([]);
  });
  fc.assert(property, SEEDED);
});

test("no character is split: not an accent, an emoji or a CRLF", () => {
  const property = fc.property(texts, rooms, (text, room) => {
    expect(splitPages(text, room).flatMap(characters)).toEqual(characters(text));
  });
  fc.assert(property, SEEDED);
});

test("a page ends with a line, unless that would leave it half empty", () => {
  expect(splitPages("one two\nthree four\nfive", 24)).toEqual(["one two\nthree four\n", "five"]);
  expect(splitPages(`a\n${"b".repeat(12)}`, 10)).toEqual(["a\nbbbbbbb", "bbbbb"]);
});

test("Chinese is counted in bytes", () => {
  expect(splitPages("技能目录", 7)).toEqual(["技能", "目录"]);
});

test("an endless run of accents is still cut", () => {
  expect(splitPages(`e${"\u0301".repeat(50)}`, 30)).toHaveLength(4);
});

test("empty text is one page", () => {
  expect(splitPages("", 10)).toEqual([""]);
});
