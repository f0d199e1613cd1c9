// What every git process has in common, whether simple-git starts it (local.ts) or we do (spawn.ts).
import { environmentWithoutSecrets } from "../base/child-environment.ts";
import { UserError } from "../base/errors.ts";
import { findProgram, withSafePath } from "../base/programs.ts";

export type GitSettings = [key: string, value: string][];

/** The variables that git does not inherit, by what it is run for. */
const NOT_INHERITED = {
  /** Reading a repository on this machine needs only those that hold the user's settings, such as `safe.directory`. */
  reading: /^(GIT_(?!(CONFIG_\w+|EXEC_PATH|DISCOVERY_ACROSS_FILESYSTEM)$).*|EDITOR|VISUAL|PAGER|PREFIX|SSH_ASKPASS)$/i,
  /** Fetching into the cache drops those that point git at another repository, or make it log what it sends. */
  caching:
    /^GIT_(WORK_TREE|INDEX_FILE|COMMON_DIR|NAMESPACE|\w*OBJECT_DIRECTOR\w+|(SHALLOW|GRAFT)_FILE|QUARANTINE_PATH|TRACE\w*|CURL_VERBOSE)$/i,
  /** Working in the author's checkout needs their identity, SSH command and credential helper. */
  authoring: undefined,
};

/** The cache's paths come near the 260 characters to which Git for Windows keeps by default. */
const LONG_PATHS: GitSettings = process.platform === "win32" ? [["core.longpaths", "true"]] : [];

/** Settings go in the environment, after the user's own, so that they are in no argument list and no file. */
export function gitEnvironment(purpose: keyof typeof NOT_INHERITED, settings: GitSettings = []) {
  const inherited = Object.entries(environmentWithoutSecrets()).filter(([name]) => !NOT_INHERITED[purpose]?.test(name));
  const env = withSafePath(Object.fromEntries(inherited));
  for (const [key, value] of [...LONG_PATHS, ...settings]) {
    const index = Number(env.GIT_CONFIG_COUNT) || 0;
    env[`GIT_CONFIG_KEY_${index}`] = key;
    env[`GIT_CONFIG_VALUE_${index}`] = value;
    env.GIT_CONFIG_COUNT = String(index + 1);
  }
  return env;
}

export function gitProgram(): string {
  // Windows starts a .cmd file only through a shell.
  const git = findProgram("git", ".EXE");
  if (!git) throw new UserError("git is not installed, or not on PATH.", "Install git 2.31 or later.");
  return git;
}
