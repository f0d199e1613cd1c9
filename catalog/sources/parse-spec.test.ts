import { describe, expect, test } from "vitest";
import { skillquay } from "../../test/support/cli.ts";
import { skillMd, tempFolder, writeFiles } from "../../test/support/files.ts";
import { commit, git, repositoryOf } from "../../test/support/git.ts";
import { hostRepository } from "../../test/support/git-http.ts";
import { projectOf } from "../../test/support/project.ts";
import { isolateEachTest } from "../../test/support/remotes.ts";
import { openCatalog } from "./open-catalog.ts";
import { parseSpec } from "./parse-spec.ts";

const page = (refAndPath, refType) => ({ page: { refAndPath, refType } });

isolateEachTest();

test.each([
  ["github.com/o/r/tree/main/skills/", "github.com/o/r", page("main/skills")],
  ["github.com/o/r/tree/v1.2", "github.com/o/r", page("v1.2")],
  ["github.com/o/r/blob/a/b/my%20skills/SKILL.md?plain=1#L3-L9", "github.com/o/r", page("a/b/my skills")],
  ["github.com/o/r/blob/main/pdf/fill.py", "github.com/o/r", page("main/pdf")],
  ["github.com/o/tree/tree/main/next.js", "github.com/o/tree", page("main/next.js")],
  ["github.com/o/r/tree/main/a/src/tag/b", "github.com/o/r", page("main/a/src/tag/b")],
  ["github.com/o/r/blob/main/LICENSE", "github.com/o/r", page("main")],
  ["github.com/o/r/blob/main/ops/.claude-plugin/plugin.json", "github.com/o/r", page("main/ops")],
  ["github.com/o/r/commits/main", "github.com/o/r", page("main")],
  ["bitbucket.org/o/r/branch/a/b", "bitbucket.org/o/r", page("a/b")],
  ["bitbucket.org/o/r/src/", "bitbucket.org/o/r", {}],
  ["github.com/o/r/commit/0123abc", "github.com/o/r", page("0123abc")],
  ["github.com/o/r/releases/tag/v2", "github.com/o/r", page("v2")],
  ["github.com/o/r?tab=readme-ov-file#install", "github.com/o/r", {}],
  ["raw.githubusercontent.com/o/r/refs/heads/main/a/SKILL.md", "github.com/o/r", page("main/a", "heads")],
  ["me:pw@code.example/g/sub/r/-/tree/v2/a?ref_type=tags", "me:pw@code.example/g/sub/r", page("v2/a", "tags")],
  ["codeberg.org/o/r/src/branch/main/a/SKILL.md", "codeberg.org/o/r", page("main/a", "heads")],
  ["bitbucket.org/o/r/src/main/a/", "bitbucket.org/o/r", page("main/a")],
  [
    "git.example/projects/P/repos/r/browse/a?at=refs%2Fheads%2Fx",
    "git.example/scm/P/r.git",
    { ref: "refs/heads/x", path: "a" },
  ],
  ["dev.azure.com/o/p/_git/r?path=/a/SKILL.md&version=GBx/y", "dev.azure.com/o/p/_git/r", { ref: "x/y", path: "a" }],
])("https://%s is a page", (typed, location, rest) => {
  expect(parseSpec(`https://${typed}`)).toEqual({ location: `https://${location}`, ...rest });
});

test.each([
  "https://code.example/a/b/tree/r.git",
  "https://gitlab.example/a/b/tree/r",
  "https://github.com/o/r/raw/pages/manifest.json",
  "https://github.com/o/r/raw/pages/blob.json",
  "https://dev.azure.com/o/p/_git/r",
])("%s is none", (location) => {
  expect(parseSpec(`${location}#v1`)).toEqual({ location, ref: "v1" });
});

test.each([
  ["https://code.example/r.git", "fix/#12", "c#/@team"],
  ["https://me:a#b@code.example:8443/r.git", "cli@1.2", "a"],
  ["git@code.example:r.git", "cli@1.2", "a"],
])("%s takes the ref %s and the folder %s", (location, ref, path) => {
  expect(parseSpec(`${location}#${ref}:${path}`)).toEqual({ location, ref, path });
  expect(parseSpec(location)).toEqual({ location });
});

describe("a pasted page", () => {
  const skill = (name) => ({ [`skills/${name}/SKILL.md`]: skillMd(name) });
  const repository = repositoryOf({
    ...skill("one"),
    ...skill("two"),
    "skills/two/scripts/run": "true",
    "docs/a.md": "A.",
  });
  const first = git(repository, "rev-parse", "HEAD");
  git(repository, "tag", "both");
  git(repository, "switch", "--create", "feature/new");
  commit(repository, skill("three"));
  git(repository, "branch", "both");
  git(repository, "switch", "main");
  const idsAt = async (typed) => (await openCatalog([parseSpec(typed)])).skills.map(({ id }) => id).join();

  test.each([
    ["tree/feature/new/skills/three", "three"],
    [`blob/${first}/skills/two/SKILL.md`, "two"],
    ["blob/main/skills/two/scripts/run", "two"],
    ["tree/main/skills/two/scripts", "two"],
    ["tree/both", "one,three,two"],
    ["-/tree/both?ref_type=tags", "one,two"],
  ])("%s opens", async (path, ids) => {
    expect(await idsAt(`${(await hostRepository(repository)).url}/${path}`)).toBe(ids);
  });

  test("names a wrong ref, and opens from the cache while its host is down", async () => {
    const host = await hostRepository(repository);
    await expect(idsAt(`${host.url}/tree/mian/skills`)).rejects.toThrow(/"mian"; did you mean main/);
    await idsAt(`${host.url}/tree/feature/new/skills/three`);
    await host.close();
    expect(await idsAt(`${host.url}/tree/feature/new/skills/three`)).toBe("three");
  });

  test("names a folder that has no skill, and opens from the cache when its branch has been deleted", async () => {
    const { url } = await hostRepository(repository);
    await expect(idsAt(`${url}/tree/main/docs`)).rejects.toThrow(/no skills in the folder docs of/);
    git(repository, "branch", "merged/one");
    await idsAt(`${url}/tree/merged/one/skills/one`);
    git(repository, "branch", "--delete", "merged/one");
    expect(await idsAt(`${url}/tree/merged/one/skills/one`)).toBe("one");
  });

  test("restricts its folder, on any branch", async () => {
    const source = tempFolder();
    const { url } = await hostRepository(repository);
    const sources = [
      { source: url, ref: "feature/new", scope: "all" },
      { source: `${url}/tree/main/skills/two`, scope: "hr", groups: ["hr"] },
    ];
    expect(await idsAt(writeFiles(source, { "skillquay.yaml": JSON.stringify({ sources }) }))).toBe(
      "all/one,all/three",
    );
  });

  test("goes into the lock as a repository, a ref and a folder", async () => {
    const { url } = await hostRepository(repository);
    const project = projectOf();
    await skillquay(["install", "three", "--from", `${url}/tree/feature/new/skills`], { cwd: project.root });
    expect(project.lock().skills.three).toMatchObject({ source: url, ref: "feature/new", subfolder: "skills" });
    await skillquay(["update", "--from", `${url}/tree/both/skills`], { cwd: project.root });
    expect(project.lock().skills.three.ref).toBe("refs/heads/both");
  });
});
