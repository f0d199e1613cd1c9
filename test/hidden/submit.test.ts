import { expect, test } from "vitest";
import { skillquay } from "../support/cli.ts";
import { skillMd, tempFolder, writeFiles } from "../support/files.ts";
import { git, repositoryOf } from "../support/git.ts";
import { release, skills, zip } from "./catalogs.ts";

/** Submits `deploy` from a checkout that has `local` on top of what was pushed. */
async function submit(pushed, local) {
  const [checkout, remote] = [repositoryOf({ ...skills("base"), ...pushed }), tempFolder()];
  git(remote, "init", "--quiet", "--bare");
  git(checkout, "remote", "add", "origin", remote);
  git(checkout, "push", "--quiet", "origin", "main");
  const { code, stderr } = await skillquay(["submit", "deploy"], { cwd: writeFiles(checkout, local) });
  const changed =
    git(remote, "branch", "--list", "skill/*") && git(remote, "diff", "--name-only", "main", "skill/deploy");
  return { code, stderr, changed: changed ? changed.split("\n") : [] };
}

test("submit pushes what is published, and lists all that it left behind", async () => {
  const rules = {
    "skillquay.yaml": "exclude: [.env, scratch/, notes.md]\nwithdrawn: { inner: Unsafe }",
    ".gitignore": "*.log",
  };
  const { code, stderr, changed } = await submit(
    { ...rules, "deploy/notes.md": "Old." },
    {
      ...skills("deploy", "deploy/inner"),
      ...Object.fromEntries(
        [".env", ".env.local", "scratch/a", "scratch/b", "notes.md", "run.log", "kept.md"].map((name) => [
          `deploy/${name}`,
          "x",
        ]),
      ),
      "deploy/home": { symlink: "/home/someone/notes" },
    },
  );
  expect({ code, changed }).toEqual({ code: 0, changed: ["deploy/SKILL.md", "deploy/kept.md"] });
  expect(stderr.match(/(?<=^Left behind deploy\/)[^:]+/gm).sort()).toEqual([
    ".env",
    ".env.local",
    "home",
    "inner/",
    "notes.md",
    "run.log",
    "scratch/",
  ]);
});

test("what only the remote's config excludes would be pushed unread, so it stays too", async () => {
  const { changed, stderr } = await submit(
    { "skillquay.yaml": "exclude: [db.json]" },
    { "skillquay.yaml": "", ...skills("deploy"), "deploy/db.json": "{}" },
  );
  expect(changed).toEqual(["deploy/SKILL.md"]);
  expect(stderr).toContain("Left behind deploy/db.json: on the remote");
});

test.each([
  ["a withdrawn release", "withdrawn: { deploy@1: Unsafe }", release("deploy", "1"), "was withdrawn"],
  [
    "an archive with an excluded file",
    "exclude: [db.json]",
    { "deploy.zip": zip({ "SKILL.md": skillMd("deploy"), "db.json": "{}" }) },
    "holds files",
  ],
])("%s is refused", async (_, config, files, reason) => {
  expect(await submit({ "skillquay.yaml": config }, files)).toEqual({
    code: 1,
    changed: [],
    stderr: expect.stringContaining(reason),
  });
});
