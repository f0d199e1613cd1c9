import { rmSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { folderOf, skillMd, tempFolder, writeFiles } from "../../../test/support/files.ts";
import { commit, git, repositoryOf, urlOf } from "../../../test/support/git.ts";
import { projectOf } from "../../../test/support/project.ts";
import { deploy, ENTRY, hosted, installedFrom, review } from "../../../test/support/releases.ts";
import { Catalog } from "../../model/catalog.ts";

describe("updating", () => {
  test("shows versions and files, and a dry run changes nothing", async () => {
    const checkout = repositoryOf({ ...deploy("First.", "1.0.0"), "deploy/old.md": "Old." });
    const project = await installedFrom(checkout);
    const lock = project.read("skillquay.lock");
    commit(checkout, review);
    await project.update();
    commit(checkout, { ...deploy("Second.", "1.1.0"), "deploy/old.md": null, "deploy/new.md": "New." });
    const change =
      "deploy from 1.0.0 to 1.1.0 in .claude/skills/deploy\n  changed SKILL.md\n  added new.md\n  removed old.md";
    expect(await project.update([], { dryRun: true })).toBe(`Would update ${change}`);
    expect([project.read("skillquay.lock"), project.has(".claude/skills/deploy/old.md")]).toEqual([lock, true]);
    expect(await project.update()).toBe(`Updated ${change}`);
    expect(project.list(".claude/skills/deploy")).toEqual(["SKILL.md", "new.md"]);
  });

  test("keeps to a range, until the newest is asked for", async () => {
    const checkout = repositoryOf({ ...deploy("First.", "1.0.0"), "skillquay.yaml": "history: all\n" });
    const project = await installedFrom(checkout, "deploy@^1");
    commit(checkout, deploy("Second.", "1.1.0"));
    commit(checkout, deploy("Third.", "2.0.0"));
    expect(await project.update()).toContain("deploy is held at ^1; skillquay install deploy@latest takes 2.0.0.");
    expect(project.lock().skills.deploy).toMatchObject({ version: "1.1.0", requested: "^1" });
    expect(await project.install("deploy@latest")).toContain("from 1.1.0 to 2.0.0");
    expect(project.lock().skills.deploy.requested).toBeUndefined();
  });

  test("keeps a version that the source no longer publishes, but recalls one that is withdrawn", async () => {
    const checkout = repositoryOf(deploy("First.", "1.0.0"));
    const project = await installedFrom(checkout, "deploy@1.0.0");
    commit(checkout, deploy("Second.", "2.0.0"));
    expect(await project.update()).toMatch(/^Kept deploy@1.0.0/);
    commit(checkout, { "skillquay.yaml": "withdrawn:\n  deploy@1.0.0: Unsafe\n" });
    expect(await project.update()).toMatch(/^Removed deploy .*: deploy@1.0.0 was withdrawn: Unsafe\./);
  });

  test("follows a rename, and tells of deprecation and removal", async () => {
    const checkout = repositoryOf({ ...deploy("First."), ...review });
    const project = await installedFrom(checkout, ["deploy", "review"]);
    commit(checkout, {
      deploy: null,
      review: null,
      "ship/SKILL.md": skillMd("ship"),
      "skillquay.yaml":
        "renames: { deploy: ship }\nremoved: { review: Unused }\ndeprecated: { ship: { reason: Old } }\n",
    });
    const said = await project.update();
    expect(said).toContain("Updated deploy (now ship)");
    expect(said).toContain("warning: ship is deprecated: Old.");
    expect(said).toContain("warning: review was removed: Unused.");
    expect(project.list(".claude/skills")).toEqual(["review", "ship"]);
    expect(Object.keys(project.lock().skills)).toEqual(["review", "ship"]);
  });

  test("keeps to a ref, until another is given", async () => {
    const checkout = repositoryOf(deploy("First."));
    git(checkout, "tag", "stable");
    commit(checkout, deploy("Second."));
    const project = projectOf();
    await project.install("deploy", { from: urlOf(checkout), ref: "stable" });
    expect(await project.update()).toContain("up to date");
    await project.update([], { ref: "main" });
    expect([project.read(ENTRY), project.lock().skills.deploy.ref]).toEqual([
      expect.stringContaining("Second."),
      "main",
    ]);
  });

  test("keeps to the sub-folder and the ref that each source was named with", async () => {
    const ours = repositoryOf({
      ...deploy("Public.", undefined, "public/deploy"),
      ...deploy("Draft.", undefined, "wip/deploy"),
    });
    const vendor = repositoryOf({ "skills/review/SKILL.md": skillMd("review") });
    git(vendor, "tag", "stable");
    const project = projectOf();
    const from = [
      { location: urlOf(ours), path: "./public/" },
      { location: urlOf(vendor), scope: "vendor", ref: "stable", path: "skills" },
    ];
    await project.install(["deploy", "vendor/review"], { from });
    commit(ours, deploy("Second.", undefined, "public/deploy"));
    commit(vendor, { "skills/review/new.md": "New." });
    expect(await project.colleague().restore()).not.toContain("error");
    expect(await project.update()).toMatch(/^Updated deploy.*\n.*\nvendor\/review is up to date/);
    expect(project.read(ENTRY)).toContain("Second.");
  });

  test("installs a pack's new members, but none that the user removed", async () => {
    const packOf = (members) => ({ "skillquay.yaml": `packs:\n  starter: { skills: [${members}] }\n` });
    const checkout = repositoryOf({ ...deploy("First."), ...review, ...packOf("deploy, review") });
    const project = projectOf();
    await project.install("starter", { from: urlOf(checkout), dir: "tools" });
    await project.remove("review");
    commit(checkout, { "audit/SKILL.md": skillMd("audit"), ...packOf("deploy, review, audit") });
    expect(await project.update("deploy")).not.toContain("audit");
    expect(await project.update("starter", { dryRun: true })).toContain("Would install audit in tools/audit");
    await project.update();
    expect(project.list("tools")).toEqual(["audit", "deploy"]);
    await project.remove("audit");
    expect(await project.update()).not.toContain("audit");
    expect(await project.install("starter")).toContain("Installed review");
    await project.remove("starter");
    expect(project.lock()).toEqual({ lockVersion: 1, skills: {} });
  });

  test("reads a manifest once more when a deploy overtakes it", async () => {
    const { from, deployWith, host } = await hosted(deploy("First."));
    const project = projectOf();
    await project.install("deploy", { from });
    await deployWith(deploy("Second."));
    const [serve] = host.server.listeners("request");
    let files = 0;
    host.server.removeAllListeners("request").on("request", async (request, response) => {
      // The first is the search index.
      if (request.url.includes("/files/") && ++files === 2) await deployWith(deploy("Third."));
      serve(request, response);
    });
    expect(await project.update()).toMatch(/^Updated deploy/);
    expect(project.read(ENTRY)).toContain("Third.");
  });

  test("does not go back to a cached copy that is older than the lock", async () => {
    const checkout = repositoryOf(deploy("First."));
    const project = await installedFrom(checkout);
    const olderCache = process.env.SKILLQUAY_CACHE_DIR;
    commit(checkout, deploy("Second."));
    process.env.SKILLQUAY_CACHE_DIR = tempFolder();
    await project.update();
    process.env.SKILLQUAY_CACHE_DIR = olderCache;
    rmSync(checkout, { recursive: true });
    expect(await project.update()).toMatch(/^error: deploy is not updated, since only a cached copy/);
    expect(project.read(ENTRY)).toContain("Second.");
  });
});

test("an update with nothing to do reads no file of the source, and still mends a copy", async () => {
  const from = folderOf({ "a/SKILL.md": skillMd("a"), "b/SKILL.md": skillMd("b") });
  const project = projectOf();
  await project.installAll({ from });
  const reads = vi.spyOn(Catalog.prototype, "readFiles");
  onTestFinished(() => reads.mockRestore());
  expect(await project.update()).toBe("a is up to date in .claude/skills/a\nb is up to date in .claude/skills/b");
  expect(reads).not.toHaveBeenCalled();
  writeFiles(project.root, { ".claude/skills/b": null });
  expect(await project.update()).toContain("Installed b in");
  expect(reads).toHaveBeenCalledOnce();
});
