import { cpSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { folderOf, skillMd, tempFolder, writeFiles } from "../../test/support/files.ts";
import { commit, git, repositoryOf, urlOf } from "../../test/support/git.ts";
import { hostRepository } from "../../test/support/git-http.ts";
import { hostFolder } from "../../test/support/http.ts";
import { publish } from "../../test/support/sources.ts";
import { LiveCatalog } from "./live-catalog.ts";
import { watchFolders } from "./watch.ts";

const skill = (name, body) => ({ [`${name}/SKILL.md`]: skillMd(name, { body }) });
const idsOf = (live) => live.current.skills.map(({ id }) => id);
const eventually = (check) => vi.waitFor(check, { timeout: 60_000 });
const readOne = (catalog) => catalog.readInstructions(catalog.get("one"));

async function start(location, options = {}) {
  const [onWarning, onChange] = [vi.fn(), vi.fn()];
  const live = await LiveCatalog.start([{ location }], { refreshMs: 0, onWarning, ...options });
  live.onChange(onChange);
  onTestFinished(() => live.close());
  return { live, onWarning, onChange };
}

async function deployed(files) {
  const folder = tempFolder();
  async function deploy(next) {
    const built = await publish(folderOf(next));
    rmSync(folder, { recursive: true });
    cpSync(built, folder, { recursive: true });
  }
  await deploy(files);
  const host = await hostFolder(folder);
  const polls = () => host.requests.filter((path) => path.endsWith("manifest.json")).length;
  return { ...host, url: `${host.url}manifest.json`, folder, deploy, polls };
}

describe("a refresh", () => {
  test("tells listeners of a new revision, and reuses everything when there is none", async () => {
    const repository = repositoryOf(skill("one"));
    const { live, onChange } = await start(urlOf(repository));
    const before = live.current;
    await live.refresh();
    expect(await live.current.searchIndex()).toBe(await before.searchIndex());
    expect(live.current.skills[0].files).toBe(before.skills[0].files);
    expect(onChange).not.toHaveBeenCalled();
    commit(repository, skill("two"));
    await live.refresh();
    expect([idsOf(live), idsOf({ current: before })]).toEqual([["one", "two"], ["one"]]);
    expect(onChange.mock.calls).toEqual([[live.current, before]]);
  });

  test("comes by itself, and is shared by all who ask at once", async () => {
    const host = await deployed(skill("one"));
    const { live } = await start(host.url);
    await Promise.all(Array.from({ length: 20 }, () => live.refresh()));
    expect(host.polls()).toBe(2);
    const timed = await start(host.url, { refreshMs: 50 });
    await host.deploy(skill("two"));
    await eventually(() => expect(idsOf(timed.live)).toEqual(["two"]));
  });

  test.each([
    ["git", "broken", { "skillquay.yaml": "title: [" }],
    ["git", "empty", { one: null }],
    ["folder", "broken", { "skillquay.yaml": "title: [" }],
    ["folder", "empty", { one: null }],
  ])("from a %s source that is %s keeps the last good catalog, and warns once", async (kind, _, files) => {
    const repository = repositoryOf(skill("one"));
    const { live, onWarning, onChange } = await start(kind === "git" ? urlOf(repository) : repository);
    commit(repository, files);
    for (const _ of [1, 2]) await live.refresh();
    expect(idsOf(live)).toEqual(["one"]);
    expect(onWarning.mock.calls).toEqual([[live.stale]]);
    expect(onChange).not.toHaveBeenCalled();
    commit(repository, { "skillquay.yaml": null, ...skill("one"), ...skill("two") });
    await live.refresh();
    expect([idsOf(live), live.stale]).toEqual([["one", "two"], undefined]);
  });

  test("that is refused leaves a running server up, and stale", async () => {
    let isRevoked = false;
    const intercept = (_, response) => isRevoked && response.writeHead(403).end();
    const { live } = await start((await hostRepository(repositoryOf(skill("one")), { intercept })).url);
    isRevoked = true;
    await live.refresh();
    expect(live.stale).toMatch(/refused access/);
    expect(await live.use(readOne)).toContain("one chore");
    isRevoked = false;
    await live.refresh();
    expect(live.stale).toBeUndefined();
  });

  test("that hangs is ended by closing, without a word", async () => {
    let hanging = () => false;
    const host = await hostRepository(repositoryOf(skill("one")), { intercept: () => hanging() });
    const { live, onWarning } = await start(host.url);
    hanging = () => live.close() ?? true;
    await live.refresh();
    expect(onWarning).not.toHaveBeenCalled();
  });
});

describe("a request", () => {
  test("that meets a new deploy is answered from it, after one refresh for all", async () => {
    const host = await deployed(skill("one", "Old"));
    const { live } = await start(host.url);
    await host.deploy(skill("one", "New"));
    for (const text of await Promise.all([1, 2, 3].map(() => live.use(readOne)))) expect(text).toContain("New");
    expect(host.polls()).toBe(2);
  });

  test("for a file that stays missing fails clearly, and causes no storm", async () => {
    const host = await deployed(skill("one"));
    const { live } = await start(host.url);
    rmSync(join(host.folder, "files"), { recursive: true });
    for (let turn = 0; turn < 10; turn++) await expect(live.use(readOne)).rejects.toThrow(/SKILL.md is missing/);
    expect(host.polls()).toBe(2);
  });
});

describe("folders", () => {
  test("are watched, additional ones too, and an edit asks nothing of a remote", async () => {
    const [additional, host] = [folderOf(skill("two")), await deployed(skill("far"))];
    const sources = [
      { source: additional, scope: "near" },
      { source: host.url, scope: "remote" },
    ];
    const folder = folderOf({ ...skill("one"), "skillquay.yaml": JSON.stringify({ sources }) });
    const { live } = await start(folder, { refreshMs: 3_600_000 });
    writeFiles(folder, skill("early"));
    await eventually(() => expect(idsOf(live)).toContain("early"));
    mkdirSync(join(additional, "late"));
    await sleep(300);
    writeFiles(additional, skill("late"));
    await eventually(() => expect(idsOf(live)).toContain("near/late"));
    expect(host.polls()).toBe(1);
  });

  test.each([
    ["a folder that is moved", (folder) => renameSync(join(folder, "group"), join(folder, "moved"))],
    ["the whole source, replaced", (folder) => rmSync(folder, { recursive: true })],
  ])("are still followed after %s", async (_, rearrange) => {
    const folder = folderOf({ "group/one/SKILL.md": skillMd("one") });
    const { live } = await start(folder, { refreshMs: 3_600_000 });
    const rewrite = async (path, body) => {
      writeFiles(folder, { [path]: skillMd("one", { body }) });
      await eventually(async () => expect(await readOne(live.current)).toContain(body));
    };
    await rewrite("group/one/SKILL.md", "Watched");
    rearrange(folder);
    for (const body of ["Rearranged", "Edited"]) await rewrite("moved/one/SKILL.md", body);
  });

  test("follow a commit, and a folder that stops being ignored", async () => {
    const ignored = { ".gitignore": "drafts\n", "skills/own/.gitignore": "*\n" };
    const top = repositoryOf({ ...ignored, "skills/one/SKILL.md": skillMd("one") });
    const folder = writeFiles(join(top, "skills"), { ...skill("drafts"), ...skill("own") });
    git(top, "config", "status.showUntrackedFiles", "no");
    const { live } = await start(folder, { refreshMs: 3_600_000 });
    const follows = async (name, body) => {
      writeFiles(folder, skill(name, body));
      await eventually(async () => expect(await live.current.readInstructions(live.current.get(name))).toContain(body));
    };
    await follows("one", "Watched");
    const hash = commit(top);
    await eventually(() => expect(live.current.manifest.sources[0].commit).toBe(hash));
    for (const [file, name] of [
      [".gitignore", "drafts"],
      ["skills/own/.gitignore", "own"],
    ]) {
      expect(idsOf(live)).not.toContain(name);
      writeFiles(top, { [file]: null });
      await eventually(() => expect(idsOf(live)).toContain(name));
      await follows(name, "Edited");
    }
  });

  test("that no source reads are not watched", async () => {
    const unread = { "node_modules/a/b": "", "target/a": "" };
    const folder = repositoryOf({ ".gitignore": "target\n", ...unread });
    const onChange = vi.fn();
    onTestFinished(await watchFolders([folder], { onChange, onFailure: onChange }));
    await eventually(() => expect(onChange).toHaveBeenCalledOnce());
    writeFiles(folder, { ...unread, ".git/new": "" });
    await sleep(400);
    expect(onChange).toHaveBeenCalledOnce();
  });

  test.runIf(process.platform === "linux")("that are too many to watch are read again and again instead", async () => {
    const folder = folderOf(skill("one"));
    for (let n = 0; n < 2100; n++) mkdirSync(join(folder, `empty-${n}`));
    await new Promise((onFailure) => watchFolders([folder], { onChange() {}, onFailure }));
    const { live } = await start(folder, { refreshMs: 3_600_000 });
    await sleep(1000);
    writeFiles(folder, { "empty-999/SKILL.md": skillMd("two") });
    await eventually(() => expect(idsOf(live)).toEqual(["one", "two"]));
  });
});
