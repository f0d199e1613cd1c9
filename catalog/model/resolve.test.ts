import { expect, test } from "vitest";
import { catalogInMemory } from "../../test/support/search-catalog.ts";
import { describeError } from "../base/errors.ts";

const skills = ["tdd", "vendor/tdd", "vendor/lint", "a/deploy", "b/deploy", "vendor/audit", "vendor/scan"];
const catalog = catalogInMemory(
  skills.map((id) => ({ id, version: "1.0.0" })),
  {
    unavailable: [
      { id: "audit", cause: "withheld", reason: "a secret" },
      { id: "team/scan", cause: "withheld", reason: "a secret" },
      { id: "team/gone", cause: "removed", reason: "unused" },
    ],
  },
);

function answerTo(reference) {
  try {
    return catalog.resolve(reference).id;
  } catch (error) {
    return describeError(error);
  }
}

test.each([
  ["/tdd", "tdd"],
  ["$TDD", "tdd"],
  ["/vendor/tdd", "vendor/tdd"],
  ["lint", "vendor/lint"],
  ["/lint@1.0.0", "vendor/lint"],
  ["deploy", 'No skill has the id "deploy". Use a full id: a/deploy, b/deploy.'],
  ["other/lint", 'No skill has the id "other/lint". Use a full id: vendor/lint.'],
  ["audit", "audit is withheld: a secret."],
  ["scan", 'No skill has the id "scan". Use a full id: vendor/scan.'],
  ["gone", "team/gone was removed: unused."],
])("%s gives %s", (reference, answer) => {
  expect(answerTo(reference)).toBe(answer);
});
