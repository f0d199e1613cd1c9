import { existsSync } from "node:fs";
import { join } from "node:path";
import { resolveCommit, runGit } from "./local.ts";

const USUAL_NAMES = ["main", "master", "trunk"];

/** The branch that changes are merged into, as far as the repository can tell without asking its remote. */
export async function mainBranchOf(repository: string): Promise<string> {
  const [remotePrefix, localPrefix] = ["refs/remotes/origin/", "refs/heads/"];
  const [listing, current] = await Promise.all([
    runGit(repository, ["for-each-ref", "--format=%(refname) %(symref)", remotePrefix, localPrefix]),
    runGit(repository, ["branch", "--show-current"]).then((name) => name.trim()),
  ]);
  const targets = new Map(listing.split("\n").map((line) => line.split(" ") as [string, string]));
  const remoteHead = targets.get(`${remotePrefix}HEAD`)?.slice(remotePrefix.length);
  // A bare repository's HEAD is its default branch.
  const bareHead = existsSync(join(repository, ".git")) ? undefined : current;
  const usual = USUAL_NAMES.find((name) => targets.has(remotePrefix + name) || targets.has(localPrefix + name));
  const fetched = [...targets.keys()].filter((ref) => ref.startsWith(remotePrefix));
  const onlyFetched = fetched.length === 1 ? fetched[0]?.slice(remotePrefix.length) : undefined;
  return remoteHead || bareHead || usual || onlyFetched || current || "main";
}

export async function tipOfBranch(repository: string, branch: string): Promise<string | undefined> {
  const remote = await resolveCommit(repository, `refs/remotes/origin/${branch}`);
  return remote ?? resolveCommit(repository, `refs/heads/${branch}`);
}

/** From the output of `git ls-remote --symref`. */
export function defaultBranchIn(listing: string): string | undefined {
  return /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(listing)?.[1];
}
