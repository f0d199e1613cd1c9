import { existsSync } from "node:fs";
import { join } from "node:path";
import QuickLRU from "quick-lru";
import type { SimpleGit } from "simple-git";
import { type GitSettings, gitEnvironment, gitProgram } from "./environment.ts";
import { LIST_PROGRAM_KEYS, NO_HOOKS, overridesFor } from "./repository-programs.ts";

/** What a git command prints. `lines` are its input. */
export async function runGit(directory: string, args: string[], lines?: readonly string[]): Promise<string> {
  return (await gitIn(directory, lines)).raw(args);
}

/** One reading runs git many times. A server that runs for days must still notice a new config. */
const overridesByFolder = new QuickLRU<string, Promise<GitSettings>>({ maxSize: 64, maxAge: 2000 });

/** A git that runs no program which the repository names. */
async function gitIn(directory: string, lines?: readonly string[]) {
  const pending = overridesByFolder.get(directory) ?? readOverrides(directory);
  if (!overridesByFolder.has(directory)) overridesByFolder.set(directory, pending);
  const overrides = await pending;
  const env = gitEnvironment("reading", [...NO_HOOKS, ...overrides]);
  // For some keys the first value counts, or every value. All of those are for fetching, so nothing is fetched.
  if (overrides.some(([key]) => !key.startsWith("filter."))) env.GIT_ALLOW_PROTOCOL = "none";
  return startGit(directory, env, lines);
}

async function readOverrides(directory: string): Promise<GitSettings> {
  try {
    return overridesFor(await (await startGit(directory, gitEnvironment("reading"))).raw(LIST_PROGRAM_KEYS));
  } catch (error) {
    overridesByFolder.delete(directory);
    throw error;
  }
}

type Git = Pick<SimpleGit, "raw" | "binaryCatFile">;

async function startGit(directory: string, env: Record<string, string>, lines?: readonly string[]): Promise<Git> {
  const { simpleGit } = await import("simple-git");
  const git = simpleGit({
    baseDir: directory,
    binary: gitProgram(),
    // simple-git distrusts settings in the environment. These are ours or the user's, and never come from a source.
    allowEnvironment: Object.keys(env),
    allowConfig: Object.entries(env).flatMap(([name, key]) => (name.startsWith("GIT_CONFIG_KEY_") ? key : [])),
    unsafe: { allowUnsafeConfigEnvCount: true, allowUnsafeCustomBinary: true },
    // By default simple-git stops reading 50 ms after git exits, which cuts long output on a busy machine.
    completion: { onClose: true, onExit: false },
    errors(error, { exitCode }) {
      // simple-git takes a git that was killed for one that succeeded, and its output for the whole answer.
      const wasKilled = exitCode === null || exitCode > 128;
      return error ?? (wasKilled ? new Error("git was killed before it finished.") : undefined);
    },
    input: lines && (() => `${lines.join("\n")}\n`),
  }).env(env);
  // simple-git waits 50 ms for more after a command that has printed nothing, though its output has ended.
  git.outputHandler((_, stdout) => stdout.once("end", () => stdout.emit("data", Buffer.alloc(0))));
  return git;
}

/** The records of a command that was run with `-z`. */
export function records(output: string): string[] {
  return output.split("\0").filter(Boolean);
}

/** The full hash of the commit that a branch, tag or hash names, if there is one. */
export async function resolveCommit(repository: string, ref: string): Promise<string | undefined> {
  const args = ["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`];
  return (await runGit(repository, args)).trim() || undefined;
}

/** Those of these paths that a commit has. One that ends in `/` stands for what the folder holds. */
export async function pathsInCommit(repository: string, commit: string, paths: readonly string[]): Promise<string[]> {
  return records(await runGit(repository, ["ls-tree", "-z", "--name-only", "--full-tree", commit, "--", ...paths]));
}

export const FULL_HASH = /^([0-9a-f]{40}|[0-9a-f]{64})$/i;

/** Quicker than `isShallow`, since it starts no git. It does not see through a linked work tree. */
export function hasShallowFile(repository: string): boolean {
  return [".git/shallow", "shallow"].some((name) => existsSync(join(repository, name)));
}

export const UNSHALLOW_HINT = "Run git fetch --unshallow, or set fetch-depth: 0 on actions/checkout.";

export async function isShallow(repository: string): Promise<boolean> {
  return (await runGit(repository, ["rev-parse", "--is-shallow-repository"])).trim() === "true";
}

export async function gitSetting(folder: string, key: string): Promise<string | undefined> {
  return (await runGit(folder, ["config", "--default=", "--get", key])).trim() || undefined;
}

/** The content of many objects, from one process. */
export async function readObjects(repository: string, oids: readonly string[]): Promise<Uint8Array[]> {
  if (oids.length === 0) return [];
  const output: Buffer = await (await gitIn(repository, oids)).binaryCatFile(["--batch", "--buffer"]);
  const contents: Uint8Array[] = [];
  let offset = 0;
  while (contents.length < oids.length) {
    const start = output.indexOf("\n", offset) + 1;
    const size = Number(output.toString("latin1", offset, start).split(" ")[2]);
    if (Number.isNaN(size)) throw new Error(`git has no object ${oids[contents.length]}`);
    contents.push(output.subarray(start, start + size));
    offset = start + size + 1;
  }
  return contents;
}

/** NaN for an object that a partial clone lacks. */
export async function sizesOfObjects(repository: string, oids: readonly string[]): Promise<number[]> {
  if (oids.length === 0) return [];
  const sizes = await runGit(repository, ["cat-file", "--batch-check=%(objectsize)", "--buffer"], oids);
  return sizes.trim().split("\n").map(Number);
}
