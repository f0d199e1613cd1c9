import { execFileSync } from "node:child_process";
import { basename, dirname } from "node:path";
import { attempt } from "../base/errors.ts";
import { gitEnvironment, gitProgram } from "./environment.ts";
import { NO_HOOKS } from "./repository-programs.ts";

/** While git has a file down as unmerged: its content in the merge base, in our branch and in theirs, where each has it. */
export function unmergedVersionsOf(file: string): (Buffer | undefined)[] {
  const env = { ...gitEnvironment("reading", NO_HOOKS), GIT_ALLOW_PROTOCOL: "none" };
  const options = { cwd: dirname(file), env, stdio: "pipe", maxBuffer: 2 ** 28, windowsHide: true } as const;
  return [1, 2, 3].map((stage) =>
    attempt(() => execFileSync(gitProgram(), ["cat-file", "blob", `:${stage}:./${basename(file)}`], options)),
  );
}
