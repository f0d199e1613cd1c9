// simple-git can neither detach git from the terminal nor end the processes that git starts, and a remote needs both.
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { finished } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { environmentWithoutSecrets } from "../base/child-environment.ts";
import { errorCode, UserError } from "../base/errors.ts";
import { gitMissing } from "./local.ts";

export type GitSettings = [key: string, value: string][];

export interface RemoteCall {
  args: string[];
  gitDirectory: string;
  /** Passed in the environment, so that they are in no argument list and no file. */
  settings: GitSettings;
  signal: AbortSignal;
  onProgress(): void;
}

/** Its message is the end of what git wrote to stderr. */
export class GitError extends Error {}

const onWindows = process.platform === "win32";
const MAX_OUTPUT = 64 * 1024 * 1024;
const STDERR_KEPT = 4096;
const COMMAND_NOT_FOUND = 127;

/** Runs git, and ends its whole process group when our end of stdin closes, which happens even on kill -9. */
const GUARDED_GIT = `umask 077; exec 3<&0
git "$@" 3<&- & git=$!
{ read -r _ <&3; kill -s KILL 0; } >/dev/null 2>&1 & guard=$!
wait $git; status=$?
kill $guard; wait $guard 2>/dev/null; exit $status`;

/** Variables that would point git at another repository, or make it log what it sends. */
const NOT_INHERITED =
  /^GIT_(WORK_TREE|INDEX_FILE|COMMON_DIR|NAMESPACE|\w*OBJECT_DIRECTOR\w+|(SHALLOW|GRAFT)_FILE|QUARANTINE_PATH|TRACE\w*|CURL_VERBOSE)$/i;

const NO_PROMPTS = {
  GIT_TERMINAL_PROMPT: "0",
  GIT_ASKPASS: "",
  GCM_INTERACTIVE: "never",
  SSH_ASKPASS: "",
  SSH_ASKPASS_REQUIRE: "never",
};

/** Runs a git command that talks to a remote. It has no terminal, so neither it nor ssh can ask anything. */
export async function runRemoteGit({ args, gitDirectory, settings, signal, onProgress }: RemoteCall): Promise<string> {
  const env = { ...environmentWith(settings), GIT_DIR: gitDirectory };
  const child = onWindows
    ? spawn("git", args, { env, windowsHide: true })
    : spawn("/bin/sh", ["-c", GUARDED_GIT, "git", ...args], { env, detached: true });
  let stdout = "";
  let stderr = "";
  child.stdout.setEncoding("utf8").on("data", (text: string) => {
    onProgress();
    stdout += text;
    if (stdout.length > MAX_OUTPUT) child.stdout.destroy(new UserError("The remote lists more refs than can be read."));
  });
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    onProgress();
    stderr = (stderr + text).slice(-STDERR_KEPT);
  });

  try {
    // An ssh master or a credential daemon may rightly outlive git and hold stderr open, so that is not waited for.
    const [[status]] = await Promise.all([once(child, "exit", { signal }), finished(child.stdout, { signal })]);
    if (status === 0) return stdout;
    await Promise.race([finished(child.stderr), sleep(500, undefined, { ref: false })]);
    throw status === COMMAND_NOT_FOUND ? gitMissing() : new GitError(stderr);
  } catch (error) {
    endWithDescendants(child);
    throw errorCode(error) === "ENOENT" ? gitMissing() : error;
  } finally {
    child.stderr.destroy();
  }
}

function environmentWith(settings: GitSettings): NodeJS.ProcessEnv {
  const inherited = Object.entries(environmentWithoutSecrets()).filter(([name]) => !NOT_INHERITED.test(name));
  const usersOwn = Number(process.env.GIT_CONFIG_COUNT) || 0;
  const ours = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${usersOwn + index}`, key],
    [`GIT_CONFIG_VALUE_${usersOwn + index}`, value],
  ]);
  return {
    ...Object.fromEntries([...inherited, ...ours]),
    ...NO_PROMPTS,
    GIT_CONFIG_COUNT: String(usersOwn + settings.length),
    // Failures are told apart by their wording.
    LC_ALL: "C",
  };
}

function endWithDescendants({ pid, exitCode }: ChildProcess): void {
  if (pid === undefined) return;
  try {
    if (!onWindows) process.kill(-pid, "SIGKILL");
    else if (exitCode === null) execFile("taskkill", ["/pid", String(pid), "/t", "/f"], () => {});
  } catch {
    // They have all ended already.
  }
}
