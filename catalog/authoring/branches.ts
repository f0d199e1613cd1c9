import { gitIn, resolveCommit } from "../git/local.ts";

/** The branch that changes are merged into, as far as the checkout can tell without asking its remote. */
export async function mainBranchOf(repository: string, remote = "origin"): Promise<string> {
  const git = gitIn(repository);
  const remoteHead = (await git.raw(["for-each-ref", "--format=%(symref)", `refs/remotes/${remote}/HEAD`])).trim();
  if (remoteHead) return remoteHead.slice(`refs/remotes/${remote}/`.length);
  for (const usual of ["main", "master"]) {
    if (await tipOfBranch(repository, usual)) return usual;
  }
  return (await git.raw(["branch", "--show-current"])).trim() || "main";
}

/**
 * The present commit. On a side branch, the commit where it left the main one, since a squash merge would leave the
 * side branch's own out of history. With no commit yet there is nothing to keep back, so: all.
 */
export async function startOfHistory(repository: string, branch: string): Promise<string> {
  const head = await resolveCommit(repository, "HEAD");
  if (!head) return "all";
  const current = (await gitIn(repository).raw(["branch", "--show-current"])).trim();
  const main = current === branch ? undefined : await tipOfBranch(repository, branch);
  return (main && (await gitIn(repository).raw(["merge-base", head, main])).trim()) || head;
}

async function tipOfBranch(repository: string, branch: string): Promise<string | undefined> {
  const remote = await resolveCommit(repository, `refs/remotes/origin/${branch}`);
  return remote ?? resolveCommit(repository, `refs/heads/${branch}`);
}
