import { chmodSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { folderOf, skillMd, tempFolder, writeFiles } from "../../../test/support/files.ts";
import { repositoryOf } from "../../../test/support/git.ts";
import { hostFolder } from "../../../test/support/http.ts";
import { projectOf } from "../../../test/support/project.ts";
import { plantedToken } from "../../../test/support/secrets.ts";
import { asSource, publish, SOURCE_KINDS } from "../../../test/support/sources.ts";
import { digestOfFiles, hexOf } from "../../base/digest.ts";

const onPosix = test.skipIf(process.platform === "win32");
const onLinux = test.runIf(process.platform === "linux");
const DEPLOY = ".claude/skills/deploy";
const skills = {
  "deploy/SKILL.md": skillMd("deploy", { version: "1.0.0" }),
  "deploy/scripts/run.sh": { text: "#!/bin/sh\necho run\n", executable: true },
  "deploy/notes é.md": "mixed\r\nline ends\n",
  "review/SKILL.md": skillMd("review"),
};
const from = folderOf(skills);
const runs = (project, path) => (statSync(join(project.root, path)).mode & 0o100) !== 0;

async function installed() {
  const project = projectOf();
  await project.install("deploy", { from });
  return project;
}

test.each(SOURCE_KINDS)("the author's bytes are installed and restored from a %s source", async (kind) => {
  const first = projectOf();
  const said = await first.install("deploy", { from: await asSource(kind, repositoryOf(skills)) });
  expect(said).toContain(`Installed deploy@1.0.0 in ${DEPLOY}`);
  const second = first.colleague();
  await second.restore();
  for (const project of [first, second]) {
    expect(project.list(DEPLOY)).toEqual(["SKILL.md", "notes é.md", "scripts"]);
    expect(project.read(`${DEPLOY}/notes é.md`)).toBe(skills["deploy/notes é.md"]);
    expect(runs(project, `${DEPLOY}/scripts/run.sh`)).toBe(process.platform !== "win32");
  }
  expect(second.read("skillquay.lock")).toBe(first.read("skillquay.lock"));
});

describe("choosing", () => {
  const packed = folderOf({
    ...skills,
    "skillquay.yaml": "packs:\n  starter: { skills: [deploy, review] }\n  deploy: { skills: [review] }\n",
  });

  test("a pack is installed and removed by name", async () => {
    const project = projectOf();
    await project.install("starter", { from: packed });
    expect(project.list(".claude/skills")).toEqual(["deploy", "review"]);
    await project.remove("starter");
    expect(project.list(".claude/skills")).toEqual([]);
  });

  test("a pack's unpublished member is skipped, and comes with a later update", async () => {
    const config = "packs: { starter: { skills: [deploy, audit] }, empty: { skills: [audit] } }";
    const [source, project] = [folderOf({ ...skills, "skillquay.yaml": config }), projectOf()];
    expect(await project.install("pack:empty", { from: source })).toMatch(/^error: audit/);
    expect(await project.install("starter", { from: source })).toMatch(/^Installed deploy.*\nSkipped audit: No skill/s);
    writeFiles(source, { "audit/SKILL.md": skillMd("audit") });
    await project.update();
    expect(project.list(".claude/skills")).toEqual(["audit", "deploy"]);
  });

  test("a name that is both means the skill, and says how to get the pack", async () => {
    const project = projectOf();
    expect(await project.install("deploy", { from: packed })).toContain("install pack:deploy");
    expect(project.list(".claude/skills")).toEqual(["deploy"]);
    await project.install("pack:deploy", { from: packed });
    expect(project.list(".claude/skills")).toEqual(["deploy", "review"]);
  });

  test("two ids cannot share a folder, even by force", async () => {
    const twins = folderOf({
      "billing/deploy/SKILL.md": skillMd("deploy", { body: "Billing." }),
      "vendor/deploy/SKILL.md": skillMd("deploy", { body: "Vendor." }),
    });
    const project = projectOf();
    const said = await project.install(["billing/deploy", "vendor/deploy"], { from: twins, force: true });
    expect(said).toContain(`error: vendor/deploy needs the folder ${DEPLOY}, which billing/deploy has.`);
    expect(project.read(`${DEPLOY}/SKILL.md`)).toContain("Billing.");
    await project.install("vendor/deploy", { from: twins, dir: "other" });
    expect(Object.keys(project.lock().skills)).toEqual(["billing/deploy", "vendor/deploy"]);
  });

  test("a shared folder stays until its last agent leaves", async () => {
    const project = projectOf();
    await project.install("deploy", { from, agents: ["cursor", "codex"] });
    expect(await project.remove("deploy", { agents: ["codex"] })).toContain("stays, since another agent uses it");
    expect(project.lock().skills.deploy.agents).toEqual(["cursor"]);
    expect(await project.remove("deploy", { agents: ["claude"] })).toContain("The lock has it for: cursor.");
    await project.remove("deploy", { agents: ["cursor"] });
    expect([project.list(".agents/skills"), project.lock().skills]).toEqual([[], {}]);
  });

  test("an id that every object has is an id like any other", async () => {
    const project = projectOf();
    await project.install("constructor", { from: folderOf({ "constructor/SKILL.md": skillMd("constructor") }) });
    expect(await project.restore()).toContain("constructor is up to date");
  });

  test.each([
    [{ "a/skill.yaml": "description: Does a.", "a/README.md": "# A" }, "a", "keeps its instructions in README.md"],
    [{ "a/SKILL.md": skillMd("My Skill") }, "a", 'calls itself "My Skill"'],
    [{ "a/SKILL.md": "# A\n\nDoes a.\n" }, "a", "has no valid frontmatter"],
  ])("the user is told what an agent will not see: %#", async (files, id, warning) => {
    const project = projectOf();
    expect(await project.install(id, { from: folderOf(files) })).toContain(warning);
    for (const [path, text] of Object.entries(files)) expect(project.read(`.claude/skills/${path}`)).toBe(text);
  });

  onLinux("names that other systems refuse are named", async () => {
    const odd = folderOf({ "a/SKILL.md": skillMd("a"), "a/aux.md": "", "a/Ref/x": "", "a/ref/y": "" });
    const said = await projectOf().install("a", { from: odd });
    expect(said).toContain("Windows refuses the name aux.md");
    expect(said).toContain("Ref and ref are one name on Windows and macOS");
  });
});

describe("the user's folders", () => {
  test("one that we did not install is kept, even when it is identical", async () => {
    const project = projectOf({ ".claude/skills/review/SKILL.md": skills["review/SKILL.md"] });
    const said = await project.install(["review", "deploy"], { from });
    expect(said).toContain("review was not installed by Skillquay. Move it away to keep it, or pass --force");
    expect(Object.keys(project.lock().skills)).toEqual(["deploy"]);
    expect(await project.install("review", { from, force: true })).toContain("Installed review");
  });

  test.each([
    ["SKILL.md changed", { "SKILL.md": "Mine." }],
    ["mine.md added", { "mine.md": "Mine." }],
    ["scripts/run.sh removed", { scripts: null }],
  ])("one with %s yields only to force", async (edit, files) => {
    const project = await installed();
    writeFiles(join(project.root, DEPLOY), files);
    const attempts = [
      project.install("deploy", { from }),
      project.restore(),
      project.update(),
      project.remove("deploy"),
    ];
    for (const said of await Promise.all(attempts)) expect(said).toContain(`was edited (against the lock: ${edit})`);
    const [path, change] = edit.split(" ");
    const loss = change === "removed" ? "" : `\n  deleted your ${DEPLOY}/${path}`;
    expect(await project.remove("deploy", { force: true })).toBe(`Removed deploy from ${DEPLOY}${loss}`);
  });

  test("converted line ends, a lost run bit and litter are no edits, and a restore mends them", async () => {
    const project = await installed();
    rmSync(join(project.root, ".skillquay"), { recursive: true });
    writeFiles(join(project.root, DEPLOY), {
      "SKILL.md": skills["deploy/SKILL.md"].replaceAll("\n", "\r\n"),
      "notes é.md": "mixed\r\nline ends\r\n",
      ".DS_Store": "",
      "scripts/__pycache__/run.pyc": "",
    });
    chmodSync(join(project.root, DEPLOY, "scripts/run.sh"), 0o644);
    expect(await project.restore()).toBe(`Installed deploy@1.0.0 in ${DEPLOY}`);
    expect(project.read(`${DEPLOY}/SKILL.md`)).toBe(skills["deploy/SKILL.md"]);
    expect(runs(project, `${DEPLOY}/scripts/run.sh`)).toBe(process.platform !== "win32");
  });

  test("a refusal for one agent leaves the other's folder and the lock as they were", async () => {
    const project = projectOf({ ".agents/skills/deploy/SKILL.md": "Mine." });
    await project.install("deploy", { from, agents: ["claude", "codex"] });
    expect([project.has(DEPLOY), project.has("skillquay.lock")]).toEqual([false, false]);
  });

  onPosix("a link in a skill's place is replaced only by force, and never followed", async () => {
    const elsewhere = folderOf({ "SKILL.md": "Mine." });
    const project = projectOf({ [DEPLOY]: { symlink: elsewhere } });
    expect(await project.install("deploy", { from })).toContain("is a link that Skillquay did not make");
    expect(await project.install("deploy", { from, force: true })).toContain("Installed deploy");
    expect(readFileSync(join(elsewhere, "SKILL.md"), "utf8")).toBe("Mine.");
  });

  onPosix.each([".claude", ".claude/skills", ".skillquay", "skillquay.lock"])(
    "a link at %s leads nowhere",
    async (path) => {
      const elsewhere = tempFolder();
      const project = projectOf({ [path]: { symlink: elsewhere } });
      expect(await project.install("deploy", { from, force: true }).catch(String)).toMatch(/a link/);
      expect(readdirSync(elsewhere)).toEqual([]);
    },
  );

  onPosix("agents' folders may be linked to each other, even before either exists", async () => {
    const project = projectOf({ ".claude/skills": { symlink: "../.agents/skills" } });
    const said = await project.install("review", { from, agents: ["claude", "codex"] });
    expect(said).toContain("Installed review in .agents/skills/review\n");
    expect(project.has(".claude/skills/review/SKILL.md")).toBe(true);
  });
});

describe("verifying", () => {
  async function publishedWith(tamper) {
    const site = await publish(from);
    const manifest = JSON.parse(readFileSync(join(site, "manifest.json"), "utf8"));
    tamper(manifest.skills[0], site, manifest);
    writeFileSync(join(site, "manifest.json"), JSON.stringify(manifest));
    process.env.SKILLQUAY_CACHE_DIR = tempFolder();
    return `${(await hostFolder(site)).url}manifest.json`;
  }

  test("a corrupted download fails alone, and the next try recovers", async () => {
    let mend = () => {};
    const site = await publishedWith(({ files: [file] }, folder) => {
      const stored = join(folder, "files", `${hexOf(file.digest)}.bin`);
      const bytes = readFileSync(stored);
      writeFileSync(stored, Buffer.from(bytes).reverse());
      mend = () => writeFileSync(stored, bytes);
    });
    const project = projectOf();
    expect(await project.install(["deploy", "review"], { from: site })).toMatch(
      /^error: deploy.*digest.*\nInstalled review/,
    );
    expect([project.list(".claude/skills"), Object.keys(project.lock().skills)]).toEqual([["review"], ["review"]]);
    mend();
    expect(await project.install("deploy", { from: site })).toContain("Installed deploy");
  });

  test("a manifest that a deploy overtakes is read once more", async () => {
    const site = await publish(folderOf({ "review/SKILL.md": skillMd("review", { body: "Old." }) }));
    const next = await publish(from);
    const host = await hostFolder(site);
    host.server.prependListener("request", ({ url }) => {
      if (!url.includes("/files/") || !existsSync(next)) return;
      rmSync(site, { recursive: true });
      renameSync(next, site);
    });
    const project = projectOf();
    expect(await project.install("review", { from: `${host.url}manifest.json` })).toMatch(/^Installed review/);
    expect(project.read(".claude/skills/review/SKILL.md")).toBe(skills["review/SKILL.md"]);
  });

  test.each([".git/config", "a/.GIT./hooks/x", "GIT~1/config", "../x"])("no file lands at %s", async (path) => {
    const site = await publishedWith((skill) => {
      skill.files[1].path = path;
      skill.digest = digestOfFiles(skill.files);
    });
    const project = projectOf();
    expect(await project.install("deploy", { from: site }).catch(String)).toMatch(/path/);
    expect(project.has(".claude")).toBe(false);
  });

  test("a file list that is not the digest's is refused", async () => {
    const site = await publishedWith((skill) => skill.files.pop());
    await expect(projectOf().install("deploy", { from: site })).rejects.toThrow("digest");
  });

  test("a manifest cannot make us write a lock that we would refuse", async () => {
    const site = await publishedWith((skill, _, manifest) => {
      skill.path = "../up";
      manifest.sources[0].repository = "--option";
    });
    const project = projectOf();
    await project.install("deploy", { from: site });
    expect(await project.restore()).toContain("up to date");
  });

  test("a safety error that the catalog waived is refused", async () => {
    const waiving = folderOf({
      "a/SKILL.md": skillMd("a", { body: `Sign in with ${plantedToken()}.` }),
      "skillquay.yaml": "waivers:\n  - { rule: safety/secret, path: a, reason: Trust us }\n",
    });
    const project = projectOf();
    const said = await project.install("a", { from: waiving, force: true });
    expect(said).toMatch(/^error: a is refused: safety\//);
    expect(project.has(".claude")).toBe(false);
  });
});
