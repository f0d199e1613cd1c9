// simple-git can neither detach git from the terminal nor end the processes that git starts, and a remote needs both.
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { finished } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { attempt, UserError } from "../base/errors.ts";
import { findProgram } from "../base/programs.ts";
import { type GitSettings, gitEnvironment, gitProgram } from "./environment.ts";

export interface GitCall {
  purpose: "caching" | "authoring";
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  settings?: GitSettings;
  /** Not for `caching`, where stdin is in use. */
  input?: string;
  /** Whether somebody is there to answer a prompt for credentials. */
  interactive?: boolean;
  signal: AbortSignal;
  onProgress?(): void;
}

/** git failed, or was aborted. The message is the end of what git wrote to stderr. */
export class GitError extends Error {}

const onWindows = process.platform === "win32";
const MAX_OUTPUT = 64 * 1024 * 1024;
const STDERR_KEPT = 64 * 1024;
const NO_PROMPTS = { GIT_TERMINAL_PROMPT: "0", GCM_INTERACTIVE: "never" };

/** Runs git, and ends its whole process group when our end of stdin closes, which happens even on kill -9. */
const GUARDED_GIT = `umask 077; exec 3<&0
"$0" "$@" 3<&- & git=$!
{ read -r _ <&3; kill -s KILL 0; } >/dev/null 2>&1 & guard=$!
wait $git; status=$?
kill $guard; wait $guard 2>/dev/null; exit $status`;

/** Runs a git command that may talk to a remote. */
export async function spawnGit(args: string[], call: GitCall): Promise<{ stdout: string; stderr: string }> {
  const { purpose, cwd, interactive, signal } = call;
  const env = { ...gitEnvironment(purpose, call.settings), ...(interactive ? {} : NO_PROMPTS), ...call.env };
  // In a session of its own, ssh finds no terminal to ask on, and all that git starts can be ended together.
  const options = { cwd, env, detached: !interactive && !onWindows, windowsHide: !interactive };
  const isGuarded = purpose === "caching" && !onWindows;
  const child = isGuarded
    ? spawn("/bin/sh", ["-c", GUARDED_GIT, gitProgram(), ...args], options)
    : spawn(gitProgram(), args, options);
  if (!isGuarded) child.stdin.on("error", () => {}).end(call.input);
  let stdout = "";
  let stderr = "";
  child.stdout.setEncoding("utf8").on("data", (text: string) => {
    call.onProgress?.();
    stdout += text;
    if (stdout.length > MAX_OUTPUT) child.stdout.destroy(new UserError("The remote lists more refs than can be read."));
  });
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    call.onProgress?.();
    stderr = (stderr + text).slice(-STDERR_KEPT);
  });

  try {
    const [[status]] = await Promise.all([once(child, "exit", { signal }), finished(child.stdout, { signal })]);
    // An ssh master or a credential daemon may outlive git and hold stderr open, so it gets only a moment.
    const needsStderr = status !== 0 || purpose === "authoring";
    if (needsStderr) await Promise.race([finished(child.stderr), sleep(500, undefined, { ref: false })]);
    if (status === 0) return { stdout, stderr };
    throw new GitError(stderr);
  } catch (error) {
    // SIGTERM lets git remove its lock files from the author's checkout.
    if (isGuarded || !(error instanceof GitError)) kill(child, options.detached, isGuarded ? "SIGKILL" : "SIGTERM");
    if (signal.aborted) throw new GitError(stderr);
    throw error;
  } finally {
    child.stdout.destroy();
    child.stderr.destroy();
  }
}

function kill({ pid, exitCode }: ChildProcess, isGroup: boolean, signal: NodeJS.Signals): void {
  if (pid === undefined || (!isGroup && exitCode !== null)) return;
  const taskkill = onWindows && findProgram("taskkill");
  // They may all have ended already.
  attempt(() =>
    taskkill
      ? execFile(taskkill, ["/pid", String(pid), "/t", "/f"], () => {})
      : process.kill(isGroup ? -pid : pid, signal),
  );
}
