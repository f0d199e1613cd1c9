import { afterEach, expect, test, vi } from "vitest";
import { folderOf } from "../../test/support/files.ts";
import { repositoryOf } from "../../test/support/git.ts";
import { setGitConfig } from "../../test/support/remotes.ts";
import { gitSetting, runGit } from "./local.ts";

const repository = repositoryOf({ file: "" });

afterEach(() => vi.unstubAllEnvs());

test("settings in the environment reach git, even those that simple-git would refuse", async () => {
  const settings = [
    ["safe.directory", "*"],
    ["credential.helper", "store"],
    ["core.sshCommand", "ssh -v"],
    ["core.askPass", "ask"],
    ["url.https://Mirror.example.com/.insteadOf", "https://example.com/"],
  ];
  setGitConfig(...settings);
  vi.stubEnv("GIT_CONFIG_PARAMETERS", "'user.name=Ann'");
  const onWarning = vi.spyOn(process, "emitWarning");
  for (const [key, value] of [...settings, ["user.name", "Ann"]]) expect(await gitSetting(repository, key)).toBe(value);
  expect(onWarning).not.toHaveBeenCalled();
});

test("a hook's GIT_DIR does not point git at another repository", async () => {
  vi.stubEnv("GIT_DIR", `${repositoryOf({ other: "" })}/.git`);
  expect(await runGit(repository, ["ls-files"])).toBe("file\n");
});

test("a command that prints nothing is not waited for", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  expect(await runGit(repository, ["ls-files", "--others"]).finally(vi.useRealTimers)).toBe("");
});

test.runIf(process.platform !== "win32")("the output of a git that was killed is not taken for an answer", async () => {
  vi.stubEnv("PATH", folderOf({ git: { text: "#!/bin/sh\necho half; kill -9 $$\n", executable: true } }));
  await expect(runGit(repository, ["ls-files"])).rejects.toThrow("git was killed");
});
