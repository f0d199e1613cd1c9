import { homedir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderOf, skillMd, writeFiles } from "../../test/support/files.ts";
import { commit, git, repositoryOf, urlOf } from "../../test/support/git.ts";
import { plantedToken } from "../../test/support/secrets.ts";
import { asSource, open, SOURCE_KINDS } from "../../test/support/sources.ts";
import { defaultScope } from "../model/scope.ts";
import { searchCatalog } from "../search/search.ts";
import { openCatalog } from "./open-catalog.ts";
import { parseSpec } from "./parse-spec.ts";

const ids = (catalog) => catalog.skills.map(({ id }) => id);
const ours = { "deploy/SKILL.md": skillMd("deploy", { body: "Ours." }) };
const theirs = { "deploy/SKILL.md": skillMd("deploy", { body: "Theirs, with zeppelins." }) };

test.each(SOURCE_KINDS)("an additional %s joins under its scope, in one ranking, and renames nothing", async (kind) => {
  const additional = { location: await asSource(kind, repositoryOf(theirs)), scope: "vendor" };
  const catalog = await openCatalog([{ location: folderOf(ours) }, additional]);
  expect(ids(catalog)).toEqual(["deploy", "vendor/deploy"]);
  expect(await catalog.readInstructions(catalog.resolve("deploy"))).toContain("Ours.");
  expect(await catalog.readInstructions(catalog.resolve("vendor/deploy"))).toContain("Theirs");
  expect(JSON.stringify(await searchCatalog(catalog, { query: "zeppelins" }))).toContain("vendor/deploy");
});

test.each(SOURCE_KINDS)("an additional %s cannot waive a safety error, though a first one can", async (kind) => {
  const leaky = { ...theirs, "leaky/SKILL.md": skillMd("leaky", { body: plantedToken() }) };
  const rule = /safety\/[\w-]+/.exec((await open(folderOf(leaky))).manifest.unavailable[0].reason)[0];
  const waiver = `waivers:\n  - { rule: ${rule}, path: leaky, reason: Revoked }\n`;
  const location = await asSource(kind, repositoryOf({ ...leaky, "skillquay.yaml": waiver }));
  expect(ids(await open(location))).toContain("leaky");
  const merged = await openCatalog([{ location: folderOf(ours) }, { location, scope: "vendor" }]);
  expect(() => merged.resolve("vendor/leaky")).toThrow("withheld");
});

test("a local config names sources by ref and sub-folder, and may feature their skills", async () => {
  const vendor = repositoryOf({ "public/a/SKILL.md": skillMd("a"), "private/b/SKILL.md": skillMd("b") });
  git(vendor, "tag", "v1");
  commit(vendor, { "public/c/SKILL.md": skillMd("c") });
  const sources = `sources:\n  - { source: "${urlOf(vendor)}", scope: vendor, ref: v1, path: public }\n  - source: ../team\n`;
  const root = folderOf({ "hub/skillquay.yaml": `featured: [vendor/a]\n${sources}`, "team/d/SKILL.md": skillMd("d") });
  const catalog = await open(join(root, "hub"));
  expect(ids(catalog)).toEqual(["team/d", "vendor/a"]);
  expect(catalog.manifest.featured).toEqual(["vendor/a"]);
  expect(catalog.sourceOf(catalog.resolve("vendor/a"))).toMatchObject({
    path: "public",
    commit: git(vendor, "rev-parse", "v1"),
  });
});

test("a remote config can name no additional source", async () => {
  const local = folderOf({ "private/SKILL.md": skillMd("private") });
  const remote = repositoryOf({ ...ours, "skillquay.yaml": `sources:\n  - source: ${JSON.stringify(local)}\n` });
  const warnings = [];
  expect(ids(await open(urlOf(remote), { onWarning: (text) => warnings.push(text) }))).toEqual(["deploy"]);
  expect(warnings).toEqual([expect.stringContaining("ignored")]);
});

test("two sources with one scope are refused", async () => {
  const location = folderOf(ours);
  await expect(openCatalog([{ location }, { location }, { location }])).rejects.toThrow("Two sources have the scope");
});

test("an edit is seen at the next opening, and never served under the old digest", async () => {
  const folder = folderOf(ours);
  const before = await open(folder);
  writeFiles(folder, theirs);
  await expect(before.readInstructions(before.resolve("deploy"))).rejects.toThrow("does not match its digest");
  const after = await open(folder);
  expect(await after.readInstructions(after.resolve("deploy"))).toContain("Theirs");
  expect(after.revision).not.toBe(before.revision);
});

test.each([
  ["https://example.com/acme/skills.git", "acme"],
  ["git@example.com:acme/ops-tools.git", "ops-tools"],
  ["https://acme.github.io/skills/manifest.json", "acme"],
  ["https://secret@skills.example/manifest.json?key=secret", "skills-example"],
])("%s has the scope %s", (location, scope) => {
  expect(defaultScope(location)).toBe(scope);
});

test.each([
  [
    "vendor=git@example.com:a/b.git#v1:skills",
    { scope: "vendor", location: "git@example.com:a/b.git", ref: "v1", path: "skills" },
  ],
  ["https://example.com/a.git#:skills", { location: "https://example.com/a.git", path: "skills" }],
  ["https://example.com/manifest.json?a=b", { location: "https://example.com/manifest.json?a=b" }],
  ["team=~/skills#v1", { scope: "team", location: `${homedir()}/skills`, ref: "v1" }],
])("%s is read as typed", (typed, spec) => {
  expect(parseSpec(typed)).toEqual(spec);
});

const withDrafts = repositoryOf({
  "skillquay.yaml": [
    "exclude: [skills/drafts/]",
    "withdrawn: { recalled@1.0: It leaks. }",
    "packs: { inside: { skills: [deploy] }, across: { skills: [deploy, other] } }",
  ].join("\n"),
  "skills/deploy/SKILL.md": skillMd("deploy"),
  "skills/recalled/SKILL.md": skillMd("recalled", { version: "1.0" }),
  "skills/drafts/idea/SKILL.md": skillMd("idea"),
  "elsewhere/other/SKILL.md": skillMd("other"),
});

test.each(SOURCE_KINDS)("a sub-folder of a %s still obeys its catalog's config", async (kind) => {
  const catalog = await openCatalog([{ location: await asSource(kind, withDrafts), path: "skills" }]);
  expect(catalog.skills).toMatchObject([{ id: "deploy", path: "skills/deploy" }]);
  expect(catalog.manifest.packs).toMatchObject([{ name: "inside" }]);
});

test("a folder is a part of the catalog around it, unless that serves nothing from it", async () => {
  expect(ids(await open(join(withDrafts, "skills")))).toEqual(["deploy"]);
  expect(ids(await open(join(withDrafts, "skills/drafts")))).toEqual(["idea"]);
  await expect(openCatalog([{ location: urlOf(withDrafts), path: "skills/drafts" }])).rejects.toThrow(
    "all are excluded",
  );
});

test("a folder that the catalog reaches through a link still obeys its config", async () => {
  const root = repositoryOf({
    "skillquay.yaml": "paths: [.claude/skills]\nexclude: [drafts/]",
    ".claude/skills": { symlink: "../skills" },
    "skills/deploy/SKILL.md": skillMd("deploy"),
    "skills/drafts/idea/SKILL.md": skillMd("idea"),
  });
  expect(ids(await open(join(root, "skills")))).toEqual(["deploy"]);
});

test("a withdrawal holds in a folder where the skill has no namesake, and so a shorter id", async () => {
  const root = repositoryOf({
    "skillquay.yaml": "withdrawn: { billing/deploy@1.0: It leaks. }",
    "billing/deploy/SKILL.md": skillMd("deploy", { version: "1.0" }),
    "ops/deploy/SKILL.md": skillMd("deploy", { version: "1.0", body: "Other steps." }),
  });
  const billing = await open(join(root, "billing"));
  expect(() => billing.resolve("deploy")).toThrow("was withdrawn: It leaks.");
  expect(ids(await open(join(root, "ops")))).toEqual(["deploy"]);
});
