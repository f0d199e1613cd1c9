import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { contrastOf, HARDEST_BACKGROUNDS, readable } from "./brand.ts";

const { light, dark } = HARDEST_BACKGROUNDS;

test("contrast is as WCAG gives it", () => {
  expect(contrastOf("#000", "#ffffff")).toBeCloseTo(21);
  expect(contrastOf("#767676", "#fff")).toBeCloseTo(4.54);
});

test("any accent is made readable on every background of both themes", () => {
  const styles = readFileSync(new URL("../styles/base.css", import.meta.url), "utf8");
  const backgrounds = [...styles.matchAll(/--(?:paper|raised|sunken|notice): light-dark\((#\w+), (#\w+)\)/g)];
  expect(backgrounds).toHaveLength(4);
  fc.assert(
    fc.property(fc.stringMatching(/^#([0-9a-fA-F]{3}){1,2}$/), (accent) => {
      for (const [, lightBackground, darkBackground] of backgrounds) {
        expect(contrastOf(readable(accent, light), lightBackground)).toBeGreaterThanOrEqual(4.5);
        expect(contrastOf(readable(accent, dark), darkBackground)).toBeGreaterThanOrEqual(4.5);
      }
    }),
  );
});

test("an accent that is readable is kept", () => {
  expect(readable("#0b6e6e", light)).toBe("#0b6e6e");
});
