import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { skillquay } from "./support/cli.ts";
import { folderOf, skillMd, tempFolder } from "./support/files.ts";
import { commit, git, repositoryOf, urlOf } from "./support/git.ts";

const POINTER = `version https://git-lfs.github.com/spec/v1\noid sha256:${"0".repeat(64)}\nsize 2048\n`;
const TOO_DEEP = `deep/${"a/".repeat(101)}SKILL.md`;

/** A checkout whose submodules were never fetched. */
function withSubmodules(files, ...paths) {
  const checkout = repositoryOf(files);
  for (const path of paths) git(checkout, "update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},${path}`);
  git(checkout, "commit", "--quiet", "--message", "Add submodules");
  git(checkout, "checkout", "--quiet", "--", ".");
  return checkout;
}

const OF_SOURCE = [
  "vendor-db is left out: it is a submodule that was not fetched.",
  "more is left out: it is a link to something that the source does not publish.",
  "is left out: it cannot be read (it is nested past the limit",
  "old/own is left out: ",
];
const OF_SKILL = [
  "own lacks skills/own/chart.png: only a Git LFS pointer stands in its place.",
  "own lacks skills/own/lib: it is a submodule that was not fetched.",
  "own lacks skills/own/ports.md: it is a link to something that the source does not publish.",
];

const sources = {};
const build = {};
beforeAll(async () => {
  const files = {
    "skills/own/SKILL.md": skillMd("own"),
    "skills/own/chart.png": POINTER,
    "skills/own/ports.md": { symlink: "../../../ports.md" },
    "skills/gone/SKILL.md": skillMd("gone"),
    "skills/gone/hidden-link": { symlink: "nowhere" },
    "skills/empty/SKILL.md": "",
    "old/own/SKILL.md": "",
    "drafts/hidden-draft.md": "",
    more: { symlink: "drafts/hidden-draft.md" },
    [TOO_DEEP]: skillMd("deep"),
    "skillquay.yaml": "exclude: [drafts]\nwithdrawn: { gone: Unsafe }\n",
  };
  const checkout = withSubmodules(files, "vendor-db", "skills/own/lib", "skills/gone/hidden-lib", "drafts/hidden-sub");
  const site = join(tempFolder(), "site");
  build.result = await skillquay(["build", urlOf(checkout), "--no-site", "--out", site]);
  Object.assign(sources, { folder: checkout, git: urlOf(checkout), manifest: join(site, "manifest.json") });
});

function expectNamed({ stderr }) {
  for (const omission of [...OF_SOURCE, ...OF_SKILL])
    expect(stderr.split(omission), `${omission}\n${stderr}`).toHaveLength(2);
  expect(stderr).not.toContain("hidden-");
}

describe("what a source could not supply is named once, and what it hides is not", () => {
  test("by build", () => expectNamed(build.result));

  test.each(["folder", "git", "manifest"])("by list and install, for a %s", async (kind) => {
    const cwd = tempFolder();
    expectNamed(await skillquay(["list", sources[kind]]));
    const installed = await skillquay(["install", "--all", "--from", sources[kind], "--agent", "claude"], { cwd });
    expectNamed(installed);
    expect(installed.stdout).toContain("Skipped empty: empty cannot be read");
    if (kind === "git") expectNamed(await skillquay(["update"], { cwd }));
  });

  test.each([["search", "own", "--from"], ["load", "own", "--from"], ["serve"]])("by %s", async (...args) => {
    expectNamed(await skillquay([...args, sources.git]));
  });
});

test("a source that has nothing but a submodule says so, under its scope if it has one", async () => {
  const only = urlOf(withSubmodules({ "README.md": "" }, "vendor-db"));
  const { code, stderr } = await skillquay(["list", folderOf({ "a/SKILL.md": skillMd("a") }), `acme=${only}`]);
  expect([code, stderr]).toEqual([
    0,
    expect.stringMatching(/acme: vendor-db is left out.*\nwarning: .*There are no skills/),
  ]);
  expect((await skillquay(["list", `${only}#main:vendor-db`])).stderr).toContain("submodule");
  expect((await skillquay(["list", `${only}#main:vendor-db/skills`])).stderr).toContain("submodule");
});

test("a checkout that has its submodule and its LFS content lacks nothing", async () => {
  const checkout = withSubmodules({ "a/SKILL.md": skillMd("a") }, "vendor");
  const inner = repositoryOf({ "b/SKILL.md": skillMd("b") });
  git(checkout, "clone", "--quiet", inner, "vendor");
  commit(checkout, { ".gitattributes": "*.png filter=lfs\n", "a/chart.png": "The picture itself." });
  expect(await skillquay(["list", checkout])).toMatchObject({ stdout: expect.stringMatching(/^a .*\nb /), stderr: "" });
});
