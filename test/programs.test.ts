// No program of a catalog's is ever run.
import { existsSync, utimesSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import { skillquay } from "./support/cli.ts";
import { machineOf } from "./support/connect.ts";
import { skillMd, tempFolder, writeFiles } from "./support/files.ts";
import { commit, git, repositoryOf, urlOf } from "./support/git.ts";

const SKILL = { "skills/a/SKILL.md": skillMd("a", { version: "1.0.0" }) };

/** A program that only records that it was run. */
function probe() {
  const record = join(tempFolder(), "ran");
  const file = { text: `#!/bin/sh\necho "$0" >> '${record}'\nexit 1\n`, executable: true };
  return { file, path: join(writeFiles(tempFolder(), { probe: file }), "probe"), hasRun: () => existsSync(record) };
}

describe.skipIf(process.platform === "win32")("a catalog's program is not run", () => {
  const pathInto = (folder, rest) => ["", ".", "bin", join(folder, "node_modules/.bin"), rest].join(delimiter);
  const everywhere = (names, file) =>
    Object.fromEntries(["", "bin/", "node_modules/.bin/"].flatMap((at) => names.map((name) => [at + name, file])));

  test("when the PATH leads into it", async () => {
    const { file, hasRun } = probe();
    const cwd = repositoryOf({ ...SKILL, ...everywhere(["git", "git-upload-pack"], file) });
    const env = { PATH: pathInto(cwd, process.env.PATH) };
    for (const args of [["lint"], ["list", "."], ["list", urlOf(cwd)]]) {
      expect(await skillquay(args, { cwd, env })).toMatchObject({ code: 0 });
    }
    expect(hasRun()).toBe(false);
  });

  test("when connect tries the server", async () => {
    const { file, hasRun } = probe();
    const machine = machineOf({ project: { ...SKILL, ...everywhere(["skillquay", "git"], file) } });
    const env = { PATH: pathInto(machine.project, machine.env.PATH) };
    expect(await machine.connect(["--agent", "claude"], { env })).toMatchObject({ code: 0 });
    expect(hasRun()).toBe(false);
  });

  test.each(["core.fsmonitor", "filter.x.clean", "filter.x.process"])(
    "when its git config names it as %s",
    async (key) => {
      const { path, hasRun } = probe();
      const files = { ...SKILL, ".gitattributes": "* filter=x" };
      const cwd = repositoryOf(files);
      git(cwd, "clone", "--quiet", repositoryOf({ ...files, "skills/a": null, "notes.md": "" }), "inner");
      commit(cwd);
      for (const folder of [cwd, join(cwd, "inner")]) {
        git(folder, "config", key, path);
        git(folder, "config", "filter.x.required", "true");
        // git then has to read the file again.
        utimesSync(join(folder, ".gitattributes"), 1, 1);
      }
      for (const args of [
        ["lint", "--base", "HEAD"],
        ["list", "."],
      ]) {
        expect(await skillquay(args, { cwd })).toMatchObject({ code: 0 });
      }
      expect(hasRun()).toBe(false);
    },
  );

  test("when its git config names it to fetch missing files", async () => {
    const { path, hasRun } = probe();
    const origin = repositoryOf(SKILL, { "skills/a/SKILL.md": skillMd("a", { version: "2.0.0" }) });
    git(origin, "config", "uploadpack.allowFilter", "true");
    const cwd = tempFolder();
    git(cwd, "clone", "--quiet", "--filter=blob:none", urlOf(origin), ".");
    git(cwd, "config", "remote.origin.uploadpack", path);
    await skillquay(["build", "--no-site", "--history", "all", "--out", tempFolder()], { cwd });
    expect(hasRun()).toBe(false);
  });
});
