import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { folderOf, skillMd, writeFiles } from "../../../test/support/files.ts";
import { git } from "../../../test/support/git.ts";
import { hostFolder } from "../../../test/support/http.ts";
import { projectOf } from "../../../test/support/project.ts";
import { publish } from "../../../test/support/sources.ts";

const from = folderOf({ "deploy/SKILL.md": skillMd("deploy"), "review/SKILL.md": skillMd("review") });
let clean = "";

beforeAll(async () => {
  const project = projectOf();
  await project.install("deploy", { from });
  clean = project.read("skillquay.lock");
});

function lockedWith(fields, files = {}) {
  const project = projectOf({ "skillquay.lock": clean, ...files });
  project.editLock(({ deploy }) => Object.assign(deploy, fields));
  return project;
}

describe("as people save it", () => {
  test.each([
    ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
    ["a byte order mark", (text) => `\ufeff${text}`],
    ["UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
    ["UTF-16, big end first", (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
    ["tabs", (text) => text.replaceAll("  ", "\t")],
  ])("with %s, it restores and is left as it was", async (_, save) => {
    const project = projectOf({ "skillquay.lock": save(clean) });
    expect(await project.restore()).toBe("Installed deploy in .claude/skills/deploy");
    expect(readFileSync(project.lockFile)).toEqual(Buffer.from(save(clean)));
  });

  test.each([
    [/skillquay.lock:2: a merge conflict/, (text) => text.replace("\n", "\n<<<<<<< HEAD\n")],
    [/is not valid JSON/, (text) => text.slice(0, 80)],
    [/is not valid JSON: .* at line 3\./, (text) => text.replace("1,", "1").replace('"skills"', "skills")],
    [/is not valid JSON/, () => ""],
    [/the top level/, () => "[]"],
    [/lockVersion 2, which is newer.*/, (text) => text.replace('"lockVersion": 1', '"lockVersion": 2')],
    [/is not UTF-8 text/, (text) => Buffer.from(text.replace("deploy", "déploy"), "latin1")],
  ])("one that gives %s stops every command and loses nothing", async (problem, spoil) => {
    const project = projectOf({ "skillquay.lock": spoil(clean) });
    await expect(project.install("review", { from, force: true })).rejects.toThrow(problem);
    await expect(project.restore()).rejects.toThrow(problem);
    await expect(project.update()).rejects.toThrow(problem);
    await expect(project.remove("deploy")).rejects.toThrow(problem);
    expect(readFileSync(project.lockFile)).toEqual(Buffer.from(spoil(clean)));
  });

  test("backslashes are read as slashes", async () => {
    expect(await lockedWith({ agents: [], dirs: ["my tools\\é"] }).restore()).toBe(
      "Installed deploy in my tools/é/deploy",
    );
  });

  test("unknown fields and agents survive", async () => {
    const project = lockedWith({ reviewedBy: "ops", agents: ["claude", "future"] });
    project.editLock((_, lock) => Object.assign(lock, { $comment: "Ours" }));
    expect(await project.restore()).toContain('not installed for "future"');
    await project.install(["deploy", "review"], { from });
    const deploy = { reviewedBy: "ops", agents: ["claude", "future"] };
    expect(project.lock()).toMatchObject({ $comment: "Ours", skills: { deploy } });
  });

  test("the order of installing makes no difference to it", async () => {
    const [one, other] = [projectOf(), projectOf()];
    await one.install(["deploy", "review"], { from, agents: ["claude", "codex"] });
    await other.install("review", { from, agents: ["codex"] });
    await other.install(["review", "deploy"], { from, agents: ["codex", "claude"] });
    expect(other.read("skillquay.lock")).toBe(one.read("skillquay.lock"));
  });
});

describe("as untrusted input", () => {
  test.each([
    { dirs: ["../out"] },
    { dirs: ["..\\out"] },
    { dirs: ["/out"] },
    { dirs: ["C:\\out"] },
    { agents: ["../out"] },
    { folder: "../out" },
    { path: "../out" },
    { source: "--option" },
    { repository: "ext::program" },
    { ref: "--option" },
    { commit: "--option" },
  ])("%j is refused by name", async (fields) => {
    await expect(lockedWith(fields).restore()).rejects.toThrow(`skills.deploy.${Object.keys(fields)[0]}`);
  });

  test("an id cannot climb", async () => {
    const project = projectOf({ "skillquay.lock": clean.replace('"deploy": {', '"../deploy": {') });
    await expect(project.restore()).rejects.toThrow("skills.../deploy");
  });

  test.each([".git", ".git/skills", "node_modules", ".venv/lib", "src", "."])(
    "the dir %s is left alone",
    async (dir) => {
      const project = lockedWith({ dirs: [dir] }, { "src/deploy/main.py": "" });
      expect(await project.restore({ force: true })).toContain("does not look like a folder for skills");
      expect(await project.remove("deploy", { force: true })).toContain("does not look like a folder for skills");
      expect([project.has("src/deploy/main.py"), project.has(`${dir}/deploy/SKILL.md`)]).toEqual([true, false]);
    },
  );

  test("such a dir is used once the operator names it", async () => {
    const project = lockedWith({ agents: [], dirs: ["src"] }, { "src/main.py": "" });
    expect(await project.restore({ dir: "src" })).toBe("Installed deploy in src/deploy");
  });

  test("a repository that was committed to the project is not opened, by the lock or by a config", async () => {
    const config = "sources:\n  - { source: ../planted, scope: planted }\n";
    const project = lockedWith({ source: "./planted/inner" }, { "planted/inner/a": "", "hub/skillquay.yaml": config });
    git(join(project.root, "planted"), "init", "--quiet", "--bare");
    expect(await project.restore()).toContain("lies in a bare git repository inside this project");
    project.editLock(({ deploy }) => Object.assign(deploy, { source: "./hub" }));
    expect(await project.update()).toContain("lies in a bare git repository inside this project");
  });

  async function privateHost() {
    const host = await hostFolder(await publish(from));
    const [serve] = host.server.listeners("request");
    const seen = [];
    host.server.removeAllListeners("request").on("request", (request, response) => {
      seen.push(request.headers.authorization);
      if (request.headers.authorization === "Bearer s3cret") serve(request, response);
      else response.writeHead(401).end();
    });
    return { source: `${host.url}manifest.json`, seen };
  }

  test("the token goes to a locked source only when the operator names its origin", async () => {
    const [ours, theirs] = [await privateHost(), await privateHost()];
    const project = projectOf();
    const said = await project.install("deploy", { from: `${ours.source}?pin=s3cret`, token: "s3cret" });
    expect(said).toContain(`The lock has ${ours.source} without the query`);
    expect(project.read("skillquay.lock")).not.toContain("s3cret");
    expect(await project.colleague().restore()).toContain("only when --from names it");
    expect(await project.colleague().restore({ from: ours.source, token: "s3cret" })).toContain("Installed deploy");

    project.editLock(({ deploy }) => Object.assign(deploy, { source: theirs.source }));
    rmSync(join(project.root, ".claude"), { recursive: true });
    await project.restore({ from: ours.source, token: "s3cret" });
    await project.update([], { from: ours.source, token: "s3cret" });
    expect(new Set(theirs.seen)).toEqual(new Set([undefined]));
  });

  test("a config that only the lock points to gets no variable sent anywhere", async () => {
    const { source, seen } = await privateHost();
    const project = lockedWith({ source: "./hub" });
    writeFiles(project.root, {
      "hub/skillquay.yaml": `sources:\n  - { source: "${source}", tokenEnv: OTHER_TOKEN }\n`,
    });
    vi.stubEnv("OTHER_TOKEN", "s3cret");
    await project.restore();
    expect(new Set(seen)).toEqual(new Set([undefined]));
  });
});
