import { cpSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { folderOf, skillMd, tempFolder, writeFiles } from "../../../test/support/files.ts";
import { commit, git, repositoryOf, urlOf } from "../../../test/support/git.ts";
import { hostRepository } from "../../../test/support/git-http.ts";
import { projectOf } from "../../../test/support/project.ts";
import { deploy, ENTRY, hosted, installedFrom, review } from "../../../test/support/releases.ts";

describe("restoring", () => {
  test("takes an unlabelled skill from git when the manifest has moved on and the folder has moved", async () => {
    const { from, deployWith } = await hosted(deploy("First."));
    const project = projectOf();
    await project.install("deploy", { from });
    await deployWith({ deploy: null, ...deploy("Second.", undefined, "ops/deploy") });
    const colleague = project.colleague();
    expect(await colleague.restore()).toBe("Installed deploy in .claude/skills/deploy");
    expect(colleague.read(ENTRY)).toContain("First.");
    await colleague.update();
    expect(colleague.lock().skills.deploy).toMatchObject({ folder: "catalog", path: "ops/deploy" });
  });

  test("takes a scoped skill from its own source's repository", async () => {
    const vendor = repositoryOf(deploy("First."));
    const project = projectOf();
    const from = [urlOf(repositoryOf(review)), { location: urlOf(vendor), scope: "vendor" }];
    await project.install("vendor/deploy", { from });
    commit(vendor, deploy("Second."));
    const colleague = project.colleague();
    await colleague.restore();
    expect(colleague.read(ENTRY)).toContain("First.");
    await colleague.update();
    expect(colleague.read(ENTRY)).toContain("Second.");
  });

  test("reaches a private repository's past with the token, which the lock never holds", async () => {
    const checkout = repositoryOf(deploy("First."));
    const { url } = await hostRepository(checkout, { token: "s3cret" });
    const project = projectOf();
    await project.install("deploy", { from: url.replace("://", "://user:s3cret@") });
    expect(project.read("skillquay.lock")).not.toContain("s3cret");
    git(checkout, "switch", "--quiet", "--create", "topic");
    commit(checkout, deploy("Second."));
    git(checkout, "switch", "--quiet", "main");
    git(checkout, "merge", "--quiet", "--no-ff", "--no-edit", "topic");
    const colleague = project.colleague();
    expect(await colleague.restore()).toContain("only when --from names it");
    await colleague.restore({ from: url, token: "s3cret" });
    expect(colleague.read(ENTRY)).toContain("First.");
    await colleague.update([], { from: url, token: "s3cret" });
    expect(colleague.read(ENTRY)).toContain("Second.");
  });

  test("does without a checkout that only the first machine has", async () => {
    const remote = repositoryOf();
    commit(remote, { ...deploy("First."), "skillquay.yaml": `repository: ${urlOf(remote)}\n` });
    const clone = tempFolder();
    git(clone, "clone", "--quiet", remote, ".");
    const project = projectOf();
    await project.install("deploy", { from: clone });
    rmSync(clone, { recursive: true, force: true });
    expect(await project.colleague().restore()).toBe("Installed deploy in .claude/skills/deploy");
  });

  test("survives a force-push that keeps the files, and explains one that does not", async () => {
    const checkout = repositoryOf({ ...deploy("First."), ...review });
    const project = await installedFrom(checkout, ["deploy", "review"]);
    writeFiles(checkout, deploy("Rewritten."));
    git(checkout, "commit", "--quiet", "--all", "--amend", "--message", "Rewrite");
    git(checkout, "reflog", "expire", "--expire=now", "--all");
    git(checkout, "gc", "--quiet", "--prune=now");
    const colleague = project.colleague();
    const said = await colleague.restore();
    expect(said).toMatch(
      /^error: deploy cannot be restored as locked\..* skillquay update deploy .*\nInstalled review/,
    );
    expect(colleague.list(".claude/skills")).toEqual(["review"]);
    await colleague.update("deploy");
    expect(colleague.read(ENTRY)).toContain("Rewritten.");
  });

  test("is said to need an additional source's own folder, when only that has the files", async () => {
    const vendor = folderOf(deploy("First."));
    const from = [urlOf(repositoryOf(review)), { location: vendor, scope: "vendor" }];
    expect(await projectOf().install("vendor/deploy", { from })).toContain(
      `warning: ${vendor} holds files that are not`,
    );
  });

  test("says that files which were never committed are gone", async () => {
    const checkout = writeFiles(repositoryOf(deploy("First.")), deploy("Draft."));
    const project = projectOf();
    expect(await project.install("deploy", { from: checkout })).toContain("not committed to git");
    writeFiles(checkout, deploy("Later."));
    expect(await project.colleague().restore()).toContain("The lock names no commit");
  });

  test("does not go around a withdrawal, though the site is down or the lock hides the version", async () => {
    const { from, deployWith, host } = await hosted(deploy("First.", "1.0.0"));
    const project = projectOf();
    await project.install("deploy", { from });
    await deployWith(deploy("Second.", "1.0.1"), "withdrawn:\n  deploy@1.0.0: It drops tables\n");
    const refusal = /^error: deploy@1.0.0 was withdrawn: It drops tables\./;
    expect(await project.colleague().restore()).toMatch(refusal);
    project.editLock(({ deploy }) => delete deploy.version);
    expect(await project.colleague().restore()).toMatch(refusal);
    host.server.removeAllListeners("request").on("request", (_, response) => response.writeHead(404).end());
    expect(await project.colleague().restore({ force: true })).toMatch(refusal);
  });

  test("refuses a withdrawn version that is already in place, and says when it cannot ask", async () => {
    const checkout = repositoryOf(deploy("First.", "1.0.0"));
    const project = await installedFrom(checkout);
    expect(await project.restore()).toBe("deploy@1.0.0 is up to date in .claude/skills/deploy");
    commit(checkout, { ...deploy("Second.", "1.0.1"), "skillquay.yaml": "withdrawn:\n  deploy@1.0.0: Unsafe\n" });
    expect(await project.restore()).toMatch(/^error: deploy@1.0.0 was withdrawn: Unsafe\. Run skillquay update/);
    await project.update();
    project.editLock(({ deploy }) => Object.assign(deploy, { source: "./gone" }));
    expect(await project.restore()).toMatch(/up to date.*\nwarning: .\/gone could not be asked/);
  });

  test("does not go around a withdrawal that came after the locked ref", async () => {
    const checkout = repositoryOf(deploy("First.", "1.0.0"));
    git(checkout, "tag", "stable");
    const project = projectOf();
    const install = () => project.install("deploy", { from: urlOf(checkout), ref: "stable" });
    await install();
    commit(checkout, { ...deploy("Second.", "1.0.1"), "skillquay.yaml": "withdrawn:\n  deploy@1.0.0: Unsafe\n" });
    for (const command of [install, project.restore]) {
      expect(await command()).toMatch(/^error: deploy@1.0.0 was withdrawn: Unsafe\. Try a later ref/);
    }
    expect(await project.update([], { ref: "main" })).toMatch(/^Updated deploy from 1.0.0 to 1.0.1/);
  });

  test("cleans a --dir that has left the lock", async () => {
    const project = projectOf();
    await project.install("deploy", { from: folderOf(deploy("First.")), dir: "tools" });
    project.editLock((skills) => delete skills.deploy);
    expect(await project.restore()).toBe("Removed deploy from tools/deploy");
    expect(project.list("tools")).toEqual([]);
  });

  test("refuses a skill with no version that is in place, once it is withdrawn", async () => {
    const { from, deployWith } = await hosted(deploy("First."));
    const project = projectOf();
    await project.install("deploy", { from });
    expect(await project.restore()).toBe("deploy is up to date in .claude/skills/deploy");
    await deployWith({}, "withdrawn:\n  deploy: Unsafe\n");
    expect(await project.restore()).toMatch(/^error: deploy was withdrawn: Unsafe\./);
  });

  test("follows a pulled lock: moves unedited copies forward, removes dropped ones, and keeps edits", async () => {
    const checkout = repositoryOf({ ...deploy("First."), ...review, "audit/SKILL.md": skillMd("audit") });
    const mine = await installedFrom(checkout, ["deploy", "review", "audit"]);
    const theirs = mine.colleague();
    commit(checkout, deploy("Second."));
    await theirs.update();
    await theirs.remove(["review", "audit"]);
    writeFileSync(join(mine.root, ".claude/skills/audit/mine.md"), "Mine.");
    cpSync(theirs.lockFile, mine.lockFile);
    expect(await mine.restore()).not.toContain("error");
    expect(mine.read(ENTRY)).toContain("Second.");
    expect(mine.list(".claude/skills")).toEqual(["audit", "deploy"]);
  });
});
