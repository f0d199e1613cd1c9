import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { skillMd, tempFolder, writeFiles } from "../../test/support/files.ts";
import { commit, git, repositoryOf } from "../../test/support/git.ts";
import { listen } from "../../test/support/http.ts";
import { submitSkill } from "./submit.ts";
import { workspaceAround } from "./workspace.ts";

const deploy = (version, body) => ({ "team/deploy/SKILL.md": skillMd("deploy", { version, body }) });

/** An author's clone, and the remote, which is a checkout so that a test can merge there. */
function setUp(files = {}) {
  const remote = repositoryOf({
    "team/skillquay.yaml": "title: Ours",
    "team/other/SKILL.md": skillMd("other"),
    ...files,
  });
  const clone = tempFolder();
  git(clone, "clone", remote, ".");
  const submit = async (changes, options) => {
    const workspace = await workspaceAround(join(writeFiles(clone, changes), "team"));
    return submitSkill(workspace, "deploy", { remote: "origin", ...options });
  };
  const changedOn = (branch) => git(remote, "diff", "--name-status", `main...${branch}`).split("\n");
  return { remote, clone, submit, changedOn };
}

test("pushes that skill alone, and leaves HEAD, the index and other work as they were", async () => {
  const { clone, submit, changedOn } = setUp({ ...deploy("1"), "team/deploy/old.md": "Old.\n", ".gitignore": "*.log" });
  commit(clone, { "unpushed.md": "Mine.\n" });
  writeFiles(clone, { "staged.md": "Staged.\n", "team/other/SKILL.md": "---\nbroken: a: b\n---\nText.\n" });
  git(clone, "add", "staged.md");
  const changes = { ...deploy("2"), "team/deploy/old.md": null, "team/deploy/[a] é.md": "New.\n" };
  writeFiles(clone, { ...changes, "team/deploy/.env": "A=1\n", "team/deploy/run.log": "Ignored.\n" });
  const state = () => [git(clone, "status", "--branch", "--porcelain=2"), readFileSync(join(clone, ".git/index"))];
  const before = state();

  expect(await submit({})).toMatchObject({ outcome: "opened", branch: "skill/deploy" });
  expect(readFileSync(join(clone, ".git/index"))).toEqual(before[1]);
  expect(state()[0]).toBe(before[0]);
  expect(changedOn("skill/deploy")).toEqual([
    "M\tteam/deploy/SKILL.md",
    'A\t"team/deploy/[a] \\303\\251.md"',
    "D\tteam/deploy/old.md",
  ]);
});

test("names the shared files whose edits stay behind, and not those that only the remote has changed", async () => {
  const common = (names, text) => Object.fromEntries(names.map((name) => [`team/common/${name}.md`, text]));
  const body = ["mine", "theirs", "same", "new"].map((name) => `Read \`../common/${name}.md\`.`).join("\n");
  const { remote, submit, changedOn } = setUp({
    "team/skillquay.yaml": "shared: [common]",
    ...common(["mine", "theirs", "same"], "Old.\n"),
  });
  commit(remote, common(["theirs"], "Newer.\n"));
  const { leftBehind } = await submit({ ...deploy("1", body), ...common(["mine", "new"], "Mine.\n") });
  expect(leftBehind.map(({ path }) => path)).toEqual(["common/mine.md", "common/new.md"]);
  expect(changedOn("skill/deploy")).toEqual(["A\tteam/deploy/SKILL.md"]);
});

test("pushes nothing that fails the gate", async () => {
  const { remote, submit } = setUp(deploy("1"));
  const { outcome, report } = await submit(deploy("1", "Edited.\n"));
  expect([outcome, report.findings[0].rule]).toEqual(["refused", "release/version-bump"]);
  expect(git(remote, "branch", "--list", "skill/*")).toBe("");
});

test("a second submit continues the open branch", async () => {
  const { remote, submit } = setUp();
  await submit(deploy("1"));
  expect(await submit({})).toMatchObject({ outcome: "unchanged", branch: "skill/deploy" });
  expect(await submit(deploy("1", "Edited.\n"), { message: "Answer the review" })).toMatchObject({
    outcome: "updated",
  });
  expect(git(remote, "log", "--format=%s", "main..skill/deploy")).toBe("Answer the review\nAdd deploy 1");
});

test.each(["--no-ff", "--squash"])("after a merge with %s, the next change gets a new branch", async (how) => {
  const { remote, submit, changedOn } = setUp();
  await submit(deploy("1"));
  git(remote, "merge", how, "--no-commit", "skill/deploy");
  commit(remote);
  expect(await submit({})).toMatchObject({ outcome: "unchanged", branch: "main" });
  expect(await submit(deploy("2"))).toMatchObject({ outcome: "opened", branch: "skill/deploy.2" });
  expect(await submit(deploy("3"))).toMatchObject({ outcome: "updated", branch: "skill/deploy.2" });
  expect(changedOn("skill/deploy.2")).toEqual(["M\tteam/deploy/SKILL.md"]);
});

test("does not undo what others merged", async () => {
  const { remote, submit } = setUp(deploy("1"));
  commit(remote, { "team/deploy/theirs.md": "Theirs.\n" });
  await expect(submit(deploy("2"))).rejects.toThrow("origin/main has changes to team/deploy that this checkout lacks");
});

test("does not bring back a skill that others removed", async () => {
  const { remote, submit } = setUp(deploy("1"));
  commit(remote, { "team/deploy": null });
  await expect(submit(deploy("2"))).rejects.toThrow("origin/main has moved or removed team/deploy");
});

test("takes a path for the skill, and the config's repository for the link", async () => {
  const { clone } = setUp({ "team/skillquay.yaml": "repository: https://github.com/acme/skills" });
  const workspace = await workspaceAround(join(writeFiles(clone, deploy("1")), "team"));
  expect(await submitSkill(workspace, join(clone, "team/deploy/SKILL.md"), { remote: "origin" })).toMatchObject({
    url: "https://github.com/acme/skills/compare/main...skill/deploy?expand=1",
  });
});

test("does not undo what a reviewer added to the branch", async () => {
  const { remote, submit } = setUp();
  await submit(deploy("1"));
  git(remote, "switch", "skill/deploy");
  commit(remote, deploy("1", "Suggested.\n"));
  git(remote, "switch", "main");
  await expect(submit(deploy("1", "Edited.\n"))).rejects.toThrow("origin/skill/deploy has changes");
  expect(await submit({}, { branch: "mine" })).toMatchObject({ outcome: "opened", branch: "mine" });
  await expect(submit({}, { branch: "main" })).rejects.toThrow("is the branch to merge into");
  await expect(submit({}, { branch: "a b" })).rejects.toThrow("cannot name a branch");

  await submit(deploy("1", "Suggested.\n"));
  expect(await submit(deploy("1", "Suggested, then edited.\n"))).toMatchObject({ outcome: "updated" });
});

test("gives up on a remote that asks for a password, or never answers", async () => {
  const { clone, submit } = setUp();
  const host = await listen(({ url }, response) => {
    if (url.startsWith("/locked")) response.writeHead(401, { "www-authenticate": 'Basic realm="git"' }).end();
  });
  git(clone, "remote", "add", "locked", `${host.url}/locked.git`);
  git(clone, "remote", "add", "silent", `${host.url}/silent.git`);
  await expect(submit(deploy("1"), { remote: "locked" })).rejects.toThrow("terminal prompts disabled");
  await expect(submit({}, { remote: "silent", timeoutMs: 300 })).rejects.toThrow("did not finish");
  await expect(submit({}, { remote: "missing" })).rejects.toThrow('There is no remote "missing"');
  await host.close();
});
