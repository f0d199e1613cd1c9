import { cpSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { folderOf, skillMd, tempFolder, writeFiles } from "../../../test/support/files.ts";
import { commit, git, repositoryOf, urlOf } from "../../../test/support/git.ts";
import { projectOf } from "../../../test/support/project.ts";
import { deploy, ENTRY, hosted, installedFrom, review } from "../../../test/support/releases.ts";

const withdrawing = (key) => `withdrawn:\n  "${key}": It drops tables\n`;
const config = (text) => ({ "skillquay.yaml": text });
const REMOVED = /^Removed deploy from \.claude\/skills\/deploy: deploy\S* was withdrawn: It drops tables\./;

describe("recall", () => {
  test.each([
    ["the skill", "1.0.0", () => "deploy"],
    ["its version", "1.0.0", () => "deploy@1.0.0"],
    ["a range", "1.0.0", () => "deploy@<2"],
    ["its digest, with no version", undefined, ({ digest }) => `deploy@${digest}`],
  ])("removes an unedited copy when a manifest withdraws %s", async (_, version, keyOf) => {
    const { from, deployWith } = await hosted({ ...deploy("First.", version), ...review });
    const project = projectOf();
    await project.install(["deploy", "review"], { from });
    await deployWith({}, withdrawing(keyOf(project.lock().skills.deploy)));
    expect(await project.update([], { dryRun: true })).toContain(`\n  would delete ${ENTRY}\n`);
    expect(project.has(ENTRY)).toBe(true);
    expect(await project.update()).toMatch(REMOVED);
    expect([project.list(".claude/skills"), Object.keys(project.lock().skills)]).toEqual([["review"], ["review"]]);
  });

  test("removes a catalog's only skill, and one that is held at the withdrawn version or at an old tag", async () => {
    const checkout = repositoryOf(deploy("First.", "1.0.0"));
    git(checkout, "tag", "stable");
    const [only, held, tagged] = [
      await installedFrom(checkout),
      await installedFrom(checkout, "deploy@1.0.0"),
      projectOf(),
    ];
    await tagged.install("deploy", { from: urlOf(checkout), ref: "stable" });
    commit(checkout, config(withdrawing("deploy@1.0.0")));
    expect(await only.update()).toMatch(REMOVED);
    commit(checkout, deploy("Second.", "1.0.1"));
    expect(await held.update()).toMatch(new RegExp(`${REMOVED.source}\nwarning: .*install deploy@latest takes 1.0.1`));
    expect(await tagged.update()).toMatch(REMOVED);
  });

  test.each([
    ["with no release to move to", {}, []],
    ["when there is one", deploy("Second.", "1.0.1"), ["deploy"]],
  ])("sets an edited copy aside %s, even with --force", async (_, changes, installed) => {
    const checkout = repositoryOf({ ...deploy("First.", "1.0.0"), ...review });
    const project = await installedFrom(checkout);
    writeFiles(project.root, { ".claude/skills/deploy/mine.md": "Mine.", ".skillquay/withdrawn/deploy/a": "Earlier." });
    commit(checkout, { ...changes, ...config(withdrawing("deploy@1.0.0")) });
    expect(await project.update([], { dryRun: true })).toContain("would be moved to .skillquay/withdrawn/deploy-2");
    expect(await project.update([], { force: true })).toContain("was moved to .skillquay/withdrawn/deploy-2");
    expect(project.list(".claude/skills")).toEqual(installed);
    expect(project.has(".claude/skills/deploy/mine.md")).toBe(false);
    expect(project.list(".skillquay/withdrawn/deploy-2")).toEqual(["SKILL.md", "mine.md"]);
    expect(project.read(".skillquay/withdrawn/deploy/a")).toBe("Earlier.");
  });

  test("leaves no SKILL.md below a --dir that holds its own lock", async () => {
    const [from, dir] = [folderOf({ ...deploy("First."), ...review }), tempFolder()];
    const project = projectOf();
    await project.install("deploy", { from, dir });
    writeFiles(dir, { "deploy/mine.md": "Mine." });
    writeFiles(from, config(withdrawing("deploy")));
    await project.update([], { dir });
    expect(projectOf({ d: { symlink: dir } }).list("d/.skillquay/withdrawn/deploy")).toEqual([
      "SKILL.md.withdrawn",
      "mine.md",
    ]);
  });

  test.each(["update", "restore"])("reaches a colleague who pulls the lock without it, by %s", async (command) => {
    const checkout = repositoryOf({ ...deploy("First."), ...review });
    const [clean, edited, first] = await Promise.all([1, 2, 3].map(() => installedFrom(checkout)));
    writeFiles(edited.root, { [ENTRY]: "Mine." });
    commit(checkout, config(withdrawing("deploy")));
    await first.update();
    for (const project of [clean, edited]) cpSync(first.lockFile, project.lockFile);
    expect(await clean[command]()).toBe("Removed deploy from .claude/skills/deploy");
    expect(await edited[command]()).toMatch(REMOVED);
    expect([edited.has(ENTRY), edited.read(".skillquay/withdrawn/deploy/SKILL.md")]).toEqual([false, "Mine."]);
  });

  test("does not wait for a source that is down, when its repository knows of the withdrawal", async () => {
    const { from, deployWith, host } = await hosted({ ...deploy("First.", "1.0.0"), ...review });
    const project = projectOf();
    await project.install(["deploy", "review"], { from });
    await deployWith({}, withdrawing("deploy@1.0.0"));
    const [serve] = host.server.listeners("request");
    host.server.removeAllListeners("request").on("request", (_, response) => response.writeHead(404).end());
    const said = await project.update();
    expect(said).toMatch(REMOVED);
    expect(said).toMatch(/deploy stays in the lock.*\nerror: deploy is not updated.*\nerror: review is not updated/);
    expect(project.list(".claude/skills")).toEqual(["review"]);

    await deployWith(deploy("Second.", "1.0.1"), withdrawing("deploy@1.0.0"));
    host.server.removeAllListeners("request").on("request", serve);
    expect(await project.update("deploy")).toMatch(/^Updated deploy from 1.0.0 to 1.0.1/);
  });

  test.each([
    ["deleted", { deploy: null }],
    ["excluded", config("exclude: [deploy]\n")],
    ["recorded as removed", { deploy: null, ...config("removed: { deploy: Unused }\n") }],
  ])("a skill that was %s stays, and is never called up to date", async (_, changes) => {
    const checkout = repositoryOf({ ...deploy("First."), ...review });
    const project = await installedFrom(checkout);
    commit(checkout, changes);
    for (const said of [await project.update(), await project.restore()]) {
      expect(said).toMatch(/^Kept deploy as it is: it has left its catalog\./);
    }
    expect(project.has(ENTRY)).toBe(true);
  });
});

describe("a dry run", () => {
  test("lists each file that --force would delete or overwrite, and the real run does just that", async () => {
    const from = folderOf({ ...deploy("First."), "deploy/old.md": "Old.", "deploy/same.md": "Same." });
    const project = projectOf();
    await project.install("deploy", { from });
    const folder = ".claude/skills/deploy";
    const mine = { "notes/mine.md": "Mine.", "same.md": "Mine.", "old.md": "Mine.", ".DS_Store": "" };
    writeFiles(`${project.root}/${folder}`, mine);
    writeFiles(from, { "deploy/old.md": null });
    const losses = (said) => said.match(/(?<=^ {2}).*\.claude.*/gm);
    const planned = [
      `would delete ${folder}/.DS_Store`,
      `would delete your ${folder}/notes/mine.md`,
      `would delete your ${folder}/old.md`,
      `would overwrite your ${folder}/same.md`,
    ];
    expect(losses(await project.update([], { force: true, dryRun: true }))).toEqual(planned);
    expect(losses(await project.install("deploy", { from, force: true, dryRun: true }))).toEqual(planned);
    expect(losses(await project.remove("deploy", { force: true, dryRun: true }))).toHaveLength(5);
    expect(project.read(`${folder}/notes/mine.md`)).toBe("Mine.");
    expect(losses(await project.update([], { force: true }))).toHaveLength(3);
    expect(project.list(folder)).toEqual(["SKILL.md", "same.md"]);
  });

  test("lists the files of a stranger's folder, and of a skill that has left the lock", async () => {
    const from = folderOf({ ...deploy("First."), ...review });
    const project = projectOf({ ".claude/skills/review/theirs.md": "" });
    await project.install("deploy", { from });
    expect(await project.install("review", { from, force: true, dryRun: true })).toContain(
      "would delete your .claude/skills/review/theirs.md",
    );
    project.editLock((skills) => delete skills.deploy);
    expect(await project.restore({ dryRun: true })).toBe(
      `Would remove deploy from .claude/skills/deploy\n  would delete ${ENTRY}`,
    );
    expect(project.has(ENTRY)).toBe(true);
  });
});

describe("a whole catalog", () => {
  const audit = { "audit/SKILL.md": skillMd("audit") };

  test("brings its new skills to the same agents, but none that the user removed", async () => {
    const checkout = repositoryOf({ ...deploy("First."), ...review });
    const project = projectOf();
    await project.installAll({ from: urlOf(checkout), agents: ["codex"] });
    await project.remove(["deploy", "review"]);
    commit(checkout, {
      ...audit,
      review: null,
      "check/SKILL.md": skillMd("check"),
      ...config("renames: { review: check }\n"),
    });
    const colleague = project.colleague();
    expect(await colleague.update([], { dryRun: true })).toBe("Would install audit in .agents/skills/audit");
    await colleague.update();
    expect(colleague.list(".agents/skills")).toEqual(["audit"]);

    await colleague.installAll();
    expect(colleague.list(".agents/skills")).toEqual(["audit", "check", "deploy"]);
    expect(colleague.lock().catalogs).toEqual([{ source: urlOf(checkout), agents: ["codex"] }]);
    await colleague.removeAll();
    expect([colleague.lock(), colleague.list(".agents/skills")]).toEqual([{ lockVersion: 1, skills: {} }, []]);
  });

  test("keeps a held version, skips a namesake, and follows each source that was named", async () => {
    const ours = repositoryOf(
      { ...deploy("First.", "1.0.0"), ...config("history: all\n") },
      deploy("Second.", "2.0.0"),
    );
    const vendor = repositoryOf(deploy("Theirs."));
    const project = await installedFrom(ours, "deploy@^1");
    const said = await project.installAll({ from: [urlOf(ours), { location: urlOf(vendor), scope: "vendor" }] });
    expect(said).toMatch(/^deploy@1.0.0 is up to date.*\nSkipped vendor\/deploy: agents would take it for deploy/);
    commit(ours, audit);
    commit(vendor, review);
    expect(await project.update()).not.toContain("error");
    expect(Object.keys(project.lock().skills)).toEqual(["audit", "deploy", "vendor/review"]);
    expect(project.lock().skills.audit.scopeSource).toBeUndefined();
  });

  test("keeps following a skill whose id changes because a namesake comes", async () => {
    const checkout = repositoryOf(deploy("First.", undefined, "ops/deploy"));
    const project = projectOf();
    await project.installAll({ from: urlOf(checkout) });
    commit(checkout, {
      ...deploy("Second.", undefined, "ops/deploy"),
      ...deploy("Other.", undefined, "billing/deploy"),
    });
    expect(await project.update()).toMatch(/^Updated deploy \(now ops\/deploy\).*\nSkipped billing\/deploy/s);
    expect(project.read(ENTRY)).toContain("Second.");
  });

  test("follows the agents and the ref that later commands give it", async () => {
    const checkout = repositoryOf(deploy("First."));
    git(checkout, "tag", "stable");
    commit(checkout, audit);
    const project = projectOf();
    await project.installAll({ from: urlOf(checkout), ref: "stable" });
    await project.restore({ agents: ["codex"] });
    expect(await project.update()).not.toContain("audit");
    expect(await project.update([], { ref: "main" })).toContain(
      "Installed audit in .claude/skills/audit, .agents/skills/audit",
    );
    expect(project.lock().catalogs[0].ref).toBe("main");
  });

  test("says when its source is down, though none of its skills is installed", async () => {
    const checkout = repositoryOf(deploy("First."));
    const project = projectOf();
    await project.installAll({ from: urlOf(checkout) });
    await project.remove("deploy");
    rmSync(checkout, { recursive: true });
    expect(await project.update()).toMatch(/^error: file:.*Only a cached copy/);
  });
});
