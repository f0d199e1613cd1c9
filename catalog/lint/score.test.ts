import { expect, test } from "vitest";
import { capabilitiesOf } from "./capabilities/index.ts";
import { whenItRuns } from "./capabilities/kinds.ts";
import { safetyScore } from "./score.ts";

const warnings = (...names) => names.map((name) => ({ rule: `safety/${name}`, severity: "warning" }));

test.each([
  [[{ rule: "spec/name", severity: "error" }], 100, "clean"],
  [warnings("a", "a", "a"), 80, "review"],
  [warnings("a", "b"), 60, "review"],
  [warnings("a", "b", "c"), 40, "risky"],
  [warnings("a", "b", "c", "d", "e", "f"), 20, "risky"],
  [[{ rule: "safety/secret", severity: "error" }], 0, "blocked"],
])("%j scores %i", (findings, score, level) => {
  expect(safetyScore(findings, "never")).toEqual({ score, level });
});

test.each([
  ["run.sh", "echo", 90],
  [".mcp.json", '{"tides": {"command": "./serve"}}', 80],
])("a skill with %s is never clean", (path, text, score) => {
  const capabilities = capabilitiesOf({ files: [{ path, bytes: Buffer.from(text) }] });
  expect(safetyScore([], whenItRuns(capabilities))).toEqual({ score, level: "review" });
});
