import { UserError } from "../base/errors.ts";
import { type GitCall, GitError, spawnGit } from "../git/index.ts";

export type AuthorGitOptions = Pick<GitCall, "interactive"> & { timeoutMs?: number };

type Call = Pick<GitCall, "input" | "env">;

const TIMEOUT_MS = 120_000;

/** Runs git in the author's checkout, with their identity and credentials. */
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

  async run(args: string[], call?: Call): Promise<{ stdout: string; stderr: string }> {
    const { interactive, timeoutMs = TIMEOUT_MS } = this.#options;
    const signal = AbortSignal.timeout(timeoutMs);
    try {
      return await spawnGit(args, { purpose: "authoring", cwd: this.repository, interactive, signal, ...call });
    } catch (error) {
      if (signal.aborted)
        throw new UserError(`git ${args[0]} did not finish in ${timeoutMs / 1000} s.`, "Check that it works by hand.");
      if (!(error instanceof GitError)) throw error;
      const withoutCredentials = error.message.trim().replace(/(https?:\/\/)[^/\s]+@/g, "$1");
      throw new UserError(`git ${args[0]} failed: ${withoutCredentials}`);
    }
  }
}
