import { expect, test } from "vitest";
import { catalogIdOf } from "../install/connected/catalog-id.ts";
import { parseSpec } from "../sources/parse-spec.ts";
import { isOurName, isSecretName, serverNameFor, tokenVariableFor } from "./names.ts";

const idOf = (typed) => catalogIdOf(parseSpec(typed));

test("the spellings of one repository are one catalog, and anything else is another", () => {
  const spellings = [
    "https://github.com/acme/skills",
    "https://user:secret@GitHub.com/Acme/skills.git/",
    "git+https://github.com/acme/skills.git#v2",
    "git@github.com:acme/skills.git",
    "ssh://git@github.com:22/acme/skills",
  ];
  expect(new Set(spellings.map(idOf)).size).toBe(1);
  const others = ["https://github.com/acme/skills#main:ops", "https://gitlab.com/acme/skills", "acme/skills"];
  const jobs = ["a", "b"].map((job) => `https://example.com/manifest.json?job=${job}`);
  expect(new Set([spellings[0], ...others, ...jobs].map(idOf)).size).toBe(6);
});

test.each([
  ["https://github.com/anthropics/skills", "skills-anthropics-"],
  ["git@example.com:acme/team-skills.git", "skills-team-"],
  ["https://skills.acme.com/manifest.json", "skills-acme-"],
  ["https://github.com/a/knowledge-work-plugins", "skills-knowledge-work-"],
  ["http://127.0.0.1:3000/mcp", "skills-"],
  ["/技能", "skills-"],
])("%s is called %s…", (typed, start) => {
  const [shared, own, others] = [undefined, "a", "b"].map((secret) => serverNameFor(idOf(typed), secret));
  expect([shared.slice(0, -4), own.slice(0, -6)]).toEqual([start, start]);
  expect(own).not.toBe(others);
  expect([shared, own].map((name) => [isOurName(name), isSecretName(name)])).toEqual([
    [true, false],
    [true, true],
  ]);
});

test("servers with like addresses have different variables for their tokens", () => {
  expect(tokenVariableFor("https://skills.example.com/mcp/")).toBe("SKILLS_TOKEN_SKILLS_EXAMPLE_COM");
  const like = ["a.b.com/mcp", "a-b.com/mcp", "a.b/com/mcp", "a.b.com:8443/mcp", "a.b.com/team/mcp"];
  expect(new Set(like.map((address) => tokenVariableFor(`https://${address}`))).size).toBe(like.length);
});
