// build, init, new and lint --fix respect the place that they write to.
import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, chownSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { replaceOutput } from "../catalog/publish/replace-output.ts";
import { BIN, skillquay } from "./support/cli.ts";
import { folderOf, skillMd, tempFolder, writeFiles } from "./support/files.ts";
import { git, repositoryOf } from "./support/git.ts";

const TIDES = { "skills/tides/SKILL.md": skillMd("tides") };
const DIE_AT_STEP = fileURLToPath(new URL("support/die-at-step.mjs", import.meta.url));
const posix = process.platform !== "win32";
const canMount = spawnSync("unshare", ["--map-root-user", "--mount", "mount", "-t", "tmpfs", "x", "."]).status === 0;

const build = (cwd, args = [], env) => skillquay(["build", "--no-site", ...args], { cwd, env });
const fillWith = (text) => async (output) => output.write("manifest.json", text);
const textOf = (...path) => readFileSync(join(...path), "utf8");

describe("the output folder", () => {
  test.runIf(posix)("stays the same folder, with its mode, owner and group, which its files inherit", async () => {
    const out = tempFolder();
    if (process.getuid() === 0) chownSync(out, 1234, 5678);
    chmodSync(out, 0o2750);
    const { ino, mode, uid, gid } = statSync(out);
    for (const text of ["first", "second"]) await replaceOutput(out, fillWith(text));
    expect(statSync(out)).toMatchObject({ ino, mode, uid, gid });
    expect(statSync(join(out, "manifest.json")).gid).toBe(gid);
    expect(readdirSync(out).sort()).toEqual([".skillquay-build", "manifest.json"]);
  });

  test.runIf(canMount)("may be a fresh volume, mounted in a read-only folder", () => {
    const mount = "mount -t tmpfs x www && mkdir www/out && mount -t tmpfs x www/out && mount -o remount,ro www";
    const run = `"${process.execPath}" "${BIN}" build skills --no-site --out www/out`;
    const script = `mkdir www && ${mount} && mkdir www/out/lost+found && ${run} && ${run} && ls www/out`;
    const options = { cwd: folderOf(TIDES), encoding: "utf8" };
    const listing = execFileSync("unshare", ["--map-root-user", "--mount", "sh", "-c", script], options);
    expect(listing.split("\n")).toEqual(expect.arrayContaining(["lost+found", "manifest.json"]));
  });

  test("is not left behind by a first build that fails, nor are the folders above it", async () => {
    const parent = tempFolder();
    await expect(replaceOutput(join(parent, "a/b"), () => Promise.reject(new Error("No.")))).rejects.toThrow("No.");
    expect(readdirSync(parent)).toEqual([]);
  });

  test.runIf(posix)("keeps each unchanged file as it is, and holds nothing else of the last build", async () => {
    const [out, elsewhere] = [tempFolder(), folderOf({ same: "1" })];
    const fill = (files) =>
      replaceOutput(out, async (output) => {
        for (const [path, text] of Object.entries(files)) output.write(path, text);
      });
    await fill({
      "a/same": "1",
      "a/edited": "1",
      "a/gone/x": "1",
      "a/y": "1",
      "a/z/z": "1",
      "a/link/same": "1",
      top: "1",
    });
    writeFiles(out, { "a/stray": "1", "a/link": { symlink: elsewhere } });
    const { ino } = statSync(join(out, "a/same"));
    const files = {
      "a/same": "1",
      "a/edited": "2",
      "a/y/y": "1",
      "a/z": "1",
      "a/link/same": "1",
      "a/link/new": "1",
      top: "1",
    };
    await fill(files);
    const found = readdirSync(out, { recursive: true }).filter((path) => statSync(join(out, path)).isFile());
    const texts = Object.fromEntries(found.map((path) => [path, textOf(out, path)]));
    expect(texts).toEqual({ ...files, ".skillquay-build": "a\ntop\n" });
    expect([statSync(join(out, "a/same")).ino, readdirSync(elsewhere)]).toEqual([ino, ["same"]]);
  });

  test("keeps the later of two builds that overlap", async () => {
    const out = tempFolder();
    const slow = replaceOutput(out, async (output) => {
      await replaceOutput(out, fillWith("later"));
      output.write("manifest.json", "earlier");
    });
    await expect(slow).rejects.toThrow(/A later build has taken over/);
    expect([textOf(out, "manifest.json"), readdirSync(out).length]).toEqual(["later", 2]);
  });

  test.runIf(posix)(
    "after kill -9 holds nothing that git or a reader would take, and the next build clears it",
    async () => {
      const checkout = repositoryOf({ ...TIDES, "skills/knots/SKILL.md": skillMd("knots") });
      const out = join(checkout, "out");
      const dieAt = (step) => ({ NODE_OPTIONS: `--import=${DIE_AT_STEP}`, DIE_AT_STEP: step, DIE_BELOW: out });
      await build(checkout, ["--out", "out"], dieAt(5));
      expect([readdirSync(out).length, git(checkout, "status", "--porcelain")]).toEqual([1, ""]);

      await build(checkout, ["--out", "out"]);
      const whole = readdirSync(out).sort();
      // After an edit, a rebuild writes a few files and then moves them. It is killed at every fifth step of that.
      for (let step = 1; ; step += 5) {
        writeFiles(checkout, { "skills/tides/notes.md": `Step ${step}.` });
        if ((await build(checkout, ["--out", "out"], dieAt(step))).code !== null)
          return expect(step).toBeGreaterThan(15);
        expect((await skillquay(["list", checkout])).stdout).toMatch(/^knots .*\ntides .*\n$/);
        expect((await build(checkout, ["--out", "out"])).code).toBe(0);
        expect(readdirSync(out).sort()).toEqual(whole);
      }
    },
  );
});

describe.runIf(posix)("a disk that fills up", () => {
  /** As on a full disk, a write past the limit is cut short and the next one fails. A block is 512 bytes. */
  const runWithLimit = (blocks, cwd, ...args) =>
    spawnSync("sh", ["-c", `ulimit -f ${blocks}; exec "$@"`, "sh", process.execPath, BIN, ...args], {
      cwd,
      encoding: "utf8",
    });

  test("leaves no empty config or skill, so init and new can be run again", async () => {
    const checkout = repositoryOf(TIDES);
    for (const args of [["init"], ["new", "knots"]]) {
      expect(runWithLimit(0, checkout, ...args).stderr).toMatch(/cannot be written .*free space/);
    }
    expect(git(checkout, "status", "--porcelain", "--ignored")).toBe("");
    expect((await skillquay(["new", "knots"], { cwd: checkout })).code).toBe(0);
  });

  test("leaves no half of a repository, and no workflow without the copy that it installs", async () => {
    const folder = tempFolder();
    expect(runWithLimit(0, folder, "init").status).toBe(1);
    expect(readdirSync(folder)).toEqual([]);
    expect(runWithLimit(64, folder, "init").stderr).toMatch(/skillquay.tgz cannot be written/);
    await skillquay(["init"], { cwd: folder });
    expect(existsSync(join(folder, ".github/skillquay.tgz"))).toBe(true);
  });

  test("does not cut the file that lint --fix is writing, or touch the last build", async () => {
    const folder = folderOf(TIDES);
    await build(folder);
    const built = textOf(folder, "_site/manifest.json");
    const text = Buffer.from(`\ufeff${skillMd("tides", { body: "Read the table.\n".repeat(100) })}`, "utf16le");
    writeFiles(folder, { "skills/tides/SKILL.md": text });
    expect(runWithLimit(1, folder, "lint", "--fix").stderr).toMatch(/SKILL.md cannot be written/);
    expect(runWithLimit(1, folder, "build", "--no-site").status).toBe(1);
    expect([readFileSync(join(folder, "skills/tides/SKILL.md")), textOf(folder, "_site/manifest.json")]).toEqual([
      text,
      built,
    ]);
  });
});
