import { expect, test } from "vitest";
import { tempFolder } from "../../test/support/files.ts";
import { git, repositoryOf } from "../../test/support/git.ts";
import { mainBranchOf } from "./branches.ts";

test("the default branch is found in a bare repository, a clone and a detached checkout", async () => {
  const origin = repositoryOf({ "notes.md": "Notes." });
  git(origin, "checkout", "--quiet", "-b", "stable");
  const [bare, clone] = [tempFolder(), tempFolder()];
  git(origin, "clone", "--quiet", "--bare", ".", bare);
  git(origin, "clone", "--quiet", "--single-branch", ".", clone);
  expect(await Promise.all([origin, bare, clone].map((each) => mainBranchOf(each)))).toEqual([
    "main",
    "stable",
    "stable",
  ]);

  git(clone, "remote", "set-head", "origin", "--delete");
  git(clone, "checkout", "--quiet", "--detach");
  expect(await mainBranchOf(clone)).toBe("stable");
});
