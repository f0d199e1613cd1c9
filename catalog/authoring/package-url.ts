import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { attempt, UsageError } from "../base/errors.ts";
import { publicRemote, withoutCredentials } from "../base/repository-url.ts";
import { gitSetting, resolveCommit, runGit } from "../git/index.ts";

const SCP_FORM = /^([\w.-]+@[\w.-]+):\/?(.+)$/;
const FETCHABLE = /^(git\+(https?|ssh|file)|git|https?|file|github|gitlab|bitbucket):[\w.~:/#@%+=&?-]+$/;

/** A URL as npm reads it, without credentials. A bare name is refused: npm would fetch a stranger's package. */
export function fetchableUrl(typed: string): string | undefined {
  const url = withoutCredentials(asNpmUrl(typed.trim()));
  return FETCHABLE.test(url) ? url : undefined;
}

export function toPackageUrl(typed: string): string {
  const url = fetchableUrl(typed);
  if (url) return url;
  throw new UsageError("The package must be a git or tarball URL, such as git+https://example.com/skillquay.git#v1.");
}

function asNpmUrl(location: string): string {
  const url = location.replace(SCP_FORM, "ssh://$1/$2");
  const isGit = url.startsWith("ssh:") || /^(https?|file):.*\.git\/?(#.*)?$/.test(url);
  return isGit ? `git+${url}` : url;
}

/** Where another machine can get the copy of Skillquay in this folder, if that is known. */
export async function originOfCopy(folder: string): Promise<string | undefined> {
  // Not knowing is no failure: the copy itself can be packed instead.
  const isClone = existsSync(join(folder, ".git"));
  const origin = isClone ? await pushedCommit(folder).catch(() => undefined) : attempt(() => recordedByNpm(folder));
  return origin && !origin.includes("file:") ? fetchableUrl(origin) : undefined;
}

function recordedByNpm(folder: string): string | undefined {
  const lock = JSON.parse(readFileSync(join(dirname(folder), ".package-lock.json"), "utf8"));
  return lock.packages[`node_modules/${basename(folder)}`].resolved;
}

async function pushedCommit(clone: string): Promise<string | undefined> {
  const remote = publicRemote((await gitSetting(clone, "remote.origin.url")) ?? "");
  const pushed = await runGit(clone, ["for-each-ref", "--contains", "HEAD", "refs/remotes/origin"]);
  if (!remote || !pushed) return undefined;
  return `${asNpmUrl(remote).replace(/^http/, "git+http")}#${await resolveCommit(clone, "HEAD")}`;
}
