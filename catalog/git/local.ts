import { type SimpleGit, type SimpleGitOptions, simpleGit } from "simple-git";
import { gitEnvironment, gitMissing } from "./environment.ts";
import { stopAtMissing } from "./missing-objects.ts";

export function gitIn(directory: string, options: Pick<Partial<SimpleGitOptions>, "input"> = {}): SimpleGit {
  const env = gitEnvironment("reading");
  return simpleGit({
    baseDir: directory,
    // simple-git distrusts settings in the environment. These are the user's own, and never come from a source.
    allowEnvironment: Object.keys(env),
    allowConfig: Object.entries(env).flatMap(([name, key]) => (name.startsWith("GIT_CONFIG_KEY_") ? key : [])),
    unsafe: { allowUnsafeConfigEnvCount: true },
    // By default simple-git stops reading 50 ms after git exits, which cuts long output on a busy machine.
    completion: { onClose: true, onExit: false },
    errors(error, { exitCode }) {
      if (exitCode < 0 && String(error).includes("ENOENT")) return gitMissing();
      // simple-git takes a git that was killed for one that succeeded, and its output for the whole answer.
      const wasKilled = exitCode === null || exitCode > 128;
      return error ?? (wasKilled ? new Error("git was killed before it finished.") : undefined);
    },
    ...options,
  }).env(env);
}

/** The records of a command that was run with `-z`. */
export function records(output: string): string[] {
  return output.split("\0").filter(Boolean);
}

/** The full hash of the commit that a branch, tag or hash names, if there is one. */
export async function resolveCommit(repository: string, ref: string): Promise<string | undefined> {
  const args = ["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`];
  return (await gitIn(repository).raw(args)).trim() || undefined;
}

export async function gitSetting(folder: string, key: string): Promise<string | undefined> {
  return (await gitIn(folder).raw(["config", "--default=", "--get", key])).trim() || undefined;
}

/** The content of many objects, from one process. */
export async function readObjects(repository: string, oids: readonly string[]): Promise<Uint8Array[]> {
  if (oids.length === 0) return [];
  const output: Buffer = await gitIn(repository, { input: () => `${oids.join("\n")}\n` }).binaryCatFile([
    "--batch",
    "--buffer",
  ]);
  const contents: Uint8Array[] = [];
  let offset = 0;
  while (contents.length < oids.length) {
    const start = output.indexOf("\n", offset) + 1;
    const size = Number(output.toString("latin1", offset, start).split(" ")[2]);
    if (Number.isNaN(size)) return stopAtMissing(repository, await missingAmong(repository, oids));
    contents.push(output.subarray(start, start + size));
    offset = start + size + 1;
  }
  return contents;
}

export async function sizesOfObjects(repository: string, oids: readonly string[]): Promise<number[]> {
  const sizes = await sizesOrNaN(repository, oids);
  return sizes.some(Number.isNaN) ? stopAtMissing(repository, await missingAmong(repository, oids)) : sizes;
}

export async function missingAmong(repository: string, oids: readonly string[]): Promise<string[]> {
  const sizes = await sizesOrNaN(repository, oids);
  return oids.filter((_, index) => Number.isNaN(sizes[index]));
}

async function sizesOrNaN(repository: string, oids: readonly string[]): Promise<number[]> {
  if (oids.length === 0) return [];
  const git = gitIn(repository, { input: () => `${oids.join("\n")}\n` });
  return (await git.catFile(["--batch-check=%(objectsize)", "--buffer"])).trim().split("\n").map(Number);
}
