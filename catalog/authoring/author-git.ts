import { spawn } from "node:child_process";
import { once } from "node:events";
import { environmentWithoutSecrets } from "../base/child-environment.ts";
import { UserError } from "../base/errors.ts";

export interface AuthorGitOptions {
  /** Whether somebody is there to answer a prompt for credentials. */
  interactive?: boolean;
  timeoutMs?: number;
}

interface Call {
  input?: string;
  env?: NodeJS.ProcessEnv;
}

const TIMEOUT_MS = 120_000;

/**
 * Runs git as the author would: simple-git drops the variables that carry their identity, SSH command and credential
 * helper. Here nothing comes from a remote source, and all of those are needed.
 */
export class AuthorGit {
  readonly repository: string;
  readonly #options: AuthorGitOptions;

  constructor(repository: string, options: AuthorGitOptions = {}) {
    this.repository = repository;
    this.#options = options;
  }

  async text(args: string[], call?: Call): Promise<string> {
    return (await this.run(args, call)).stdout.replace(/\n$/, "");
  }

  async run(args: string[], { input, env }: Call = {}): Promise<{ stdout: string; stderr: string }> {
    const { interactive = false, timeoutMs = TIMEOUT_MS } = this.#options;
    const noPrompts = interactive ? {} : { GIT_TERMINAL_PROMPT: "0", GCM_INTERACTIVE: "never" };
    // In a session of its own, ssh finds no terminal to ask on, and all that git starts can be ended together.
    const detached = !interactive && process.platform !== "win32";
    const child = spawn("git", args, {
      cwd: this.repository,
      env: { ...environmentWithoutSecrets(), ...noPrompts, ...env },
      detached,
    });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text: string) => {
        output[name] += text;
      });
    }
    child.stdin.on("error", () => {}).end(input);

    const signal = AbortSignal.timeout(timeoutMs);
    const [code] = await once(child, "close", { signal }).catch((error: unknown) => {
      if (!signal.aborted || child.pid === undefined) throw error;
      if (detached) process.kill(-child.pid);
      else child.kill();
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
      throw new UserError(`git ${args[0]} did not finish in ${timeoutMs / 1000} s.`, "Check that it works by hand.");
    });
    if (code !== 0) throw new UserError(`git ${args[0]} failed: ${withoutUrlCredentials(output.stderr.trim())}`);
    return output;
  }
}

function withoutUrlCredentials(text: string): string {
  return text.replace(/(https?:\/\/)[^/\s]+@/g, "$1");
}
