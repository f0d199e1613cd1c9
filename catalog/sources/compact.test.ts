import { expect, test } from "vitest";
import { detached } from "../base/text.ts";
import { compact, expand } from "./compact.ts";

test("a compact manifest has each shared file once, and expands to the same text", () => {
  const shared = [{ path: "tools/runbook.md", namedBy: "a/SKILL.md" }];
  const includes = [{ name: "b", files: ["b/SKILL.md"] }];
  const manifest = {
    skills: [
      { id: "a", shared, includes, releases: [{ shared: [{ ...shared[0], namedBy: "old/SKILL.md" }, ...shared] }] },
      { id: "b", shared: [] },
      { id: "c", shared, includes },
    ],
  };
  const text = JSON.stringify(manifest);
  const stored = detached(compact(manifest));
  expect(stored.items).toHaveLength(3);
  expect(JSON.stringify(expand(stored))).toBe(text);
  expect(JSON.stringify(manifest)).toBe(text);
});
