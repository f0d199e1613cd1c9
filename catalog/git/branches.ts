import { gitIn, resolveCommit } from "./local.ts";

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

export async function tipOfBranch(repository: string, branch: string): Promise<string | undefined> {
  const remote = await resolveCommit(repository, `refs/remotes/origin/${branch}`);
  return remote ?? resolveCommit(repository, `refs/heads/${branch}`);
}
